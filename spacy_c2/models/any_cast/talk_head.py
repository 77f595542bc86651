"""The second version of C2 for any cast, made for real talk."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy
import torch
from torch import Tensor

from ...annotations.gold import Gold, Mark
from ..conversation import Conversation
from ..decode import Link
from .deciding import Decider
from .head import AnyCastHead
from .inputs import Chunk, on_device
from .lessons import Lesson
from .linker import GROUP
from .mentions import MentionTable
from .network import Scores
from .scopes import scope_loss
from .settling import settle
from .targets import ChunkTargets, align_marks
from .tokens import Span, find_mentions

_SCOPE_LOSS_WEIGHT = 0.5


class TalkHead(AnyCastHead):
    """Decides the kind before the person, and a group's reach before its members."""

    hears_talk = True

    def __init__(self, least_name: float, least_group: float, **settings: Any) -> None:
        super().__init__(**settings)
        self.least_name, self.least_group = least_name, least_group

    @torch.no_grad()
    def teach(self, conversation: Conversation, gold: Gold, tokens: Tensor) -> Lesson:
        """What this head makes of the labelled mentions, for a smaller model to learn."""
        tags, genders = self._tag(conversation, tokens)
        lesson = Lesson(self.network.readings(tokens).half(), tags.softmax(-1), [], [])
        marks = {span: mark for span, mark in align_marks(conversation, gold).items() if mark.kind}
        if marks:
            state, chunks = self._read(self._table_of(conversation, marks), tokens, genders)
            for chunk in chunks:
                scores = self.network(state, on_device(chunk, tokens.device))[-1]
                lesson.links.append(scores.links[chunk.core].softmax(-1))
                lesson.scopes.append(scores.scopes[chunk.core].softmax(-1))
        return lesson

    def _false_mentions(
        self, conversation: Conversation, marks: dict[Span, Mark], tags: Tensor
    ) -> dict[Span, Mark]:
        taken = numpy.zeros(len(tags), dtype=bool)
        for start, end in marks:
            taken[start:end] = True
        spans, names = find_mentions(conversation, tags.detach().softmax(-1).cpu().numpy())
        wrong = [(s, n) for s, n in zip(spans, names, strict=True) if not taken[slice(*s)].any()]
        # An untrained detector marks most words.
        return {span: Mark(0, 0, None, is_name=name) for span, name in wrong[: len(marks) // 4]}

    def _group_loss(self, scores: Scores, wanted: ChunkTargets, chunk: Chunk) -> Tensor:
        assert scores.scopes is not None
        rows = wanted.groups
        return _SCOPE_LOSS_WEIGHT * scope_loss(
            scores.scopes[rows],
            scores.members[rows],
            wanted.members[rows],
            wanted.members_known[rows],
            chunk.is_speaker[rows],
            wanted.is_everybody[rows],
            wanted.may_be_everybody[rows],
        )

    def _links(
        self, table: MentionTable, chunk: Chunk, scores: Scores, answers: Tensor
    ) -> Iterator[Link]:
        assert scores.scopes is not None
        scopes = (scores.scopes[chunk.core] / self.temperature).softmax(-1) * answers[:, [GROUP]]
        members = ((scores.members / self.temperature).sigmoid() * chunk.may_include)[chunk.core]
        decide = Decider(table, chunk.candidates.numpy(), self.least_name, self.least_group)
        indices = count(chunk.mentions.start + chunk.core.start)
        return map(decide, indices, answers.numpy(), scopes.numpy(), members.numpy())

    def _settled(self, table: MentionTable, links: list[Link]) -> list[Link]:
        return settle(table, links)
