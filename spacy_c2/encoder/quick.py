"""A twin of an encoder for prediction on a CPU, whose matrices are packed for oneDNN."""

from copy import deepcopy
from functools import cache
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn

from ..errors import C2Error
from .cpu import has_bfloat16

# "auto" is the quickest that the CPU has. "plain" leaves the encoder as it is.
PRECISIONS = ("auto", "float32", "plain")
_twins: WeakKeyDictionary[nn.Module, "_Twin"] = WeakKeyDictionary()


def check_precision(precision: str) -> None:
    if precision not in PRECISIONS:
        raise C2Error(f"The precision is {precision!r}. Choose from {', '.join(PRECISIONS)}.")


def quickened(encoder: nn.Module, precision: str) -> nn.Module:
    """The encoder itself on a GPU, or where PyTorch cannot pack matrices."""
    dtype = torch.bfloat16 if precision == "auto" and has_bfloat16() else torch.float32
    if precision == "plain" or not next(encoder.parameters()).is_cpu or not _can_pack(dtype):
        return encoder.eval()
    twin = _twins.get(encoder)
    if twin is None or twin.dtype != dtype or twin.is_stale():
        twin = _twins[encoder] = _Twin(encoder, dtype)
    return twin.encoder


class _Twin:
    def __init__(self, encoder: nn.Module, dtype: torch.dtype) -> None:
        self.dtype = dtype
        self._linears = [module for module in encoder.modules() if type(module) is nn.Linear]
        self._sample = self._take_sample()
        # The copy shares every other weight, and keeps its sums and norms in float32.
        replacements: dict[int, object] = {id(p): p for p in encoder.parameters()}
        replacements |= {id(linear): _PackedLinear(linear, dtype) for linear in self._linears}
        self.encoder = deepcopy(encoder, replacements).eval()

    def is_stale(self) -> bool:
        """Thinc trains weights in a way that PyTorch's version counters do not notice."""
        return not torch.equal(self._sample, self._take_sample())

    def _take_sample(self) -> Tensor:
        return torch.cat([linear.weight.detach()[0] for linear in self._linears])


class _PackedLinear(nn.Module):
    def __init__(self, linear: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self.dtype = dtype
        self.packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach().to(dtype))
        self.bias = None if linear.bias is None else linear.bias.detach().to(dtype)

    def forward(self, inputs: Tensor) -> Tensor:
        multiply = torch.ops.mkldnn._linear_pointwise
        return multiply(inputs.to(self.dtype), self.packed, self.bias, "none", [], "")


@cache
def _can_pack(dtype: torch.dtype) -> bool:
    """The operators are not public, so they are tried before they are trusted."""
    if torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        return False
    try:
        with torch.no_grad(), torch.random.fork_rng(devices=[]):
            linear, inputs = nn.Linear(32, 32, device="cpu"), torch.randn(1, 4, 32, device="cpu")
            outputs = _PackedLinear(linear, dtype)(inputs).float()
            return torch.allclose(outputs, linear(inputs), atol=0.05)
    except (AttributeError, RuntimeError, TypeError):
        return False
