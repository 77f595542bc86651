"""Span ranking on a shortlist. Equation numbers are those of the eliminated-spans paper."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, layer_norm, normalize, pad

from ..layers.basic import Features
from ..layers.pointer import PlacedPointer
from .antecedents import AntecedentScorer, Mentions
from .network import HEAD_FEATURES, SPAN_FEATURES, Ranking, SpanInputs
from .quick_reader import QuickDropout, QuickReader
from .wording import REPEATS

_RIVALS = 3  # spans on the shortlist for each one that is kept, besides the single words


@dataclass
class Wording:
    pronouns: Tensor  # [tokens]
    stems: Tensor  # [tokens]
    repeats: Tensor  # [tokens]


@dataclass
class ShortlistRanking(Ranking):
    """Its spans are those of the shortlist."""

    shortlist: Tensor  # [shortlisted], indices of candidate spans, in order
    first_pass: list[tuple[Tensor, Tensor, Tensor]]  # see AntecedentScorer.forward


class ShortlistRanker(nn.Module):
    def __init__(
        self,
        reader: QuickReader,
        width: int,
        genres: int,
        antecedents: int,
        pointer: PlacedPointer | None,
        dropout: float,
    ) -> None:
        super().__init__()
        self.reader, self.pointer = reader, pointer
        self.dropout = QuickDropout(dropout)
        self.word_features = Features([*HEAD_FEATURES.values(), REPEATS], width)
        self.parts = nn.Linear(width, 4 * width)  # as first, last, head and inner word
        self.head_attention = nn.Linear(width, 1)
        self.span_features = Features(list(SPAN_FEATURES.values()), width)
        self.mention_hidden = nn.Linear(width, width // 2, bias=False)
        self.mention_score = nn.Linear(width // 2, 1)
        nn.init.constant_(self.mention_score.bias, -0.7)
        self.antecedents = AntecedentScorer(width, genres, antecedents)

    def forward(
        self, vectors: Tensor, doc: SpanInputs, wording: Wording, keep: int | None, marked: Tensor
    ) -> ShortlistRanking:
        """The spans that are `marked` get on the shortlist. Without `keep`, they are those kept."""
        known = self.word_features(torch.cat([doc.head_features, wording.repeats[:, None]], dim=1))
        tokens = self.dropout(self.reader(vectors, known, doc.spellings, doc.spelling_of))
        table = torch.cat([self.parts(tokens).view(4 * len(tokens), -1), self.span_features.table])
        weights = self.head_attention(tokens)[:, 0].clamp(-20, 20).exp()
        best = _RIVALS * (keep or int(marked.sum()))
        shortlist = self.shortlist(table, weights, doc, best, marked)
        spans = self.represent(table, weights, doc, shortlist)
        mention_scores = self.score_mentions(self.mention_hidden(spans))
        if keep is None:
            kept = marked[shortlist].nonzero()[:, 0]
        else:
            kept = mention_scores.topk(min(keep, len(spans))).indices.sort().values
        if self.pointer is None:
            mentions, attention = _normal(spans.index_select(0, kept)), None
        else:
            bounds = torch.stack([doc.starts[shortlist], doc.ends[shortlist]], dim=1)
            mentions, attention = self.pointer(_normal(spans), bounds, kept)
            mentions = _normal(mentions)
        chosen = shortlist[kept]
        described = Mentions(
            chosen,
            self.dropout(mentions),
            mention_scores.index_select(0, kept),
            *_meanings(vectors, doc, chosen),
            wording.pronouns[doc.starts[chosen]] * (doc.ends[chosen] - doc.starts[chosen] == 1),
            _stems_of(wording.stems, doc.starts[chosen], doc.ends[chosen]),
        )
        antecedents, scores, first_pass = self.antecedents(described, doc)
        return ShortlistRanking(
            mention_scores, kept, antecedents, pad(scores, (1, 0)), attention, shortlist, first_pass
        )

    @torch.no_grad()
    def shortlist(
        self, table: Tensor, weights: Tensor, doc: SpanInputs, best: int, marked: Tensor
    ) -> Tensor:
        """The `best` spans by mention score, the marked ones, and all single words.

        A span's vector is a sum of rows of `table`, so the scorer's first layer can be applied
        to those rows, and the vectors of all spans are never made.
        """
        every = torch.arange(len(doc.starts), device=table.device)
        hidden = self.represent(self.mention_hidden(table), weights.detach(), doc, every)
        chosen = self.score_mentions(hidden).topk(min(best, len(every)), sorted=False).indices
        return (marked | (doc.ends - doc.starts == 1)).index_fill(0, chosen, True).nonzero()[:, 0]

    def represent(self, table: Tensor, weights: Tensor, doc: SpanInputs, which: Tensor) -> Tensor:
        """Equation 5, through a linear layer applied to tokens before they are gathered."""
        starts, ends = doc.starts[which], doc.ends[which]
        words = torch.stack([4 * starts, 4 * (ends - 1) + 1, 4 * doc.heads[which] + 2], dim=1)
        features = 4 * len(weights) + self.span_features.offsets + doc.features[which]
        members, offsets = _members(starts, ends)
        shares = weights.index_select(0, members)
        totals = embedding_bag(members, weights[:, None], offsets, mode="sum")
        inner = embedding_bag(
            4 * members + 3, table, offsets, mode="sum", per_sample_weights=shares
        )
        outer = embedding_bag(torch.cat([words, features], dim=1), table, mode="sum")
        return outer.addcdiv_(inner, totals)  # [spans, width]

    def score_mentions(self, hidden: Tensor) -> Tensor:
        """Equations 3 and 6, after their first layer."""
        return 3 * self.mention_score(hidden.relu_())[:, 0]


def _normal(vectors: Tensor) -> Tensor:
    return layer_norm(vectors, vectors.shape[1:])


def _members(starts: Tensor, ends: Tensor) -> tuple[Tensor, Tensor]:
    """The tokens of all spans in one list, and where each span begins in it."""
    lengths = ends - starts
    offsets = lengths.cumsum(0) - lengths
    shifts = (starts - offsets).repeat_interleave(lengths)
    return torch.arange(len(shifts), device=shifts.device) + shifts, offsets


@torch.no_grad()
def _meanings(vectors: Tensor, doc: SpanInputs, chosen: Tensor) -> tuple[Tensor, Tensor]:
    """The directions of each span's head and of its mean, from the Doc's mean."""
    members, offsets = _members(doc.starts[chosen], doc.ends[chosen])
    means, centre = embedding_bag(members, vectors.detach(), offsets), vectors.mean(0)
    return normalize(vectors[doc.heads[chosen]] - centre), normalize(means - centre)


def _stems_of(stems: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
    """[spans, the widest], padded with zeros."""
    tokens = starts[:, None] + torch.arange(int((ends - starts).max()), device=starts.device)
    return stems[tokens.clamp(max=len(stems) - 1)] * (tokens < ends[:, None])
