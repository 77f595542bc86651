"""Refines mentions with the spans around them: equations 7 to 11 of the eliminated-spans paper."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from .basic import IMPOSSIBLE

SHOWN = 3


@dataclass
class Attention:
    """The eliminated spans that each mention attended to most. A weight of 0 is no span."""

    spans: Tensor  # [mentions, SHOWN]
    weights: Tensor  # [mentions, SHOWN]


class Pointer(nn.Module):
    """A mention attends to the spans that start within `window` tokens of its own start."""

    def __init__(self, width: int, window: int, hidden: int = 16) -> None:
        super().__init__()
        self.window = window
        self.key = nn.Linear(width, hidden, bias=False)  # W1
        self.query = nn.Linear(width, hidden, bias=False)  # W2
        self.value = nn.Parameter(torch.randn(hidden) / hidden**0.5)  # V
        self.gate = nn.Linear(2 * width, width)  # Wf
        # The gate starts nearly shut, so that an untrained pointer does no harm.
        nn.init.constant_(self.gate.bias, 3.0)

    def forward(
        self,
        mentions: Tensor,  # [mentions, width]
        mention_starts: Tensor,  # [mentions], in order
        spans: Tensor,  # [spans, width], kept and eliminated alike
        span_starts: Tensor,  # [spans], in order
        is_eliminated: Tensor,  # [spans]
    ) -> tuple[Tensor, Attention]:
        blocks = int(span_starts[-1]) // self.window + 1
        span_counts = torch.bincount(span_starts // self.window, minlength=blocks).tolist()
        mention_counts = torch.bincount(mention_starts // self.window, minlength=blocks).tolist()
        numbers = torch.arange(len(spans), device=spans.device)
        # One split has a cheaper gradient than many slices.
        parts = [table.split(span_counts) for table in (spans, self.key(spans), numbers)]
        queries = self.query(mentions).split(mention_counts)
        contexts, shown = [], []
        for block, starts in enumerate(mention_starts.split(mention_counts)):
            if not len(starts):
                continue
            near, keys, rows = (torch.cat(part[max(block - 1, 0) : block + 2]) for part in parts)
            is_far = (starts[:, None] - span_starts[rows]).abs() > self.window
            weights = self.point(queries[block], keys, is_far)  # [mentions, near spans]
            contexts.append(weights @ near)  # equation 9
            top = nn.functional.pad(weights.detach() * is_eliminated[rows], (0, SHOWN)).topk(SHOWN)
            shown.append((rows[top.indices.clamp(max=len(rows) - 1)], top.values))
        attention = Attention(*(torch.cat(column) for column in zip(*shown, strict=True)))
        return self.merge(mentions, torch.cat(contexts)), attention

    def point(self, queries: Tensor, keys: Tensor, is_far: Tensor) -> Tensor:
        """Equations 7 and 8."""
        scores = (queries[:, None] + keys).tanh_() @ self.value
        return scores.masked_fill(is_far, IMPOSSIBLE).softmax(-1)

    def merge(self, mentions: Tensor, contexts: Tensor) -> Tensor:
        """Equations 10 and 11."""
        gate = self.gate(torch.cat([mentions, contexts], dim=1)).sigmoid()
        return gate * mentions + (1 - gate) * contexts
