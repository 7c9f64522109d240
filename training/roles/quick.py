"""The role classifier's convolutional network: its training, and the ONNX file that ships."""

import json
import random
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from onnx import ModelProto, TensorProto, helper, numpy_helper
from torch import nn
from torch.nn import functional

from groundscore_core.roles.classifier import Chances, quick_inputs
from groundscore_core.roles.tokens import END, GAP, START, UNKNOWN, encode
from training.roles.sentences import Labelled

EPOCHS = 8
LEARNING_RATE = 2e-3

_FILTERS = 128
_HIDDEN = 128
_BATCH = 64
_FORGOTTEN_SHARE = 0.08
_FOREIGN_AN_EPOCH = 300


class QuickNetwork(nn.Module):
    """Two convolutions of width 3, the strongest response of each filter anywhere in the sentence, and a small head.

    States are zeroed at the gaps between sentences, so that none sees its neighbours.
    """

    def __init__(self, vectors: torch.Tensor) -> None:
        super().__init__()
        self.vectors = nn.Embedding.from_pretrained(vectors.contiguous().clone(), freeze=False, sparse=True)
        self.first = nn.Conv1d(vectors.shape[1], _FILTERS, 3, padding=1)
        self.second = nn.Conv1d(_FILTERS, _FILTERS, 3, padding=1)
        self.hidden = nn.Linear(2 * _FILTERS, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, len(Chances._fields))
        self.dropout = nn.Dropout(0.25)

    def forward(self, tokens: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
        inside = (tokens != GAP).float()
        first = functional.relu(self.first(self.dropout(self.vectors(tokens)).T * inside)) * inside
        second = functional.relu(self.second(first))
        pooled = torch.cat([first, second]).T[positions].max(1).values
        logits: torch.Tensor = self.output(functional.relu(self.hidden(self.dropout(pooled))))
        return logits


def train_quick(network: QuickNetwork, vocabulary: list[str], epoch_of: Callable[[], list[Labelled]]) -> None:
    generator, numbers = random.Random(0), {token: number for number, token in enumerate(vocabulary)}
    dense = [value for name, value in network.named_parameters() if not name.startswith("vectors")]
    optimisers = [torch.optim.AdamW(dense, weight_decay=0.05), torch.optim.SparseAdam([network.vectors.weight])]
    for epoch in range(EPOCHS):
        examples = [(_disturbed(encode(text, numbers), generator), role) for text, role in epoch_of()]
        examples += [(_foreign(numbers, generator), "claim") for _ in range(_FOREIGN_AN_EPOCH)]
        generator.shuffle(examples)
        for first in range(0, len(examples), _BATCH):
            batch = examples[first : first + _BATCH]
            inputs = quick_inputs([ids for ids, _ in batch])
            logits = network(torch.from_numpy(inputs["tokens"]), torch.from_numpy(inputs["positions"]))
            functional.cross_entropy(
                logits, torch.tensor([Chances._fields.index(role) for _, role in batch])
            ).backward()
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - (epoch + first / len(examples)) / EPOCHS)
                optimiser.step()
                optimiser.zero_grad()


def _disturbed(ids: list[int], generator: random.Random) -> list[int]:
    """Some words become unknown, so that no single one decides."""
    return [UNKNOWN if token > END and generator.random() < _FORGOTTEN_SHARE else token for token in ids]


def _foreign(numbers: dict[str, int], generator: random.Random) -> list[int]:
    """A sentence in a language that the classifier doesn't know is a claim."""
    words = [UNKNOWN if generator.random() < 0.7 else generator.randrange(END + 1, len(numbers)) for _ in range(20)]
    return [START, *words[: generator.randint(1, 20)], *generator.choice(([], [numbers["."]], [numbers["!"]])), END]


def quick_as_onnx(network: QuickNetwork, vocabulary: list[str]) -> ModelProto:
    """The token vectors are stored in 8 bits, which makes the file a quarter of the size."""
    weights: dict[str, Any] = {name: value.numpy() for name, value in network.state_dict().items()}
    vectors = weights.pop("vectors.weight").copy()
    vectors[GAP] = 0
    step = np.abs(vectors).max() / 127
    weights |= {"vectors": np.rint(vectors / step).astype(np.int8), "step": np.float32(step)}
    weights |= {"zero": np.array([0]), "one": np.array([1]), "gap": np.array(GAP)}
    node = helper.make_node
    nodes = [
        node("Gather", ["vectors", "tokens"], ["rounded"]),
        # onnxruntime's optimiser gives wrong results for DequantizeLinear before Transpose.
        node("Cast", ["rounded"], ["steps"], to=TensorProto.FLOAT),
        node("Mul", ["steps", "step"], ["embedded"]),
        node("Transpose", ["embedded"], ["columns"]),
        node("Unsqueeze", ["columns", "zero"], ["batch"]),
        node("Greater", ["tokens", "gap"], ["is_inside"]),
        node("Cast", ["is_inside"], ["inside"], to=TensorProto.FLOAT),
        node("Conv", ["batch", "first.weight", "first.bias"], ["first_sums"], pads=[1, 1]),
        node("Relu", ["first_sums"], ["first_states"]),
        node("Mul", ["first_states", "inside"], ["first"]),
        node("Conv", ["first", "second.weight", "second.bias"], ["second_sums"], pads=[1, 1]),
        node("Relu", ["second_sums"], ["second"]),
        node("Concat", ["first", "second"], ["both"], axis=1),
        node("Squeeze", ["both", "zero"], ["by_filter"]),
        node("Transpose", ["by_filter"], ["by_token"]),
        node("Gather", ["by_token", "positions"], ["by_sentence"]),
        node("ReduceMax", ["by_sentence", "one"], ["pooled"], keepdims=0),
        node("Gemm", ["pooled", "hidden.weight", "hidden.bias"], ["hidden_sums"], transB=1),
        node("Relu", ["hidden_sums"], ["hidden"]),
        node("Gemm", ["hidden", "output.weight", "output.bias"], ["logits"], transB=1),
        node("Softmax", ["logits"], ["chances"]),
    ]
    inputs = [
        helper.make_tensor_value_info("tokens", TensorProto.INT64, ["tokens"]),
        helper.make_tensor_value_info("positions", TensorProto.INT64, ["sentences", "longest"]),
    ]
    outputs = [helper.make_tensor_value_info("chances", TensorProto.FLOAT, None)]
    constants = [numpy_helper.from_array(np.asarray(value), name) for name, value in weights.items()]
    graph = helper.make_graph(nodes, "roles", inputs, outputs, constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=10)
    helper.set_model_props(model, {"vocabulary": json.dumps(vocabulary, ensure_ascii=False)})
    return model
