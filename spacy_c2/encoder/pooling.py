"""Token vectors for a Doc of any length, outside training."""

from collections.abc import Callable
from typing import Any

import torch
from spacy.tokens import Doc
from torch import Tensor

from ..forks import guard_forks
from ..progress import report_encoded
from .windows import piece_owners


@torch.no_grad()
def pool_tokens(model: Any, doc: Doc, run: Callable[[Tensor], Tensor]) -> Tensor:
    """Mean-pool a window at a time, so that only the token vectors are ever held in full.

    `model` is a TransformerModel, and `run` gives the vectors of a batch of wordpieces.
    No window is padded or shares a batch, so an answer cannot depend on other Docs.
    """
    guard_forks()
    device = model.transformer.device
    sums = torch.zeros(len(doc), model.transformer.config.hidden_size, device=device)
    counts = torch.zeros(len(doc), device=device)
    for span in model.attrs["get_spans"].windows(doc):
        # Only a single token longer than a window is cut, and its start still stands for it.
        encoded = model.tokenizer(span.text, truncation=True, return_offsets_mapping=True)
        pieces, tokens = piece_owners(span, encoded["offset_mapping"])
        ids = torch.tensor([encoded["input_ids"]], device=device)
        rows = torch.as_tensor(tokens + span.start, device=device)
        sums.index_add_(0, rows, run(ids)[0, pieces].float())
        counts.index_add_(0, rows, torch.ones_like(rows, dtype=counts.dtype))
        report_encoded(span.end / len(doc))
    return sums.div_(counts.clamp(min=1)[:, None])
