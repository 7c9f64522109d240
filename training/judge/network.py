"""DeBERTa-v3 with low-rank adapters (Hu et al. 2021) and a head that reads every token, in PyTorch.

The forward pass is written out so that the frozen weights can be multiplied in integers and the positions are
projected only once, which is what makes training on a CPU affordable.
"""

from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from groundscore_core.entailment.encoding import Encoded
from groundscore_core.entailment.matches import Feature
from groundscore_workers.models.encoder import relative_positions
from groundscore_workers.models.files import obtain
from training.judge.frozen import FrozenProduct

RANK = 16
FIRST_ADAPTED_LAYER = 3

_LAYERS, _HEADS, _WIDTH = 12, 12, 768
_BUCKETS, _REACH = 256, 512
_EPSILON = 1e-7

Weights = dict[str, Tensor]


class AdaptedLinear(nn.Module):
    """A frozen linear layer whose weight gains `up @ down`."""

    def __init__(self, weights: Weights, name: str, adapted: bool) -> None:
        super().__init__()
        self.name, self.adapted = name, adapted
        self.frozen, self.offset = weights[f"{name}.weight"], weights[f"{name}.bias"]
        self.product = FrozenProduct(self.frozen)
        if adapted:
            outputs, inputs = self.frozen.shape
            self.down = nn.Parameter(torch.randn(RANK, inputs) / inputs**0.5)
            self.up = nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, states: Tensor) -> Tensor:
        return self.with_change(self.product(states) + self.offset, states)

    def with_change(self, result: Tensor, states: Tensor) -> Tensor:
        """Add the adapter's part to what the frozen weight made of these states."""
        return result.addmm_(states @ self.down.T, self.up.T) if self.adapted else result


class _Places(NamedTuple):
    """The position buckets in use, the bucket of each pair of tokens, and which tokens are hidden from which."""

    buckets: Tensor
    distances: Tensor
    hidden: Tensor


class _Layer(nn.Module):
    def __init__(self, weights: Weights, number: int, relative: Tensor) -> None:
        super().__init__()
        prefix = f"encoder.layer.{number}."
        names = [f"attention.self.{part}_proj" for part in ("query", "key", "value")]
        names += ["attention.output.dense", "intermediate.dense", "output.dense"]
        self.query, self.key, self.value, self.attended, self.wide, self.narrow = (
            AdaptedLinear(weights, prefix + name, number >= FIRST_ADAPTED_LAYER) for name in names
        )
        self.norms = [_norm_weights(weights, f"{prefix}{name}.LayerNorm") for name in ("attention.output", "output")]
        self.relative = relative
        self.frozen_positions = [
            functional.linear(relative, each.frozen, each.offset) for each in (self.query, self.key)
        ]

    def forward(self, states: Tensor, places: _Places, wanted: Tensor | None) -> Tensor:
        length, query, key = len(states), _by_head(self.query(states)), _by_head(self.key(states))
        position_query, position_key = (
            _by_head(projection.with_change(frozen[places.buckets], self.relative[places.buckets]))
            for projection, frozen in zip((self.query, self.key), self.frozen_positions, strict=True)
        )
        scale = (3 * _WIDTH / _HEADS) ** -0.5
        scores = (query @ position_key.mT).gather(2, places.distances)
        scores = scores + (key @ position_query.mT).gather(2, places.distances.mT).mT
        scores = scores.masked_fill(places.hidden, -1e5)
        attention = torch.baddbmm(scores, query, key.mT, beta=scale, alpha=scale).softmax(2)
        context = (attention @ _by_head(self.value(states))).transpose(0, 1).reshape(length, _WIDTH)
        if wanted is not None:
            context, states = context[wanted], states[wanted]
        states = _normalised(states + self.attended(context), self.norms[0])
        return _normalised(states + self.narrow(functional.gelu(self.wide(states))), self.norms[1])


class JudgeNetwork(nn.Module):
    """For each wanted token: the log-odds that it is unsupported, and logits for partial, contradicted and absent."""

    def __init__(self, model: str) -> None:
        super().__init__()
        stored = load_file(obtain(model) / "model.safetensors")
        weights = {name.removeprefix("deberta."): value.float() for name, value in stored.items()}
        self.vocabulary = weights["embeddings.word_embeddings.weight"]
        self.first_norm = _norm_weights(weights, "embeddings.LayerNorm")
        relative_norm = _norm_weights(weights, "encoder.LayerNorm")
        relative = _normalised(weights["encoder.rel_embeddings.weight"], relative_norm)
        self.layers = nn.ModuleList(_Layer(weights, number, relative) for number in range(_LAYERS))
        # What each feature adds to a token's state before each adapted layer, and last before the head.
        self.by_feature = nn.Parameter(torch.zeros(_LAYERS - FIRST_ADAPTED_LAYER + 1, len(Feature), _WIDTH))
        self.pooler = AdaptedLinear(weights, "pooler.dense", adapted=True)
        # The head starts as the NLI classifier, which already says something of each token that it is shown.
        entailment, neutral, contradiction = weights["classifier.weight"] / 2
        self.head = nn.Linear(_WIDTH, 4)
        self.head.weight.data = torch.stack(
            [(neutral + contradiction) / 2 - entailment, neutral, contradiction, neutral]
        )
        self.head.bias.data = torch.tensor([-3.0, 0, 0, 0])

    def forward(self, encoded: Encoded, wanted: list[int]) -> Tensor:
        states = _normalised(self.vocabulary[encoded.ids], self.first_norm)
        buckets, distances = map(torch.tensor, relative_positions(len(states), _BUCKETS, _REACH))
        places = _Places(buckets, distances.expand(_HEADS, -1, -1), torch.tensor(encoded.hidden))
        features = torch.tensor(encoded.features)
        for number, layer in enumerate(self.layers):
            if number >= FIRST_ADAPTED_LAYER:
                states = states + features @ self.by_feature[number - FIRST_ADAPTED_LAYER]
            states = layer(states, places, torch.tensor(wanted) if number == _LAYERS - 1 else None)
        states = states + features[wanted] @ self.by_feature[-1]
        logits: Tensor = self.head(functional.gelu(self.pooler(states)))
        return logits

    def adapter(self) -> Weights:
        """What training changed, under the names of the base model's weights."""
        return {name: value.detach().to(torch.float16).contiguous() for name, value in self._trained().items()}

    def start_from(self, adapter: Weights) -> None:
        for name, value in self._trained().items():
            value.data = adapter.get(name, value.data).float()

    def _trained(self) -> Weights:
        found = {"head.weight": self.head.weight, "head.bias": self.head.bias, "by_feature": self.by_feature}
        for module in self.modules():
            if isinstance(module, AdaptedLinear) and module.adapted:
                found |= {f"{module.name}.weight.down": module.down, f"{module.name}.weight.up": module.up}
        return found


def _by_head(states: Tensor) -> Tensor:
    return states.view(len(states), _HEADS, -1).transpose(0, 1)


def _norm_weights(weights: Weights, name: str) -> tuple[Tensor, Tensor]:
    return weights[f"{name}.weight"], weights[f"{name}.bias"]


def _normalised(states: Tensor, norm: tuple[Tensor, Tensor]) -> Tensor:
    return functional.layer_norm(states, (_WIDTH,), *norm, _EPSILON)
