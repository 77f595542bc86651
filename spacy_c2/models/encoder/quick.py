"""Runs a BERT on a CPU in the quickest way that the CPU has, and any other encoder as it is."""

from collections.abc import Callable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch import Tensor

from ...errors import C2Error
from . import linears
from .bert import PackedBert, is_bert, joined
from .torch_private import has_bfloat16, has_int8

# From windows of wordpieces to the vectors of all those wordpieces, in one table.
Run = Callable[[Sequence[Tensor]], Tensor]

# The least exact format that may be used, or "plain" for the encoder as it is.
PRECISIONS = ("int8", "bfloat16", "float32", "plain")
_twins: WeakKeyDictionary[Any, "QuickBert"] = WeakKeyDictionary()


def check_precision(precision: str) -> None:
    if precision not in PRECISIONS:
        raise C2Error(f"The precision is {precision!r}. Choose from {', '.join(PRECISIONS)}.")


def choose_format(precision: str) -> str:
    if precision == "plain":
        return precision
    return quickest(*PRECISIONS[PRECISIONS.index(precision) : PRECISIONS.index("float32")])


def quickest(*formats: str) -> str:
    """The first of the formats that this CPU has, or else float32."""
    has = {"int8": has_int8(), "bfloat16": has_bfloat16()}
    return next((format for format in formats if has[format] and linears.works(format)), "float32")


def runner(encoder: Any, precision: str) -> Run:
    encoder.eval()
    format = choose_format(precision)
    if format == "plain" or not is_bert(encoder) or encoder.device.type != "cpu":
        return lambda windows: torch.cat([encoder(ids[None])[0][0] for ids in windows])
    twin = _twins.get(encoder)
    # Thinc trains weights in a way that PyTorch's version counters do not notice.
    if twin is None or twin.format != format or not torch.equal(twin.sample, _sample(encoder)):
        twin = _twins[encoder] = QuickBert(encoder, format)
    return twin


class QuickBert(PackedBert):
    def __init__(self, encoder: Any, format: str) -> None:
        super().__init__(encoder, lambda _, parts: linears.MAKERS[format](*joined(parts)))
        self.format, self.sample = format, _sample(encoder)


def _sample(encoder: Any) -> Tensor:
    return torch.cat([layer.output.dense.weight.detach()[0] for layer in encoder.encoder.layer])
