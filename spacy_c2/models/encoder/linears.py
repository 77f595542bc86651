"""Linear layers on a CPU, each with its own copy of a matrix, prepared once."""

from collections.abc import Callable
from functools import cache, partial

import torch
from torch import Tensor

from .torch_private import int8_linear, largest_int8_weight, onednn_linear

Linear = Callable[[Tensor], Tensor]
Maker = Callable[[Tensor, Tensor], Linear]
_MIDDLE = 128.5  # of a byte. The half makes truncation round.


def in_float32(weight: Tensor, bias: Tensor) -> Linear:
    # Only oneDNN uses AVX-512 on AMD. Without AVX-512, PyTorch's default library is quicker.
    if torch.backends.cpu.get_cpu_capability() == "AVX512" and _is_right(packed):
        return packed(weight, bias)
    return partial(torch.nn.functional.linear, weight=weight.clone(), bias=bias.clone())


def packed(weight: Tensor, bias: Tensor, dtype: torch.dtype = torch.float32) -> Linear:
    multiply = onednn_linear(weight.to(dtype), bias.to(dtype, copy=True))
    return lambda inputs: multiply(inputs.to(dtype))


def quantized(weight: Tensor, bias: Tensor) -> Linear:
    """Each token has a scale of its own, and only rows that are multiplied together interact."""
    scales = _step_sizes(weight, largest_int8_weight())
    product = int8_linear((weight / scales).round_().to(torch.int8), scales[:, 0])
    centre = _around_each_midpoint if weight.shape[1] > weight.shape[0] else _around_the_mean
    return centre(product, weight, bias.clone())


def _around_the_mean(product: Linear, weight: Tensor, bias: Tensor) -> Linear:
    """A few dimensions of a norm's output are always huge. They would take the range, and
    magnify the weights' rounding, so the mean is multiplied apart.
    """
    finer, middle = weight.half(), bias.new_tensor(_MIDDLE)

    def multiply(inputs: Tensor) -> Tensor:
        mean = inputs.mean(0).half()
        rows = inputs - mean.float()
        sizes = _step_sizes(rows)
        sums = product(torch.addcmul(middle, rows, 1 / sizes, out=rows).to(torch.uint8))
        return torch.addcmul(bias + finer @ mean, sums, sizes, out=sums)

    return multiply


def _around_each_midpoint(product: Linear, weight: Tensor, bias: Tensor) -> Linear:
    """A GELU's output is hardly ever negative, and would waste half of the range."""
    row_sums = product(torch.full_like(weight[:1], 129, dtype=torch.uint8))

    def multiply(inputs: Tensor) -> Tensor:
        low, high = inputs.amin(1, keepdim=True), inputs.amax(1, keepdim=True)
        midpoints, sizes = (high + low) / 2, ((high - low) / 254).clamp(min=1e-12)
        steps = torch.addcmul(_MIDDLE - midpoints / sizes, inputs, 1 / sizes).to(torch.uint8)
        sums = product(steps)
        return torch.addcmul(bias, sums, sizes, out=sums).addcmul_(midpoints, row_sums)

    return multiply


def _step_sizes(rows: Tensor, steps: int = 127) -> Tensor:  # [rows, 1]
    return torch.maximum(rows.amax(1), -rows.amin(1)).clamp(min=1e-12)[:, None] / steps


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
