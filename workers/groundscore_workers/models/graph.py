"""The ONNX graph of a BERT, RoBERTa or DeBERTa-v3 encoder, made from its published weights.

It takes one unpadded sequence, so a result never depends on what else was in a batch.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from onnx import TensorProto, helper

from groundscore_workers.models.nodes import Floats, GraphBuilder

Weights = Callable[[str], Floats]

_HIDDEN_SCORE = np.array(-1e5, np.float32)


def encoder_graph(
    config: dict[str, Any], weights: Weights, head: tuple[str, str] | None = None, by_feature: Floats | None = None
) -> bytes:
    """The graph from `embedded` tokens to the last states of the `wanted` ones.

    DeBERTa's also takes `buckets` and `distances`.

    `head` names two more dense layers, with GELU between them, that turn those states into logits. With `by_feature`
    the graph also takes each token's `features`, and which tokens are `hidden` from it. `by_feature` says what each
    feature adds to a token's state before each of the top layers, and last before the head.
    """
    graph = _Graph(config, weights, adapted=by_feature is not None)
    states = graph.normalise("embedded", "embeddings.LayerNorm")
    layers = config["num_hidden_layers"]
    for layer in range(layers):
        prefix = f"encoder.layer.{layer}"
        if by_feature is not None and layers - layer < len(by_feature):
            states = graph.op("Gemm", "features", by_feature[layer - layers - 1], states)
        context = graph.attend(states, f"{prefix}.attention.self")
        if layer == layers - 1:
            context, states = (graph.op("Gather", value, "wanted") for value in (context, states))
        states = graph.add_and_normalise(context, states, f"{prefix}.attention.output")
        wide = graph.op("Gelu", graph.dense(states, f"{prefix}.intermediate.dense"))
        states = graph.add_and_normalise(wide, states, f"{prefix}.output")
    if by_feature is not None:
        states = graph.op("Gemm", graph.op("Gather", "features", "wanted"), by_feature[-1], states)
    if head:
        pooled = graph.op("Gelu", graph.dense(states, head[0]))
        states = graph.op("Gemm", pooled, weights(f"{head[1]}.weight"), weights(f"{head[1]}.bias"), transB=1)
    return graph.serialise(states)


class _Graph(GraphBuilder):
    def __init__(self, config: dict[str, Any], weights: Weights, adapted: bool) -> None:
        super().__init__()
        self.masks = [self.op("Where", "hidden", _HIDDEN_SCORE, np.zeros((), np.float32))] if adapted else []
        self.weights = weights
        self.heads: int = config["num_attention_heads"]
        self.width: int = config["hidden_size"]
        self.epsilon: float = config["layer_norm_eps"]
        self.relative: Floats | None = None
        if config["model_type"] == "deberta-v2":
            table = weights("encoder.rel_embeddings.weight")
            table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + self.epsilon)
            self.relative = table * weights("encoder.LayerNorm.weight") + weights("encoder.LayerNorm.bias")
            self.by_query = self.op("Expand", "distances", np.array([self.heads, 1, 1]))
            self.by_key = self.op("Transpose", self.by_query, perm=[0, 2, 1])

    def normalise(self, value: str, name: str) -> str:
        scale, shift = self.weights(f"{name}.weight"), self.weights(f"{name}.bias")
        return self.op("LayerNormalization", value, scale, shift, epsilon=self.epsilon)

    def add_and_normalise(self, value: str, residual: str, name: str) -> str:
        return self.normalise(self.op("Add", self.dense(value, f"{name}.dense"), residual), f"{name}.LayerNorm")

    def dense(self, value: str, name: str) -> str:
        return self.op("Add", self.product(value, self.weights(f"{name}.weight")), self.weights(f"{name}.bias"))

    def attend(self, states: str, name: str) -> str:
        suffix = "" if self.relative is None else "_proj"
        split = np.array([-1, self.heads, self.width // self.heads])
        query, key, value = (
            self.op(
                "Transpose", self.op("Reshape", self.dense(states, f"{name}.{part}{suffix}"), split), perm=[1, 0, 2]
            )
            for part in ("query", "key", "value")
        )
        scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 2, 1]))
        if self.relative is not None:
            to_position = self._by_distance(self.relative, query, f"{name}.key_proj", self.by_query)
            from_position = self._by_distance(self.relative, key, f"{name}.query_proj", self.by_key)
            scores = self.op(
                "Sum", scores, to_position, self.op("Transpose", from_position, perm=[0, 2, 1]), *self.masks
            )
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

    def serialise(self, output: str) -> bytes:
        inputs = [
            helper.make_tensor_value_info("embedded", TensorProto.FLOAT, ["tokens", self.width]),
            helper.make_tensor_value_info("wanted", TensorProto.INT64, ["wanted"]),
        ]
        if self.masks:
            inputs.append(helper.make_tensor_value_info("hidden", TensorProto.BOOL, ["tokens", "tokens"]))
            inputs.append(helper.make_tensor_value_info("features", TensorProto.FLOAT, ["tokens", "features"]))
        if self.relative is not None:
            inputs.append(helper.make_tensor_value_info("buckets", TensorProto.INT64, ["buckets"]))
            inputs.append(helper.make_tensor_value_info("distances", TensorProto.INT64, [1, "tokens", "tokens"]))
        return self.to_bytes(inputs, output)
