"""Runs an encoder on a few windows of like length at a time."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import torch
from spacy_transformers.layers.hf_shim import HFShim
from thinc.types import ArgsKwargs
from torch import Tensor
from transformers.modeling_outputs import BaseModelOutput

from ..forks import guard_forks
from ..progress import report_encoded
from .cpu import has_bfloat16

_PIECES_AT_ONCE = 2048
_LAYER = re.compile(r"(?:^|\.)layers?\.(\d+)\.")


class WindowedShim(HFShim):
    """The stock shim pads every window to the longest, and runs them all at once."""

    frozen_layers: int | None = None
    trains_in_bfloat16 = False

    def predict(self, inputs: ArgsKwargs) -> BaseModelOutput:
        guard_forks()
        self._model.eval()
        with torch.no_grad():
            return self._encode(inputs.kwargs)

    def begin_update(self, inputs: ArgsKwargs) -> tuple[BaseModelOutput, Callable[..., Any]]:
        guard_forks()
        self._model.train()
        # Freezing does not survive saving, so it is applied at each step.
        for name, weights in self._model.named_parameters():
            weights.requires_grad_(not self._is_frozen(name))
        is_quick = self.trains_in_bfloat16 and has_bfloat16()
        with torch.autocast("cpu", torch.bfloat16, enabled=is_quick):
            output = self._encode(inputs.kwargs)

        def backprop(gradients: ArgsKwargs) -> None:
            if gradients.args[0].requires_grad:
                torch.autograd.backward(*gradients.args, **gradients.kwargs)

        return output, backprop

    def _is_frozen(self, name: str) -> bool:
        if self.frozen_layers is None:
            return False
        layer = _LAYER.search(name)
        return int(layer[1]) < self.frozen_layers if layer else "embeddings" in name

    def _encode(self, inputs: dict[str, Tensor]) -> BaseModelOutput:
        mask = inputs["attention_mask"]
        hidden = torch.zeros(*mask.shape, self._model.config.hidden_size, device=mask.device)
        done = 0
        for rows, length in _by_length(mask.sum(1).long().tolist()):
            part = {name: values[rows, :length] for name, values in inputs.items()}
            hidden[rows, :length] = self._model(**part).last_hidden_state.float()
            done += len(rows)
            report_encoded(done / len(mask))
        return BaseModelOutput(last_hidden_state=hidden)  # type: ignore[arg-type]


def _by_length(lengths: list[int]) -> Iterator[tuple[list[int], int]]:
    rows: list[int] = []
    for row in sorted(range(len(lengths)), key=lambda row: -lengths[row]):
        longest = lengths[rows[0]] if rows else 0
        if rows and (lengths[row] < 0.9 * longest - 8 or len(rows) * longest >= _PIECES_AT_ONCE):
            yield rows, longest
            rows = []
        rows.append(row)
    yield rows, lengths[rows[0]]
