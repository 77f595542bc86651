"""Linear layers on a CPU, each with its own copy of a matrix, prepared once."""

from collections.abc import Callable
from functools import cache, partial

import torch
from torch import Tensor

from .torch_private import int8_product, onednn_linear

Linear = Callable[[Tensor], Tensor]
Maker = Callable[[Tensor, Tensor], Linear]


def in_float32(weight: Tensor, bias: Tensor) -> Linear:
    # Only oneDNN uses AVX-512 on AMD. Without AVX-512, PyTorch's default library is quicker.
    if torch.backends.cpu.get_cpu_capability() == "AVX512" and _is_right(packed):
        return packed(weight, bias)
    return partial(torch.nn.functional.linear, weight=weight.clone(), bias=bias.clone())


def packed(weight: Tensor, bias: Tensor, dtype: torch.dtype = torch.float32) -> Linear:
    multiply = onednn_linear(weight.to(dtype), bias.to(dtype, copy=True))
    return lambda inputs: multiply(inputs.to(dtype))


def quantized(weight: Tensor, bias: Tensor) -> Linear:
    """Each token has a scale of its own, so no other text can change its result."""
    scales = weight.abs().amax(1).clamp(min=1e-12) / 127
    matrix, bias = (weight / scales[:, None]).round().to(torch.int8).T, bias.clone()

    def multiply(inputs: Tensor) -> Tensor:
        own = torch.maximum(inputs.amax(1), -inputs.amin(1)).clamp(min=1e-12)[:, None] / 127
        sums = int8_product((inputs / own).round_().to(torch.int8), matrix)
        return torch.addcmul(bias, sums.float().mul_(own), scales)

    return multiply


MAKERS: dict[str, Maker] = {
    "float32": in_float32,
    "bfloat16": partial(packed, dtype=torch.bfloat16),
    "int8": quantized,
}


def works(format: str) -> bool:
    return format == "float32" or _is_right(MAKERS[format])


@cache
def _is_right(make: Maker) -> bool:
    """PyTorch's private operators are tried before they are trusted."""
    weight = torch.arange(32 * 32.0, device="cpu").sin().reshape(32, 32)
    try:
        outputs = make(weight, weight[0])(weight).float()
    except (AttributeError, RuntimeError, TypeError):
        return False
    return torch.allclose(outputs, weight @ weight.T + weight[0], atol=0.3)
