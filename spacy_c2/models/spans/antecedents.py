"""Scores the antecedents of the kept spans: equations 2, 4, 12 and 13 of the paper."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ..layers.basic import IMPOSSIBLE, Features
from .network import PAIR_FEATURES, REACH, ROWS_AT_ONCE, SpanInputs, describe_pairs, scorer
from .wording import PRONOUN_CLASSES

_LIKENESSES = 4
_SPEAKER = list(PAIR_FEATURES).index("speaker")
# Adam moves each weight by about the rate, which is too slow for one that is a score in itself.
_DIRECT = 8


@dataclass
class Mentions:
    spans: Tensor  # [mentions], indices of candidate spans, in order
    vectors: Tensor  # [mentions, width]
    scores: Tensor  # [mentions]
    heads: Tensor  # [mentions, encoder's width], of length 1
    means: Tensor  # [mentions, encoder's width], of length 1
    pronouns: Tensor  # [mentions]
    stems: Tensor  # [mentions, words], 0 for none


class AntecedentScorer(nn.Module):
    def __init__(self, width: int, genres: int, antecedents: int) -> None:
        super().__init__()
        self.antecedents, hidden = antecedents, width // 2
        self.coarse = nn.Linear(width, 2 * hidden)
        pronoun_pairs = PAIR_FEATURES["speaker"] * PRONOUN_CLASSES**2
        self.priors = Features([*PAIR_FEATURES.values(), pronoun_pairs], 1, scale=0.0)
        self.likeness_priors = nn.Parameter(torch.full((_LIKENESSES,), 1 / _DIRECT))
        self.sides = nn.Linear(width, 2 * hidden)
        self.product = nn.Linear(width, hidden)
        self.pair_features = Features(list(PAIR_FEATURES.values()), hidden, scale=0.4)
        self.likenesses = nn.Parameter(torch.randn(_LIKENESSES, hidden))
        self.genres = nn.Embedding.from_pretrained(torch.zeros(genres + 1, hidden), freeze=False)
        self.pair_scorer = scorer(hidden, hidden // 2)

    def forward(
        self, mentions: Mentions, doc: SpanInputs
    ) -> tuple[Tensor, Tensor, list[tuple[Tensor, Tensor, Tensor]]]:
        """Each mention's likeliest antecedents and their scores, both [mentions, antecedents].

        For training, it also gives the cheap scores that chose them, in blocks: the mentions,
        those near them, and a score for each pair.
        """
        antecedents, scores, first_pass = [], [], []
        for rows in torch.arange(len(mentions.spans), device=doc.starts.device).split(ROWS_AT_ONCE):
            near = torch.arange(max(int(rows[0]) - REACH, 0), int(rows[-1]) + 1, device=rows.device)
            features = describe_pairs(rows, near, mentions.spans, doc)
            likenesses = _likenesses(mentions, rows, near)
            cheap = self.score_cheaply(mentions, rows, near, features, likenesses)
            top, best = cheap.topk(min(self.antecedents, len(mentions.spans), REACH))
            pairs = (rows - rows[0])[:, None], best
            evidence = self.pair_features(features[pairs]) + likenesses[pairs] @ self.likenesses
            antecedents.append(near[best])
            scores.append(top + self.score(mentions, rows, near, best, evidence, doc.genre))
            if self.training:
                first_pass.append((rows, near, cheap))
        return torch.cat(antecedents), torch.cat(scores), first_pass

    def score_cheaply(
        self, mentions: Mentions, rows: Tensor, near: Tensor, features: Tensor, likenesses: Tensor
    ) -> Tensor:
        pronouns = PRONOUN_CLASSES * mentions.pronouns[rows, None] + mentions.pronouns[near]
        pronouns += PRONOUN_CLASSES**2 * features[..., _SPEAKER]
        values = torch.cat([features, pronouns[..., None]], dim=-1) + self.priors.offsets
        priors = self.priors.table[:, 0].index_select(0, values.flatten()).view_as(values).sum(-1)
        queries, keys = self.coarse(mentions.vectors.index_select(0, near)).chunk(2, dim=1)
        scores = queries[-len(rows) :] @ keys.T / keys.shape[1] ** 0.5
        scores = scores + _DIRECT * (priors + likenesses @ self.likeness_priors)
        scores = scores + mentions.scores[rows, None] + mentions.scores[near]
        back = rows[:, None] - near
        return scores.masked_fill((back < 1) | (back > REACH), IMPOSSIBLE)  # [rows, near]

    def score(
        self,
        mentions: Mentions,
        rows: Tensor,
        near: Tensor,
        best: Tensor,  # [rows, antecedents], indices into `near`
        evidence: Tensor,  # [rows, antecedents, hidden]
        genre: int,
    ) -> Tensor:
        """Equations 4 and 12."""
        vectors, own = mentions.vectors.index_select(0, near), slice(-len(rows), None)
        left, right = self.sides(vectors).chunk(2, dim=1)

        def of_best(table: Tensor) -> Tensor:
            return table.contiguous().index_select(0, best.flatten()).view(*best.shape, -1)

        hidden = evidence + (left[own] + self.genres.weight[genre])[:, None]
        hidden += of_best(right)
        hidden += self.product(vectors[own, None] * of_best(vectors))
        return 3 * self.pair_scorer(hidden)[..., 0]


def _likenesses(mentions: Mentions, rows: Tensor, near: Tensor) -> Tensor:
    """How alike two mentions' heads and means are, and the share of each one's stems in the other.

    These hold for words that training never saw.
    """
    distinct, columns = nn.functional.pad(mentions.stems[near], (1, 0)).unique(return_inverse=True)
    has = mentions.scores.new_zeros(len(near), len(distinct)).scatter_(1, columns, 1.0)[:, 1:]
    shared, counts = has[-len(rows) :] @ has.T, has.sum(1).clamp(min=1)
    cosines = [table[rows] @ table[near].T for table in (mentions.heads, mentions.means)]
    return torch.stack([*cosines, shared / counts[-len(rows) :, None], shared / counts], dim=-1)
