"""Token vectors for a Doc of any length, outside training."""

from typing import Any

import numpy
import torch
from spacy.tokens import Doc
from torch import Tensor

from ..forks import guard_forks
from ..memory import give_back_memory
from ..progress import report_encoded
from .quick import Run
from .windows import Text, WordpieceWindows, piece_owners

_WINDOWS_AT_ONCE = 5
_WINDOWS_BETWEEN_TIDYING = 12 * _WINDOWS_AT_ONCE


def pool_tokens(model: Any, doc: Doc, run: Run) -> Tensor:
    """`model` is a TransformerModel."""
    encoder = model.transformer
    sums = torch.zeros(len(doc), encoder.config.hidden_size, device=encoder.device)
    return pool_windows(model.attrs["get_spans"], doc, run, sums)


@torch.no_grad()
def pool_windows(cutter: WordpieceWindows, doc: Doc, run: Run, sums: Tensor) -> Tensor:
    """Mean-pool a few windows at a time into `sums`, the only table that is held in full.

    No window is padded or runs with those of another Doc, so an answer cannot depend on other Docs.
    """
    guard_forks()
    device, tokenizer = sums.device, cutter.transformer.tokenizer
    counts = torch.zeros(len(doc), device=device)
    text = Text(doc)
    spans = cutter.windows(doc, text)
    for at in range(0, len(spans), _WINDOWS_AT_ONCE):
        if at and at % _WINDOWS_BETWEEN_TIDYING == 0:
            give_back_memory()
        windows: list[Tensor] = []
        pieces, tokens = [], []
        for span in spans[at : at + _WINDOWS_AT_ONCE]:
            # Only a single token longer than a window is cut, and its start still stands for it.
            words = text.of(span.start, span.end)
            encoded = tokenizer(words, truncation=True, return_offsets_mapping=True)
            own_pieces, own_tokens = piece_owners(text, span, encoded["offset_mapping"])
            pieces.append(own_pieces + sum(map(len, windows)))
            tokens.append(own_tokens + span.start)
            windows.append(torch.tensor(encoded["input_ids"], device=device))
        rows = torch.as_tensor(numpy.concatenate(tokens), device=device)
        vectors = run(windows)[numpy.concatenate(pieces)].float()
        covered = slice(spans[at].start, span.end)
        sums[covered] = sums[covered].float().index_add(0, rows - covered.start, vectors)
        counts.index_add_(0, rows, torch.ones_like(rows, dtype=counts.dtype))
        report_encoded(span.end / len(doc))
    return sums.div_(counts.clamp(min=1).to(sums.dtype)[:, None])
