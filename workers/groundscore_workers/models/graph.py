"""The ONNX graph of a BERT, RoBERTa or DeBERTa-v3 encoder, made from its published weights.

It takes one unpadded sequence, so a result never depends on what else was in a batch.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

Floats = NDArray[np.float32]
Weights = Callable[[str], Floats]

_ROTATION = reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32)] * 6) / 8


def encoder_graph(config: dict[str, Any], weights: Weights, head: tuple[str, str] | None = None) -> bytes:
    """From `embedded` tokens (and DeBERTa's `buckets` and `distances`) to the last states of the `wanted` ones.

    `head` names two more dense layers, with GELU between them, that turn those states into logits.
    """
    graph = _Graph(config, weights)
    hidden = graph.normalise("embedded", "embeddings.LayerNorm")
    layers = config["num_hidden_layers"]
    for layer in range(layers):
        prefix = f"encoder.layer.{layer}"
        context = graph.attend(hidden, f"{prefix}.attention.self")
        if layer == layers - 1:
            context, hidden = (graph.op("Gather", value, "wanted") for value in (context, hidden))
        hidden = graph.add_and_normalise(context, hidden, f"{prefix}.attention.output")
        wide = graph.op("Gelu", graph.dense(hidden, f"{prefix}.intermediate.dense"))
        hidden = graph.add_and_normalise(wide, hidden, f"{prefix}.output")
    if head:
        pooled = graph.op("Gelu", graph.dense(hidden, head[0]))
        hidden = graph.op("Gemm", pooled, weights(f"{head[1]}.weight"), weights(f"{head[1]}.bias"), transB=1)
    return graph.serialise(hidden)


class _Graph:
    def __init__(self, config: dict[str, Any], weights: Weights) -> None:
        self.weights = weights
        self.levelled: dict[str, tuple[str, str]] = {}
        self.heads: int = config["num_attention_heads"]
        self.width: int = config["hidden_size"]
        self.epsilon: float = config["layer_norm_eps"]
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.relative: Floats | None = None
        if config["model_type"] == "deberta-v2":
            table = weights("encoder.rel_embeddings.weight")
            table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + self.epsilon)
            self.relative = table * weights("encoder.LayerNorm.weight") + weights("encoder.LayerNorm.bias")
            self.by_query = self.op("Expand", "distances", np.array([self.heads, 1, 1]))
            self.by_key = self.op("Transpose", self.by_query, perm=[0, 2, 1])

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def normalise(self, value: str, name: str) -> str:
        scale, shift = self.weights(f"{name}.weight"), self.weights(f"{name}.bias")
        return self.op("LayerNormalization", value, scale, shift, epsilon=self.epsilon)

    def add_and_normalise(self, value: str, residual: str, name: str) -> str:
        return self.normalise(self.op("Add", self.dense(value, f"{name}.dense"), residual), f"{name}.LayerNorm")

    def dense(self, value: str, name: str) -> str:
        """An integer product. Weights get 7 bits, since 8 can overflow on processors without VNNI."""
        weight = self.weights(f"{name}.weight")
        rotated: NDArray[Any] = (weight.reshape(-1, len(_ROTATION)) @ _ROTATION).reshape(weight.shape)
        scales = np.maximum(np.abs(rotated).max(1), 1e-12) / 63
        packed = np.rint(rotated / scales[:, None]).astype(np.int8).T
        levelled, peaks = self._level(value, weight.shape[1])
        product = self.op("DynamicQuantizeMatMul", levelled, packed, scales, domain="com.microsoft")
        return self.op("Add", self.op("Mul", product, peaks), self.weights(f"{name}.bias"))

    def _level(self, value: str, width: int) -> tuple[str, str]:
        """A few huge activations make plain 8-bit rounding change labels.

        A Hadamard rotation, undone in the weights, spreads them over their neighbours (QuaRot, Ashkboos et al. 2024),
        and each token then gets a scale of its own.
        """
        if value not in self.levelled:
            blocks = self.op("Reshape", value, np.array([-1, len(_ROTATION)]))
            rotated = self.op("Reshape", self.op("MatMul", blocks, _ROTATION), np.array([-1, width]))
            peaks = self.op("ReduceMax", self.op("Abs", rotated), np.array([1]))
            self.levelled[value] = self.op("Div", rotated, peaks), peaks
        return self.levelled[value]

    def attend(self, hidden: str, name: str) -> str:
        suffix = "" if self.relative is None else "_proj"
        split = np.array([-1, self.heads, self.width // self.heads])
        query, key, value = (
            self.op(
                "Transpose", self.op("Reshape", self.dense(hidden, f"{name}.{part}{suffix}"), split), perm=[1, 0, 2]
            )
            for part in ("query", "key", "value")
        )
        scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 2, 1]))
        if self.relative is not None:
            to_position = self._by_distance(self.relative, query, f"{name}.key_proj", self.by_query)
            from_position = self._by_distance(self.relative, key, f"{name}.query_proj", self.by_key)
            scores = self.op("Sum", scores, to_position, self.op("Transpose", from_position, perm=[0, 2, 1]))
        scale = (split[2] * (1 if self.relative is None else 3)) ** -0.5
        attention = self.op("Softmax", self.op("Mul", scores, np.array(scale, np.float32)))
        context = self.op("Transpose", self.op("MatMul", attention, value), perm=[1, 0, 2])
        return self.op("Reshape", context, np.array([-1, self.width]))

    def _by_distance(self, relative: Floats, content: str, projection: str, distances: str) -> str:
        """DeBERTa's disentangled attention (He et al. 2021). The positions' side is the same for every input."""
        positions = relative @ self.weights(f"{projection}.weight").T + self.weights(f"{projection}.bias")
        by_head = positions.reshape(len(positions), self.heads, -1).transpose(1, 0, 2)
        used = self.op("Transpose", self.op("Gather", by_head, "buckets", axis=1), perm=[0, 2, 1])
        return self.op("GatherElements", self.op("MatMul", content, used), distances, axis=2)

    def _constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def serialise(self, output: str) -> bytes:
        self.nodes.append(helper.make_node("Identity", [output], ["hidden"]))
        inputs = [
            helper.make_tensor_value_info("embedded", TensorProto.FLOAT, ["tokens", self.width]),
            helper.make_tensor_value_info("wanted", TensorProto.INT64, ["wanted"]),
        ]
        if self.relative is not None:
            inputs.append(helper.make_tensor_value_info("buckets", TensorProto.INT64, ["buckets"]))
            inputs.append(helper.make_tensor_value_info("distances", TensorProto.INT64, [1, "tokens", "tokens"]))
        outputs = [helper.make_tensor_value_info("hidden", TensorProto.FLOAT, None)]
        graph = helper.make_graph(self.nodes, "encoder", inputs, outputs, self.constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString())
