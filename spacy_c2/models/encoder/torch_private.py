"""All that is used of PyTorch's private interface. PyTorch 2.6 has no public way to any of it."""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor

BFLOAT16_TESTS = ("_is_avx512_bf16_supported", "_is_amx_tile_supported")
INT8_TEST = "_is_avx2_supported"
VNNI_TEST = "_is_vnni_supported"


@cache
def has_bfloat16() -> bool:
    """Elsewhere PyTorch emulates bfloat16, which is slower than float32."""
    return any(map(_cpu_has, BFLOAT16_TESTS))


@cache
def has_int8() -> bool:
    return _cpu_has(INT8_TEST)


@cache
def largest_int8_weight() -> int:
    """Without VNNI, each two products are added in 16 bits, which larger weights overflow."""
    return 127 if _cpu_has(VNNI_TEST) else 63


def onednn_linear(weight: Tensor, bias: Tensor) -> Callable[[Tensor], Tensor]:
    """A linear layer whose matrix is laid out for oneDNN once, and not at each call."""
    matrix = torch.ops.mkldnn._reorder_linear_weight(weight)
    multiply = torch.ops.mkldnn._linear_pointwise
    return lambda inputs: multiply(inputs, matrix, bias, "none", [], "")


def int8_linear(steps: Tensor, scales: Tensor) -> Callable[[Tensor], Tensor]:
    """From uint8 inputs whose zero is 128 to float32, by an int8 matrix with a scale a row."""
    matrix, zeros = torch.ops.onednn.qlinear_prepack(steps, None), torch.zeros_like(scales).long()
    multiply = torch.ops.onednn.qlinear_pointwise
    return lambda inputs: multiply(
        inputs, 1.0, 128, matrix, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )


def _cpu_has(test: str) -> bool:
    return torch.backends.mkldnn.is_available() and getattr(torch.cpu, test, bool)()
