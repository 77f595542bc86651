"""Runs a BERT on a CPU in the quickest way that the CPU has, and any other encoder as it is."""

from collections.abc import Callable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch import Tensor
from torch.nn.functional import gelu, scaled_dot_product_attention

from ..errors import C2Error
from . import linears
from .cpu import has_bfloat16, has_int8

# From windows of wordpieces to the vectors of all those wordpieces, in one table.
Run = Callable[[Sequence[Tensor]], Tensor]

# The least exact format that may be used, or "plain" for the encoder as it is.
PRECISIONS = ("int8", "bfloat16", "float32", "plain")
_twins: WeakKeyDictionary[Any, "QuickBert"] = WeakKeyDictionary()


def check_precision(precision: str) -> None:
    if precision not in PRECISIONS:
        raise C2Error(f"The precision is {precision!r}. Choose from {', '.join(PRECISIONS)}.")


def choose_format(precision: str) -> str:
    has = {"int8": has_int8(), "bfloat16": has_bfloat16(), "float32": True}
    allowed = PRECISIONS[PRECISIONS.index(precision) : -1]
    return next((format for format in allowed if has[format] and linears.works(format)), "plain")


def runner(encoder: Any, precision: str) -> Run:
    encoder.eval()
    config, format = encoder.config, choose_format(precision)
    is_bert = config.model_type == "bert" and config.hidden_act == "gelu" and not config.is_decoder
    if format == "plain" or not is_bert or encoder.device.type != "cpu":
        return lambda windows: torch.cat([encoder(ids[None])[0][0] for ids in windows])
    twin = _twins.get(encoder)
    # Thinc trains weights in a way that PyTorch's version counters do not notice.
    if twin is None or twin.format != format or not torch.equal(twin.sample, _sample(encoder)):
        twin = _twins[encoder] = QuickBert(encoder, format)
    return twin


class QuickBert:
    """Windows share each matrix product without padding. Sums and norms stay in float32."""

    def __init__(self, encoder: Any, format: str) -> None:
        self.format, self.sample = format, _sample(encoder)
        self.embeddings = encoder.embeddings
        self.layers = [_Layer(layer, format) for layer in encoder.encoder.layer]

    def __call__(self, windows: Sequence[Tensor]) -> Tensor:
        vectors = torch.cat([self.embeddings(input_ids=ids[None])[0] for ids in windows])
        for layer in self.layers:
            vectors = layer(vectors, [len(ids) for ids in windows])
        return vectors


class _Layer:
    def __init__(self, layer: Any, format: str) -> None:
        def joined(*parts: Any) -> linears.Linear:
            weight = torch.cat([part.weight.detach() for part in parts])
            return linears.MAKERS[format](weight, torch.cat([p.bias.detach() for p in parts]))

        attention, merging = layer.attention.self, layer.attention.output
        self.heads = attention.num_attention_heads
        self.project = joined(attention.query, attention.key, attention.value)
        self.merge, self.first_norm = joined(merging.dense), merging.LayerNorm
        self.widen = joined(layer.intermediate.dense)
        self.narrow, self.second_norm = joined(layer.output.dense), layer.output.LayerNorm

    def __call__(self, vectors: Tensor, lengths: list[int]) -> Tensor:  # [wordpieces, width]
        parts = self.project(vectors).unflatten(1, (3, 1, self.heads, -1)).permute(1, 2, 3, 0, 4)
        attended = torch.cat(
            [
                scaled_dot_product_attention(*window)[0].transpose(0, 1).flatten(1)
                for window in parts.split(lengths, dim=3)
            ]
        )
        vectors = self.first_norm(vectors + self.merge(attended))
        return self.second_norm(vectors + self.narrow(gelu(self.widen(vectors))))


def _sample(encoder: Any) -> Tensor:
    return torch.cat([layer.output.dense.weight.detach()[0] for layer in encoder.encoder.layer])
