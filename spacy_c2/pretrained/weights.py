"""The shipped file: a head in float16, and the change to its encoder in int8."""

from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn

Tensors = dict[str, Tensor]
_HEAD, _CHANGE, _SCALE = "head.", "change.", "scale."


def write_weights(path: Path, head: nn.Module, trained: nn.Module, base: nn.Module) -> None:
    tensors = {_HEAD + name: values.half() for name, values in head.state_dict().items()}
    original = base.state_dict()
    for name, values in trained.state_dict().items():
        change = values - original[name]
        # No head reads the pooler, and a checkpoint without one gets it at random.
        if change.any() and not name.startswith("pooler."):
            scale = change.abs().amax(-1, keepdim=True).clamp(min=1e-12) / 127
            tensors[_CHANGE + name] = (change / scale).round().to(torch.int8)
            tensors[_SCALE + name] = scale
    safetensors.torch.save_file(tensors, path)


def read_weights(path: Path) -> tuple[Tensors, Tensors]:
    """The head's weights, and what to add to the encoder's."""
    tensors = safetensors.torch.load_file(path)

    def part(prefix: str) -> Tensors:
        return {
            k.removeprefix(prefix): v.float() for k, v in tensors.items() if k.startswith(prefix)
        }

    scales = part(_SCALE)
    return part(_HEAD), {name: steps * scales[name] for name, steps in part(_CHANGE).items()}


def apply_change(encoder: nn.Module, change: Tensors) -> None:
    weights = encoder.state_dict()
    with torch.no_grad():
        for name, values in change.items():
            weights[name].add_(values.to(weights[name].device))
