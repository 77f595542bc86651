"""`spacy_c2.Spans.v2`: what goes into the shortlist ranker, and its loss."""

from dataclasses import replace

import numpy
import torch
from torch import Tensor
from torch.nn.functional import pad

from ...annotations.gold import Gold
from ..arrays import Ints
from ..conversation import Conversation
from ..layers.basic import IMPOSSIBLE
from ..layers.losses import coreference_loss
from ..layers.pointer import PlacedPointer
from .features import span_inputs
from .head import RankingHead
from .network import Ranking, SpanInputs
from .quick_reader import QuickReader
from .shortlist import ShortlistRanker, Wording
from .wording import pronoun_classes, repeats, stems

_FIRST_PASS_WEIGHT = 0.5
# Training keeps the inputs of so many spans from one epoch to the next, at about 70 bytes each.
_SPANS_REMEMBERED = 5_000_000


class ShortlistHead(RankingHead):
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
        pointer_spans: int,
        extra_loss: bool,
        dropout: float,
        link_bias: float,
        is_input_frozen: bool,
    ) -> None:
        super().__init__(genres, max_span_width, keep, syntax and has_parses, extra_loss)
        self.link_bias, self.is_input_frozen = link_bias, is_input_frozen
        self._remembered: dict[object, tuple[SpanInputs, Wording]] = {}
        self._room = _SPANS_REMEMBERED
        self.network = ShortlistRanker(
            QuickReader(inputs, width, characters, lstm, dropout),
            width,
            len(genres),
            antecedents,
            PlacedPointer(width, pointer_spans) if pointer else None,
            dropout,
        )

    def loss(self, conversation: Conversation, gold: Gold, tokens: Tensor) -> Tensor:
        spans = self.candidates(conversation)
        if not len(spans):
            return tokens.new_zeros(())
        entities = self.entities(conversation, gold, spans).to(tokens.device)
        inputs = self._training_inputs(conversation, spans, tokens.device)
        tokens = tokens.detach() if self.is_input_frozen else tokens
        # The shortlist holds the worst false mentions, so the others need no gradient.
        ranking = self.network(tokens, *inputs, self.count_kept(tokens), entities > 0)
        entities = entities[ranking.shortlist]
        loss, kept = self.ranking_loss(ranking, entities), entities[ranking.kept]
        # Or an antecedent that the cheap score misses would never teach it anything.
        for rows, near, scores in ranking.first_pass:
            same = (scores > IMPOSSIBLE / 2) & (kept[near] > 0) & (kept[rows, None] == kept[near])
            loss = loss + _FIRST_PASS_WEIGHT * coreference_loss(pad(scores, (1, 0)), same)
        return loss

    def rank(self, conversation: Conversation, tokens: Tensor) -> tuple[Ints, Ranking] | None:
        spans, given = self.candidates(conversation), conversation.given
        if not len(spans if given is None else given):
            return None
        # Given mentions are kept, and the other candidates are the eliminated spans.
        both = numpy.concatenate([spans, numpy.array(given or [], numpy.int64).reshape(-1, 2)])
        places = both[:, 0] * (len(tokens) + 1) + both[:, 1]
        distinct, first = numpy.unique(places, return_index=True)
        is_given = torch.as_tensor(numpy.isin(distinct, places[len(spans) :]), device=tokens.device)
        spans = both[first]
        keep = self.count_kept(tokens) if given is None else None
        inputs = _inputs(
            conversation, spans, *self.genre_and_syntax(conversation.doc), tokens.device
        )
        ranking = self.network(tokens, *inputs, keep, is_given)
        ranking.scores[:, 1:] += self.link_bias
        return spans[ranking.shortlist.cpu().numpy()], ranking

    def _training_inputs(
        self, conversation: Conversation, spans: Ints, device: torch.device
    ) -> tuple[SpanInputs, Wording]:
        genre, syntax = self.genre_and_syntax(conversation.doc)
        if syntax != self.syntax:
            return _inputs(conversation, spans, genre, syntax, device)
        # spaCy copies each Doc for each update, so it is known by what the inputs are made of.
        parse = conversation.doc.to_array(["ORTH", "POS", "HEAD", "DEP"])
        arrays = parse, conversation.turn_of, conversation.in_turn, conversation.speaker
        key = tuple(array.tobytes() for array in arrays)
        if (found := self._remembered.get(key)) is None:
            found = _inputs(conversation, spans, genre, syntax, device)
            if len(spans) <= self._room:
                self._remembered[key] = found
                self._room -= len(spans)
        return replace(found[0], genre=genre), found[1]


def _inputs(
    conversation: Conversation, spans: Ints, genre: int, syntax: bool, device: torch.device
) -> tuple[SpanInputs, Wording]:
    found = stems(conversation.words)
    columns = pronoun_classes(conversation.words), found, repeats(found)
    wording = Wording(*(torch.as_tensor(column, device=device) for column in columns))
    return span_inputs(conversation, spans, genre, syntax, device), wording
