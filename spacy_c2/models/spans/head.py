"""General coreference: ranks antecedents among all spans, and reuses the eliminated ones."""

import warnings
from collections import Counter
from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy
import torch
from spacy.tokens import Doc
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ... import annotations
from ...annotations.gold import Gold
from ...annotations.keys import MENTION
from ...errors import C2Error, C2Warning
from ..any_cast.targets import align_marks
from ..arrays import Ints
from ..conversation import Conversation
from ..decode import Link, Resolution
from ..head import Head, attended_spans
from ..layers.basic import IMPOSSIBLE
from ..layers.losses import coreference_loss, diversity_loss
from ..layers.pointer import Pointer
from .features import candidate_spans, span_inputs
from .network import Ranking, SpanRanker
from .word_reader import WordReader

# A vector is held for each of about a dozen spans a token.
MAX_TOKENS = 50_000
# So often, training hides the parse or the genre, which a user's Doc may lack.
_HIDDEN = 0.1
_FEWEST_KEPT = 8


class RankingHead(Head):
    """What both versions share: candidates, losses, and the way from a ranking to clusters."""

    def __init__(
        self, genres: list[str], max_span_width: int, keep: float, syntax: bool, extra_loss: bool
    ) -> None:
        super().__init__()
        self.genres = {genre: row for row, genre in enumerate(genres, start=1)}
        self.max_span_width, self.keep = max_span_width, keep
        self.syntax, self.extra_loss = syntax, extra_loss

    @staticmethod
    def survey(conversations: Sequence[Conversation]) -> dict[str, Any]:
        return {
            "genres": sorted({annotations.get_genre(c.doc) for c in conversations} - {""}),
            "has_parses": any(c.doc.has_annotation("DEP") for c in conversations if c.words),
        }

    def rank(self, conversation: Conversation, tokens: Tensor) -> tuple[Ints, Ranking] | None:
        """The spans that a ranking's indices refer to, and the ranking. None with no spans."""
        raise NotImplementedError

    def resolve(self, conversation: Conversation, tokens: Tensor) -> Resolution:
        if (ranked := self.rank(conversation, tokens)) is None:
            return Resolution([], [], [])
        if self.syntax and not conversation.doc.has_annotation("DEP"):
            warnings.warn(
                "This model was trained with dependency parses, and is less accurate on a Doc "
                "without one. Put a parser before c2_coref_linker.",
                C2Warning,
                stacklevel=2,
            )
        spans, ranking = ranked
        kept = [(start, end) for start, end in spans[ranking.kept.cpu().numpy()].tolist()]
        clusters = _clusters(ranking)
        rows = list(range(len(kept)))
        if conversation.given is None:
            rows = _coreferent(kept, clusters, ranking.mention_scores[ranking.kept].tolist())
        attended = attended_spans(ranking.attention, spans)
        return Resolution(
            [kept[row] for row in rows],
            [Link(MENTION)] * len(rows),
            [clusters[row] for row in rows],
            attended and [attended[row] for row in rows],
        )

    def entities(self, conversation: Conversation, gold: Gold, spans: Ints) -> Tensor:
        """Each span's entity, counted from 1, and 0 for a span that is no mention."""
        numbers: dict[object, int] = {}
        entity_at = numpy.zeros((len(conversation.words), self.max_span_width + 1), numpy.int64)
        for (start, end), mark in align_marks(conversation, gold).items():
            if mark.kind and end - start <= self.max_span_width:
                key = mark.entity or (start, end)
                entity_at[start, end - start] = numbers.setdefault(key, len(numbers) + 1)
        return torch.as_tensor(entity_at[spans[:, 0], spans[:, 1] - spans[:, 0]])

    def ranking_loss(self, ranking: Ranking, entities: Tensor) -> Tensor:
        kept = entities[ranking.kept]
        exists = ranking.scores[:, 1:] > IMPOSSIBLE / 2
        same_entity = exists & (kept[:, None] > 0) & (kept[ranking.antecedents] == kept[:, None])
        # Told directly what a mention is, pruning works from the first hundred steps.
        loss = coreference_loss(ranking.scores, same_entity) + binary_cross_entropy_with_logits(
            ranking.mention_scores, (entities > 0).float(), reduction="sum"
        )
        return loss + diversity_loss(ranking.scores, same_entity) if self.extra_loss else loss

    def count_kept(self, tokens: Tensor) -> int:
        return max(ceil(self.keep * len(tokens)), _FEWEST_KEPT)

    def candidates(self, conversation: Conversation) -> Ints:
        if len(conversation.words) > MAX_TOKENS:
            raise C2Error(
                f"The Doc has {len(conversation.words):,} tokens and the span-ranking model's "
                f"limit is {MAX_TOKENS:,}. Split it into parts."
            )
        return candidate_spans(conversation, self.max_span_width)

    def genre_and_syntax(self, doc: Doc) -> tuple[int, bool]:
        """The genre's row, and whether to read the parse."""
        shows_parse, shows_genre = (torch.rand(2) > _HIDDEN).tolist() if self.training else (1, 1)
        genre = self.genres.get(annotations.get_genre(doc), 0) if shows_genre else 0
        return genre, bool(self.syntax and shows_parse and doc.has_annotation("DEP"))


