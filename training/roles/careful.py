"""The role classifier's transformer: the first layers of a multilingual sentence encoder, with a smaller vocabulary."""

import json
import random
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import onnx
import torch
from onnx import ModelProto, TensorProto, helper, numpy_helper
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from groundscore_core.builtin_judges import EMBEDDING_MODEL
from groundscore_core.roles.classifier import MOST_TOKENS, Chances
from groundscore_workers.models.files import obtain
from groundscore_workers.models.graph import encoder_graph
from training.roles.sentences import Labelled

LAYERS = 6
EPOCHS = 2
LEARNING_RATE = 2e-4

_PIECES = 15_000
_SPECIAL_PIECES = 4
_PADDING = 1
_BATCH = 32


def small_tokenizer(sentences: Iterable[str], other_text: Iterable[str]) -> tuple[Tokenizer, list[int]]:
    """The encoder's tokenizer with only its commonest pieces in these texts, and the number that each of them had."""
    whole = json.loads((obtain(EMBEDDING_MODEL) / "tokenizer.json").read_bytes()) | {
        "padding": None,
        "truncation": None,
    }
    tokenizer = Tokenizer.from_str(json.dumps(whole))
    counts = Counter(piece for text in other_text for piece in set(tokenizer.encode(text[:600]).ids))
    for piece, count in Counter(piece for text in sentences for piece in tokenizer.encode(text).ids).items():
        counts[piece] += 20 * count
    pieces = whole["model"]["vocab"]
    # With every letter kept, no English word is unknown.
    letters = (number for number, (piece, _) in enumerate(pieces) if len(piece) == 1 and piece.isascii())
    kept = sorted({*range(_SPECIAL_PIECES), *letters, *(number for number, _ in counts.most_common(_PIECES))})
    whole["model"]["vocab"], whole["added_tokens"] = [pieces[number] for number in kept], []
    return Tokenizer.from_str(json.dumps(whole)), kept


class CarefulNetwork(nn.Module):
    def __init__(self, kept_pieces: list[int]) -> None:
        super().__init__()
        settings = {"num_hidden_layers": LAYERS, "hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
        self.encoder = AutoModel.from_pretrained(obtain(EMBEDDING_MODEL), add_pooling_layer=False, **settings)
        embeddings = self.encoder.embeddings
        embeddings.word_embeddings = nn.Embedding.from_pretrained(
            embeddings.word_embeddings.weight[kept_pieces].detach()
        )
        self.head = nn.Linear(self.encoder.config.hidden_size, len(Chances._fields))

    def forward(self, sentences: list[list[int]]) -> Tensor:
        ids = nn.utils.rnn.pad_sequence(list(map(torch.tensor, sentences)), batch_first=True, padding_value=_PADDING)
        inside = ids != _PADDING
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(ids, attention_mask=inside).last_hidden_state
        logits: Tensor = self.head((states.float() * inside[..., None]).sum(1) / inside.sum(1, keepdim=True))
        return logits


def train_careful(network: CarefulNetwork, tokenizer: Tokenizer, epoch_of: Callable[[], list[Labelled]]) -> None:
    generator = random.Random(0)
    trained = [value for value in network.parameters() if value.requires_grad]
    optimiser = torch.optim.AdamW(trained, fused=True)
    for epoch in range(EPOCHS):
        examples = [
            (tokenizer.encode(text).ids[:MOST_TOKENS], Chances._fields.index(role)) for text, role in epoch_of()
        ]
        examples.sort(key=lambda example: len(example[0]) + 6 * generator.random())  # Alike lengths need no padding.
        batches = [examples[first : first + _BATCH] for first in range(0, len(examples), _BATCH)]
        generator.shuffle(batches)
        for number, batch in enumerate(batches, 1):
            done = (epoch + number / len(batches)) / EPOCHS
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(20 * done, 1 - done)
            logits, roles = network([ids for ids, _ in batch]), torch.tensor([role for _, role in batch])
            functional.cross_entropy(logits, roles).backward()
            nn.utils.clip_grad_norm_(trained, 1)
            optimiser.step()
            optimiser.zero_grad()


def careful_as_onnx(network: CarefulNetwork, tokenizer: Tokenizer) -> ModelProto:
    """The local judge's 8-bit encoder graph, with the token vectors before it and the head after it."""
    weights: dict[str, Any] = {name: value.numpy() for name, value in network.encoder.state_dict().items()}
    model = onnx.load_from_string(encoder_graph(network.encoder.config.to_dict(), weights.__getitem__))
    vectors = weights["embeddings.word_embeddings.weight"]
    steps = np.abs(vectors).max(1, keepdims=True) / 127
    places = weights["embeddings.position_embeddings.weight"][:MOST_TOKENS]
    constants = {
        "vectors": np.rint(vectors / steps).astype(np.int8),
        "steps": steps,
        "places": places + weights["embeddings.token_type_embeddings.weight"][0],
        "first_axis": np.array([0]),
        "head": network.head.weight.detach().numpy().T,
        "head_bias": network.head.bias.detach().numpy(),
    }
    node = helper.make_node
    before = [
        node("Gather", ["vectors", "tokens"], ["rounded"]),
        node("Cast", ["rounded"], ["unscaled"], to=TensorProto.FLOAT),
        node("Gather", ["steps", "tokens"], ["step"]),
        node("Mul", ["unscaled", "step"], ["words"]),
        node("Gather", ["places", "wanted"], ["place"]),
        node("Add", ["words", "place"], ["embedded"]),
    ]
    after = [
        node("MatMul", ["hidden", "head"], ["by_token"]),
        node("ReduceMean", ["by_token", "first_axis"], ["mean"], keepdims=0),
        node("Add", ["mean", "head_bias"], ["logits"]),
        node("Softmax", ["logits"], ["chances"]),
    ]
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, ["tokens"]) for name in ("tokens", "wanted")]
    outputs = [helper.make_tensor_value_info("chances", TensorProto.FLOAT, None)]
    stored = [*model.graph.initializer, *(numpy_helper.from_array(value, name) for name, value in constants.items())]
    model.graph.CopyFrom(helper.make_graph([*before, *model.graph.node, *after], "roles", inputs, outputs, stored))
    helper.set_model_props(model, {"tokenizer": tokenizer.to_str()})
    return model
