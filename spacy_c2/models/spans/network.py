"""The span-ranking model. Equation numbers are those of the eliminated-spans paper."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ..layers.basic import IMPOSSIBLE, Features
from ..layers.pointer import Attention, Pointer
from .word_reader import WordReader

SPAN_FEATURES = {"width": 12, "roots": 4, "whole_subtree": 5}
HEAD_FEATURES = {
    "category": 24,
    "relation": 97,
    "parent_relation": 97,
    "degree": 7,
    "left_siblings": 5,
    "right_siblings": 5,
}
PAIR_FEATURES = {"mentions": 10, "tokens": 14, "speaker": 3, "words": 8, "nested": 2}
REACH = 512  # kept spans among which the antecedents are sought
ROWS_AT_ONCE = 512


@dataclass
class SpanInputs:
    starts: Tensor  # [spans], in order
    ends: Tensor  # [spans]
    features: Tensor  # [spans, SPAN_FEATURES]
    heads: Tensor  # [spans], the syntactic head, or without a parse the last token
    texts: Tensor  # [spans], equal for equal words
    head_features: Tensor  # [tokens, HEAD_FEATURES]
    words: Tensor  # [tokens], equal for equal words, whatever their case
    speakers: Tensor  # [tokens], -1 where unknown
    spellings: Tensor  # [distinct words, LETTERS]
    spelling_of: Tensor  # [tokens]
    genre: int


@dataclass
class Ranking:
    mention_scores: Tensor  # [spans]
    kept: Tensor  # [mentions], indices of spans, in order
    antecedents: Tensor  # [mentions, antecedents], indices into `kept`
    scores: Tensor  # [mentions, 1 + antecedents], the dummy first
    attention: Attention | None


class SpanRanker(nn.Module):
    def __init__(
        self,
        reader: WordReader,
        width: int,
        genres: int,
        antecedents: int,
        pointer: Pointer | None,
        dropout: float,
    ) -> None:
        super().__init__()
        self.reader, self.pointer, self.antecedents = reader, pointer, antecedents
        self.dropout = nn.Dropout(dropout)
        self.parts = nn.Linear(width, 3 * width)
        self.head_attention = nn.Linear(width, 1)
        self.span_features = Features(list(SPAN_FEATURES.values()), width)
        self.head_features = Features(list(HEAD_FEATURES.values()), width)
        self.mention_scorer = scorer(width, width // 4)
        self.coarse = nn.Linear(width, width // 2)
        self.coarse_features = Features(list(PAIR_FEATURES.values()), 1, scale=0.0)
        hidden = width // 2
        self.sides = nn.Linear(width, 2 * hidden)
        self.product = nn.Linear(width, hidden)
        self.pair_features = Features(list(PAIR_FEATURES.values()), hidden, scale=0.4)
        self.genres = nn.Embedding.from_pretrained(torch.zeros(genres + 1, hidden), freeze=False)
        self.pair_scorer = scorer(hidden, hidden // 2)

    def forward(self, vectors: Tensor, doc: SpanInputs, keep: int) -> Ranking:
        spans = self.represent(vectors, doc)
        mention_scores = self.mention_scorer(spans)[:, 0]  # equations 3 and 6
        kept = mention_scores.topk(min(keep, len(spans))).indices.sort().values
        mentions, attention = spans[kept], None
        if self.pointer is not None:
            is_eliminated = torch.ones_like(doc.starts, dtype=torch.bool).index_fill(0, kept, False)
            mentions, attention = self.pointer(
                mentions, doc.starts[kept], spans, doc.starts, is_eliminated
            )
        mentions = self.dropout(nn.functional.layer_norm(mentions, mentions.shape[1:]))
        chunks = torch.arange(len(kept), device=kept.device).split(ROWS_AT_ONCE)
        ranked = [self.rank(mentions, mention_scores[kept], kept, rows, doc) for rows in chunks]
        antecedents, scores = (torch.cat(column) for column in zip(*ranked, strict=True))
        return Ranking(
            mention_scores, kept, antecedents, nn.functional.pad(scores, (1, 0)), attention
        )

    def represent(self, vectors: Tensor, doc: SpanInputs) -> Tensor:
        """Equation 5, through a linear layer applied to tokens before they are gathered."""
        tokens = self.dropout(self.reader(vectors, doc.spellings, doc.spelling_of))
        first, last, inside = (part.contiguous() for part in self.parts(tokens).chunk(3, dim=1))
        lengths = doc.ends - doc.starts
        offsets = lengths.cumsum(0) - lengths
        owners = torch.repeat_interleave(lengths)
        members = torch.arange(len(owners), device=owners.device) + (doc.starts - offsets)[owners]
        weights = self.head_attention(tokens)[:, 0].clamp(-20, 20).exp().index_select(0, members)
        totals = weights.new_zeros(len(lengths)).index_add(0, owners, weights)
        spans = nn.functional.embedding_bag(
            members,
            inside,
            offsets,
            mode="sum",
            per_sample_weights=weights / totals.index_select(0, owners),
        )
        spans += first.index_select(0, doc.starts)
        spans += last.index_select(0, doc.ends - 1)
        spans += self.head_features(doc.head_features).index_select(0, doc.heads)
        return spans.add_(self.span_features(doc.features))  # [spans, width]

    def rank(
        self, mentions: Tensor, singles: Tensor, kept: Tensor, rows: Tensor, doc: SpanInputs
    ) -> tuple[Tensor, Tensor]:
        """Equations 2, 4, 12 and 13, for the antecedents that a cheap score ranks highest."""
        near = torch.arange(max(int(rows[0]) - REACH, 0), int(rows[-1]) + 1, device=rows.device)
        features = describe_pairs(rows, near, kept, doc)
        own, others = mentions[rows], mentions[near]
        likeness = self.coarse(own) @ self.coarse(others).T / self.coarse.out_features**0.5
        priors = self.coarse_features.table[features + self.coarse_features.offsets, 0].sum(-1)
        coarse = singles[rows, None] + singles[near] + likeness + 8 * priors
        back = rows[:, None] - near
        coarse = coarse.masked_fill((back < 1) | (back > REACH), IMPOSSIBLE)
        coarse, best = coarse.topk(min(self.antecedents, len(mentions), REACH))
        left, right = self.sides(others).chunk(2, dim=1)
        hidden = (
            (left[rows - near[0]] + self.genres.weight[doc.genre])[:, None]
            + nn.functional.embedding(best, right)
            + self.product(own[:, None] * nn.functional.embedding(best, others))
            + self.pair_features(features[(rows - rows[0])[:, None], best])
        )  # [mentions, antecedents, hidden]
        return near[best], coarse + 3 * self.pair_scorer(hidden)[..., 0]


def scorer(inputs: int, hidden: int) -> nn.Sequential:
    """The rest of a feed-forward network whose first linear layer has been applied."""
    return nn.Sequential(nn.ReLU(), nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, 1))


def describe_pairs(rows: Tensor, near: Tensor, kept: Tensor, doc: SpanInputs) -> Tensor:
    own, other = kept[rows][:, None], kept[near]
    speakers = doc.speakers[doc.starts[own]], doc.speakers[doc.starts[other]]

    def octave(distance: Tensor, feature: str) -> Tensor:
        return (distance.clamp(min=0) + 1).log2().long().clamp(max=PAIR_FEATURES[feature] - 1)

    def same_word(tokens: Tensor) -> Tensor:
        return doc.words[tokens[own]] == doc.words[tokens[other]]

    columns = {
        "mentions": octave(rows[:, None] - near, "mentions"),
        "tokens": octave(doc.starts[own] - doc.ends[other], "tokens"),
        "speaker": (1 + (speakers[0] == speakers[1])) * ((speakers[0] >= 0) & (speakers[1] >= 0)),
        "words": 4 * (doc.texts[own] == doc.texts[other])
        + 2 * same_word(doc.heads)
        + same_word(doc.starts),
        "nested": (doc.starts[own] < doc.ends[other]).long(),
    }
    return torch.stack([columns[name] for name in PAIR_FEATURES], dim=-1)
