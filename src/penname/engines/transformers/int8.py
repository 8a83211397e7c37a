"""Run a model's linear layers in 8-bit integers on an x86 CPU, for a quarter of the memory and the time.

Activations have outliers that would ruin 8 bits. So a layer's inputs and its weights are both turned by
one orthogonal matrix, which spreads the outliers and leaves the product as it was. Then each token and each
output has a scale of its own.
"""

import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import torch

_BLOCK = 64  # inputs that are turned together
_WEIGHT_LIMIT = 63  # AVX2 sums pairs of products in 16 bits, which larger weights would overflow
_INPUT_LIMIT = 127
_TILE = 1 << 18  # weights rounded at a time, few enough to stay in the CPU's cache


def available() -> bool:
    return "fbgemm" in torch.backends.quantized.supported_engines and hasattr(
        torch.ops.quantized, "linear_with_input_q_dq_qweight_dq_output_fp32"
    )


class Int8Linear(torch.nn.Module):
    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        rounded, scales = torch.empty_like(weight, dtype=torch.int8), torch.empty(len(weight), 1)
        rows = max(_TILE // weight.shape[1], 1)
        for tile, out, scale in zip(weight.split(rows), rounded.split(rows), scales.split(rows), strict=True):
            turned = _turn(tile.float())
            scale.copy_(_scale(turned, _WEIGHT_LIMIT))
            out.copy_(turned.div_(scale).round_())
        zeros = torch.zeros(len(weight), dtype=torch.long)
        quantised = torch._make_per_channel_quantized_tensor(rounded, scales[:, 0].double(), zeros, 0)  # noqa: SLF001
        self._packed = torch.ops.quantized.linear_prepack(quantised, None)
        self._bias = None if linear.bias is None else linear.bias.detach().float()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        turned = _turn(inputs)
        scale = _scale(turned, _INPUT_LIMIT)
        multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32.default
        outputs = multiply(turned.div_(scale), 1.0, _INPUT_LIMIT + 1, self._packed).mul_(scale)
        return outputs if self._bias is None else outputs.add_(self._bias)


def quantise(model: Any, advance: Callable[[float], None]) -> None:
    """Replace the model's linear layers, and make the rest float32. `advance` is told each share done."""
    names = [
        name
        for name, module in model.named_modules()
        if type(module) is torch.nn.Linear and module.in_features % _BLOCK == 0
    ]

    def replace(name: str) -> None:
        model.set_submodule(name, Int8Linear(model.get_submodule(name)))

    with warnings.catch_warnings(), ThreadPoolExecutor(torch.get_num_threads()) as pool:
        warnings.filterwarnings("ignore", ".*quantized tensor creation")
        for _ in pool.map(replace, names):  # packing uses one core
            advance(1 / len(names))
    model.float()


def _turn(values: torch.Tensor) -> torch.Tensor:
    return (values.reshape(-1, _BLOCK) @ _hadamard()).view(values.shape)


def _scale(values: torch.Tensor, limit: int) -> torch.Tensor:
    return values.abs().amax(-1, keepdim=True).clamp_(min=1e-12).div_(limit)


@cache
def _hadamard() -> torch.Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < _BLOCK:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    return matrix / _BLOCK**0.5
