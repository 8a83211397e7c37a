"""Run a model's linear layers in 8-bit integers on an x86 CPU, for a quarter of the memory and the time.

Activations have outliers that would ruin 8 bits. So a layer's inputs and its weights are both turned by
one orthogonal matrix, which spreads the outliers and leaves the product as it was. Then each token and each
output has a scale of its own.
"""

import platform
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import torch

_BLOCK = 64  # inputs that are turned together
_WEIGHT_LIMIT = 63  # AVX2 sums pairs of products in 16 bits, which larger weights would overflow
_INPUT_LIMIT = 127
_ZERO = 128  # inputs are unsigned, and this stands for 0
_TILE = 1 << 18  # weights rounded at a time, few enough to stay in the CPU's cache
_IN_FLOATS = (1.0, 0, torch.float32, "none", (), "")  # how oneDNN is told to leave an output as it is


def available() -> bool:
    return torch.backends.mkldnn.is_available() and platform.machine().lower() in ("x86_64", "amd64")


class Int8Linear(torch.nn.Module):
    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        rounded, scales = torch.empty_like(weight, dtype=torch.int8), torch.empty(len(weight), 1)
        rows = max(_TILE // weight.shape[1], 1)
        for tile, out, scale in zip(weight.split(rows), rounded.split(rows), scales.split(rows), strict=True):
            turned = _turn(tile.float())
            scale.copy_(_scale(turned, _WEIGHT_LIMIT))
            out.copy_(turned.mul_(scale.reciprocal()).round_())
        self._multiply = (_as_convolution if _plain_avx2() else _as_product)(rounded, scales[:, 0])
        self._bias = None if linear.bias is None else linear.bias.detach().float()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        turned = _turn(inputs)
        scale = _scale(turned, _INPUT_LIMIT)
        outputs = self._multiply(turned.div_(scale).add_(_ZERO + 0.5).byte()).mul_(scale)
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

    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        for _ in pool.map(replace, names):  # packing uses one core
            advance(1 / len(names))
    model.float()


def _as_product(weight: torch.Tensor, scales: torch.Tensor) -> Callable[[torch.Tensor], torch.Tensor]:
    packed = torch.ops.onednn.qlinear_prepack(weight, None), scales, torch.zeros(1, dtype=torch.long), None
    return lambda inputs: torch.ops.onednn.qlinear_pointwise.default(inputs, 1.0, _ZERO, *packed, *_IN_FLOATS)


def _as_convolution(weight: torch.Tensor, scales: torch.Tensor) -> Callable[[torch.Tensor], torch.Tensor]:
    """The same product, with each token as a pixel. On plain AVX2 one row takes a third of the time."""
    onednn, window = torch.ops.onednn, ([1, 1], [0, 0], [1, 1], 1)  # stride, padding, dilation, groups
    kernel = onednn.qconv_prepack(weight[..., None, None], torch.ones(1), 1.0, _ZERO, *window, None)
    packed = kernel, scales, torch.zeros(1, dtype=torch.long), None

    def multiply(inputs: torch.Tensor) -> torch.Tensor:
        image = inputs.view(1, 1, -1, inputs.shape[-1]).permute(0, 3, 1, 2)
        outputs = onednn.qconv2d_pointwise.default(image, 1.0, _ZERO, *packed, *window, *_IN_FLOATS)
        return outputs.permute(0, 2, 3, 1).reshape(*inputs.shape[:-1], -1)

    return multiply


def _plain_avx2() -> bool:
    has: Any = getattr(torch.cpu, "get_capabilities", dict)()  # an older torch does not say
    return bool(has.get("avx2")) and not (has.get("avx_vnni") or has.get("avx512_f"))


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