class SpansHead(RankingHead):
    """`spacy_c2.Spans.v1`, which makes a vector for every span."""

    def __init__(
        self,
        inputs: int,
        genres: list[str],
        has_parses: bool,
        width: int,
        characters: bool,
        lstm: bool,
        max_span_width: int,
        keep: float,
        antecedents: int,
        syntax: bool,
        pointer: bool,
        pointer_window: int,
        extra_loss: bool,
        dropout: float,
    ) -> None:
        super().__init__(genres, max_span_width, keep, syntax and has_parses, extra_loss)
        self.network = SpanRanker(
            WordReader(inputs, width, characters, lstm, dropout),
            width,
            len(genres),
            antecedents,
            Pointer(width, pointer_window) if pointer else None,
            dropout,
        )

    def loss(self, conversation: Conversation, gold: Gold, tokens: Tensor) -> Tensor:
        spans = self.candidates(conversation)
        if not len(spans):
            return tokens.new_zeros(())
        ranking = self._rank(conversation, spans, tokens, self.count_kept(tokens))
        entities = self.entities(conversation, gold, spans).to(tokens.device)
        return self.ranking_loss(ranking, entities)

    def rank(self, conversation: Conversation, tokens: Tensor) -> tuple[Ints, Ranking] | None:
        given = conversation.given
        spans = self.candidates(conversation) if given is None else numpy.array(given)
        keep = self.count_kept(tokens) if given is None else len(spans)
        return (spans, self._rank(conversation, spans, tokens, keep)) if len(spans) else None

    def _rank(self, conversation: Conversation, spans: Ints, tokens: Tensor, keep: int) -> Ranking:
        genre, syntax = self.genre_and_syntax(conversation.doc)
        inputs = span_inputs(conversation, spans, genre, syntax, tokens.device)
        return self.network(tokens, inputs, keep)


def _clusters(ranking: Ranking) -> list[int]:
    """Each mention joins its best antecedent."""
    clusters: list[int] = []
    best = ranking.scores.argmax(1).tolist()
    for row, (column, earlier) in enumerate(zip(best, ranking.antecedents.tolist(), strict=True)):
        clusters.append(clusters[earlier[column - 1]] if column else row)
    return clusters


def _coreferent(
    spans: Sequence[tuple[int, int]], clusters: Sequence[int], scores: Sequence[float]
) -> list[int]:
    """The mentions that have a partner. Of two that cross, the likelier stays."""
    sizes = Counter(clusters)
    holding: dict[int, list[int]] = {}
    rows = []
    for row in sorted(range(len(spans)), key=lambda row: -scores[row]):
        start, end = spans[row]
        others = {other for token in range(start, end) for other in holding.get(token, ())}
        if sizes[clusters[row]] > 1 and not any(_crosses(spans[row], spans[o]) for o in others):
            rows.append(row)
            for token in range(start, end):
                holding.setdefault(token, []).append(row)
    sizes = Counter(clusters[row] for row in rows)
    return sorted(row for row in rows if sizes[clusters[row]] > 1)


def _crosses(one: tuple[int, int], other: tuple[int, int]) -> bool:
    (start, end), (later_start, later_end) = sorted([one, other])
    return start < later_start < end < later_end
