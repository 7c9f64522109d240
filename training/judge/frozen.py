"""Products with a frozen matrix, done in integers by the product's own code.

They take half the time that floats do, and the adapters learn under the same rounding that they will be run with.
"""

from functools import cached_property
from typing import Any

import onnxruntime
import torch
from onnx import TensorProto, helper
from torch import Tensor

from groundscore_workers.models.nodes import GraphBuilder


class FrozenProduct:
    """`states @ weight.T`, with a gradient for the states."""

    def __init__(self, weight: Tensor) -> None:
        self._weight = weight

    def __call__(self, states: Tensor) -> Tensor:
        product: Tensor = _Differentiable.apply(states, self)
        return product

    @cached_property
    def forwards(self) -> onnxruntime.InferenceSession:
        return _session(self._weight)

    @cached_property
    def backwards(self) -> onnxruntime.InferenceSession:
        return _session(self._weight.T.contiguous())


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, states: Tensor, product: FrozenProduct) -> Tensor:
        context.product = product
        return _run(product.forwards, states)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        # Each row is divided by its largest value, so none may be all zeros.
        return _run(context.product.backwards, gradient + 1e-20), None


def _session(weight: Tensor) -> onnxruntime.InferenceSession:
    nodes, options = GraphBuilder(), onnxruntime.SessionOptions()
    rows = helper.make_tensor_value_info("rows", TensorProto.FLOAT, ["tokens", weight.shape[1]])
    options.intra_op_num_threads = torch.get_num_threads()
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(nodes.to_bytes([rows], nodes.product("rows", weight.numpy())), options)


def _run(session: onnxruntime.InferenceSession, rows: Tensor) -> Tensor:
    return torch.from_numpy(session.run(None, {"rows": rows.detach().contiguous().numpy()})[0])
