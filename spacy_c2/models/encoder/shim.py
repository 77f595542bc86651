"""Runs an encoder on a few windows of like length at a time."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import torch
from spacy_transformers.layers.hf_shim import HFShim
from thinc.api import Optimizer, torch2xp, xp2torch
from thinc.types import ArgsKwargs
from tokenizers import Regex
from tokenizers.normalizers import Replace, Sequence
from torch import Tensor
from transformers.modeling_outputs import BaseModelOutput

from ...errors import C2Error
from ..forks import guard_forks
from ..progress import report_encoded
from .bert import drop_layers_above, is_bert
from .low_rank import LowRankBert
from .quick import quickest
from .torch_private import has_bfloat16

_PIECES_AT_ONCE = 2048
_SIZE_STEP = 32
# So that one learning rate suits an encoder whether or not it trains in low rank.
_LOW_RANK_RATE_SCALE = 5.0
_PLAIN = {r"\s+": " ", "[‘’]": "'", "[“”]": '"', "…": "..."}
_LAYER = re.compile(r"(?:^|\.)layers?\.(\d+)\.")


class WindowedShim(HFShim):
    """The stock shim pads every window to the longest, and runs them all at once."""

    frozen_layers: int | None = None
    trains_quickly = False
    rank: int | None = None
    max_layers: int | None = None
    plain_text = False
    _low_rank: LowRankBert | None = None

    def prepare(self) -> None:
        """Done after each load, since transformers rebuilds a tokenizer without our steps."""
        if self._hfmodel.transformer is None:
            return
        encoder, self._low_rank = self._hfmodel.transformer, None
        if (self.rank or self.max_layers) and not is_bert(encoder):
            raise C2Error("`rank` and `max_layers` need a BERT or a RoBERTa. Set both to null.")
        if self.max_layers:
            drop_layers_above(encoder, self.max_layers)
        if self.plain_text:
            backend = self._hfmodel.tokenizer.backend_tokenizer
            steps = [Replace(Regex(pattern), plain) for pattern, plain in _PLAIN.items()]
            own = [] if backend.normalizer is None else [backend.normalizer]
            backend.normalizer = Sequence([*steps, *own])

    def from_bytes(self, data: bytes) -> "WindowedShim":
        super().from_bytes(data)
        self.prepare()
        return self

    def __getstate__(self) -> dict[str, Any]:
        # Prepared matrices cannot be copied, and the encoder already holds the change.
        return self.__dict__ | {"_low_rank": None}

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
        if self.rank:
            output = self._encode_low_rank(inputs.kwargs, self.rank)
        else:
            is_quick = self.trains_quickly and has_bfloat16()
            with torch.autocast("cpu", torch.bfloat16, enabled=is_quick):
                output = self._encode(inputs.kwargs)

        def backprop(gradients: ArgsKwargs) -> None:
            if gradients.args[0].requires_grad:
                torch.autograd.backward(*gradients.args, **gradients.kwargs)

        return output, backprop

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._low_rank is None:
            super().finish_update(optimizer)
            return
        step: Any = partial(optimizer, lr_scale=_LOW_RANK_RATE_SCALE)
        super().finish_update(step)
        for name, factor in self._low_rank.changes.named_parameters():
            if factor.grad is not None:
                values, _ = step((self.id, name), torch2xp(factor.data), torch2xp(factor.grad))
                factor.data, factor.grad = xp2torch(values, device=factor.device), None
        self._low_rank.merge()

    def _encode_low_rank(self, inputs: dict[str, Tensor], rank: int) -> BaseModelOutput:
        if self._low_rank is None:
            is_quick = self.trains_quickly and self.device.type == "cpu"
            format = quickest("bfloat16", "int8") if is_quick else "float32"
            self._low_rank = LowRankBert(self._model, rank, self.frozen_layers or 0, format)
        mask = inputs["attention_mask"].bool()
        windows = inputs["input_ids"][mask].split(mask.sum(1).tolist())
        hidden = torch.zeros(*mask.shape, self._model.config.hidden_size, device=mask.device)
        # oneDNN keeps code and buffers for each size that it meets, so it meets only a few.
        pieces = sum(map(len, windows))
        filler = windows[0].new_zeros(_SIZE_STEP - pieces % _SIZE_STEP)
        hidden[mask] = self._low_rank.run([*windows, filler])[:pieces]
        return BaseModelOutput(last_hidden_state=hidden)  # type: ignore[arg-type]

    def _is_frozen(self, name: str) -> bool:
        if self.rank and ("LayerNorm" not in name or "embeddings" in name):
            return True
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
