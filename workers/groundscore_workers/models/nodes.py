"""Writing an ONNX graph node by node, with products of matrices done in integers."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

Floats = NDArray[np.float32]

_ROTATION = reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32)] * 6) / 8


class GraphBuilder:
    """Collects a graph's nodes and constants. Each operation returns the name of its output."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.levelled: dict[str, tuple[str, str]] = {}

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def product(self, value: str, weight: Floats) -> str:
        """Add `value @ weight.T` in integers. Weights get 7 bits, since 8 can overflow on processors without VNNI."""
        rotated: NDArray[Any] = (weight.reshape(-1, len(_ROTATION)) @ _ROTATION).reshape(weight.shape)
        scales = np.maximum(np.abs(rotated).max(1), 1e-12) / 63
        packed = np.rint(rotated / scales[:, None]).astype(np.int8).T
        levelled, peaks = self._level(value, weight.shape[1])
        product = self.op("DynamicQuantizeMatMul", levelled, packed, scales, domain="com.microsoft")
        return self.op("Mul", product, peaks)

    def to_bytes(self, inputs: list[ValueInfoProto], output: str) -> bytes:
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self.nodes, "model", inputs, outputs, self.constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString())

    def _level(self, value: str, width: int) -> tuple[str, str]:
        """The value with its outliers evened out, and each token's scale.

        A few huge activations make plain 8-bit rounding change labels. A Hadamard rotation, undone in the weights,
        spreads them over their neighbours (QuaRot, Ashkboos et al. 2024), and each token then gets a scale of its own.
        """
        if value not in self.levelled:
            blocks = self.op("Reshape", value, np.array([-1, len(_ROTATION)]))
            rotated = self.op("Reshape", self.op("MatMul", blocks, _ROTATION), np.array([-1, width]))
            peaks = self.op("ReduceMax", self.op("Abs", rotated), np.array([1]))
            self.levelled[value] = self.op("Div", rotated, peaks), peaks
        return self.levelled[value]

    def _constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name
