"""Trains a low-rank change to an encoder's matrices (LoRA: Hu and others, 2021)."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from . import linears
from .bert import PackedBert, joined


class LowRankBert:
    """`merge` writes the change into the encoder, which so stays an ordinary one."""

    def __init__(self, encoder: Any, rank: int, frozen_layers: int, format: str) -> None:
        """`format` is that of the products with the matrices as they were."""
        self.changes = nn.ModuleList()

        def make(layer: int, parts: Sequence[nn.Linear]) -> linears.Linear:
            fixed = _fixed(*joined(parts), format)
            if layer < frozen_layers:
                return fixed
            self.changes.append(_Changed(parts, fixed, rank, format == "bfloat16"))
            return self.changes[-1]

        self.run = PackedBert(encoder, make)

    def merge(self) -> None:
        for changed in self.changes:
            changed.merge()  # type: ignore[operator]


class _Changed(nn.Module):
    def __init__(
        self, parts: Sequence[nn.Linear], fixed: linears.Linear, rank: int, in_bfloat16: bool
    ) -> None:
        super().__init__()
        self.parts, self.fixed, self.start = tuple(parts), fixed, joined(parts)[0]
        self.dtype = torch.bfloat16 if in_bfloat16 else torch.float32
        outputs, inputs = self.start.shape
        self.down = nn.Parameter(self.start.new_empty(rank, inputs).normal_(std=inputs**-0.5 / 2))
        self.up = nn.Parameter(self.start.new_zeros(outputs, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        inputs, down, up = (part.to(self.dtype) for part in (inputs, self.down, self.up))
        return self.fixed(inputs).addmm_(inputs @ down.T, up.T)

    @torch.no_grad()
    def merge(self) -> None:
        count = len(self.parts)
        for part, start, up in zip(
            self.parts, self.start.chunk(count), self.up.chunk(count), strict=True
        ):
            torch.addmm(start, up, self.down, out=part.weight.data)


def _fixed(weight: Tensor, bias: Tensor, format: str) -> linears.Linear:
    """A product whose matrix needs no gradient, and so can be prepared once."""
    if weight.device.type != "cpu":
        return partial(nn.functional.linear, weight=weight, bias=bias)
    make = linears.MAKERS[format]
    back = make(weight.T.contiguous(), weight.new_zeros(weight.shape[1]))
    return partial(_Prepared.apply, make(weight, bias), back)


class _Prepared(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, there: linears.Linear, back: linears.Linear, inputs: Tensor) -> Tensor:
        ctx.back = back
        return there(inputs).detach()  # or a slice of a product could not be added to

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[None, None, Tensor]:
        return None, None, ctx.back(gradients[0].contiguous())
