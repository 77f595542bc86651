"""Which number formats this CPU multiplies quickly."""

from functools import cache

import torch


@cache
def has_bfloat16() -> bool:
    """Elsewhere PyTorch emulates bfloat16, which is slower than float32."""
    return _has("_is_avx512_bf16_supported") or _has("_is_amx_tile_supported")


@cache
def has_int8() -> bool:
    return _has("_is_vnni_supported")


def _has(test: str) -> bool:
    return torch.backends.mkldnn.is_available() and getattr(torch.cpu, test, bool)()
