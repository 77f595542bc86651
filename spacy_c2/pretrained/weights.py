"""The shipped file: a head in float16, and the change to its encoder in int8 or in low rank."""

from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn

Tensors = dict[str, Tensor]
_HEAD, _CHANGE, _SCALE, _UP, _DOWN, _EXACT = "head.", "change.", "scale.", "up.", "down.", "exact."


def write_weights(
    path: Path, head: nn.Module, trained: nn.Module, base: nn.Module, rank: int | None = None
) -> None:
    """With `rank`, each matrix keeps so many of the largest directions of its change."""
    tensors = {_HEAD + name: values.half() for name, values in head.state_dict().items()}
    original = base.state_dict()
    for name, values in trained.state_dict().items():
        change = values - original[name]
        # No head reads the pooler, and a checkpoint without one gets it at random.
        if change.any() and not name.startswith("pooler."):
            parts = _in_low_rank(change, rank) if rank else _in_int8(change)
            tensors |= {prefix + name: part.contiguous() for prefix, part in parts.items()}
    safetensors.torch.save_file(tensors, path)


def read_head(path: Path) -> Tensors:
    return _part(safetensors.torch.load_file(path), _HEAD)


@torch.no_grad()
def apply_change(encoder: nn.Module, path: Path) -> None:
    """An encoder whose upper layers were dropped gets the change to those that it has."""
    weights = encoder.state_dict()
    tensors = safetensors.torch.load_file(path, device=str(next(encoder.parameters()).device))
    tensors = {key: part for key, part in tensors.items() if key.partition(".")[2] in weights}
    scales, downs = _part(tensors, _SCALE), _part(tensors, _DOWN)
    for name, steps in _part(tensors, _CHANGE).items():
        weights[name].add_(steps * scales[name])
    for name, up in _part(tensors, _UP).items():
        weights[name].addmm_(up, downs[name])
    for name, change in _part(tensors, _EXACT).items():
        weights[name].add_(change)


def _part(tensors: Tensors, prefix: str) -> Tensors:
    return {k.removeprefix(prefix): v.float() for k, v in tensors.items() if k.startswith(prefix)}


def _in_int8(change: Tensor) -> Tensors:
    scale = change.abs().amax(-1, keepdim=True).clamp(min=1e-12) / 127
    return {_CHANGE: (change / scale).round().to(torch.int8), _SCALE: scale}


def _in_low_rank(change: Tensor, rank: int) -> Tensors:
    if change.dim() == 1:
        return {_EXACT: change}
    left, sizes, right = torch.svd_lowrank(change, q=min(2 * rank, *change.shape))
    roots = sizes[:rank].sqrt()
    return {_UP: (left[:, :rank] * roots).half(), _DOWN: (right[:, :rank] * roots).T.half()}
