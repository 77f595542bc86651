"""Linear layers on a CPU, with their matrices prepared once.

PyTorch has no public way to these, so they use its private operators.
"""

from collections.abc import Callable
from functools import cache, partial

import torch
from torch import Tensor

Linear = Callable[[Tensor], Tensor]


def packed(dtype: torch.dtype, weight: Tensor, bias: Tensor) -> Linear:
    """oneDNN is quicker than PyTorch's default library, above all on AMD."""
    matrix, bias = torch.ops.mkldnn._reorder_linear_weight(weight.to(dtype)), bias.to(dtype)
    multiply = torch.ops.mkldnn._linear_pointwise
    return lambda inputs: multiply(inputs.to(dtype), matrix, bias, "none", [], "")


def quantized(weight: Tensor, bias: Tensor) -> Linear:
    """Each token has a scale of its own, so no other text can change its result."""
    scales = weight.abs().amax(1).clamp(min=1e-12) / 127
    matrix = (weight / scales[:, None]).round().to(torch.int8).T

    def multiply(inputs: Tensor) -> Tensor:
        own = torch.maximum(inputs.amax(1), -inputs.amin(1)).clamp(min=1e-12)[:, None] / 127
        sums = torch._int_mm((inputs / own).round_().to(torch.int8), matrix)
        return torch.addcmul(bias, sums.float().mul_(own), scales)

    return multiply


MAKERS: dict[str, Callable[[Tensor, Tensor], Linear]] = {
    "float32": partial(packed, torch.float32),
    "bfloat16": partial(packed, torch.bfloat16),
    "int8": quantized,
}


@cache
def works(format: str) -> bool:
    """The operators are not public, so they are tried before they are trusted."""
    if torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        return False
    weight = torch.arange(32 * 32.0, device="cpu").sin().reshape(32, 32)
    try:
        outputs = MAKERS[format](weight, weight[0])(weight).float()
    except (AttributeError, RuntimeError, TypeError):
        return False
    return torch.allclose(outputs, weight @ weight.T + weight[0], atol=0.3)
