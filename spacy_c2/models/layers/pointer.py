"""Refines mentions with the spans around them: equations 7 to 11 of the eliminated-spans paper."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from .basic import IMPOSSIBLE, Features

SHOWN = 3
_SHARPNESS = 3.0
# Buckets for how far a span's start or end lies from a mention's, in tokens.
_PLACES = (-12, -6, -3, -2, -1, 0, 1, 2, 5, 11)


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


class PlacedPointer(nn.Module):
    """A mention attends to the `reach` spans on each side of it, and knows where each lies.

    Two things let it single out one span, which `Pointer` seldom learns to do: its scores have
    a wide range from the start, and its gate starts open enough to pass a gradient.
    """

    edges: Tensor

    def __init__(self, width: int, reach: int, hidden: int = 32) -> None:
        super().__init__()
        self.reach = reach
        self.key = nn.Linear(width, hidden, bias=False)  # W1
        self.query = nn.Linear(width, hidden)  # W2
        self.value = nn.Parameter(torch.randn(hidden) / hidden**0.5)  # V
        self.places = Features([len(_PLACES) + 1] * 2, hidden)
        self.gate = nn.Linear(2 * width, width)  # Wf
        nn.init.constant_(self.gate.bias, 1.5)
        self.register_buffer("edges", torch.tensor(_PLACES), persistent=False)

    def forward(
        self,
        spans: Tensor,  # [spans, width], kept and eliminated alike, in order
        bounds: Tensor,  # [spans, 2], start and end
        kept: Tensor,  # [mentions], indices of spans
    ) -> tuple[Tensor, Attention]:
        near, weights = self.point(spans, bounds, kept)
        contexts = nn.functional.embedding_bag(near, spans, mode="sum", per_sample_weights=weights)
        mentions = spans.index_select(0, kept)
        gate = self.gate(torch.cat([mentions, contexts], dim=1)).sigmoid()  # equation 10
        is_eliminated = torch.ones_like(bounds[:, 0]).index_fill(0, kept, 0)
        top = (weights.detach() * is_eliminated[near]).topk(min(SHOWN, near.shape[1]))
        attention = Attention(near.gather(1, top.indices), top.values)
        return torch.lerp(contexts, mentions, gate), attention  # equation 11

    def point(self, spans: Tensor, bounds: Tensor, kept: Tensor) -> tuple[Tensor, Tensor]:
        """Equations 7 and 8: the spans near each mention and their weights, [mentions, near]."""
        steps = torch.arange(1, self.reach + 1, device=kept.device)
        places = kept[:, None] + torch.cat([-steps.flip(0), steps])
        near = places.clamp(0, len(spans) - 1)
        hidden = self.places(torch.bucketize(bounds[near] - bounds[kept, None], self.edges))
        hidden = hidden + self.key(spans).index_select(0, near.flatten()).view_as(hidden)
        hidden += self.query(spans.index_select(0, kept))[:, None]
        scores = hidden.tanh_() @ (_SHARPNESS * self.value)
        return near, scores.masked_fill(near != places, IMPOSSIBLE).softmax(-1)
