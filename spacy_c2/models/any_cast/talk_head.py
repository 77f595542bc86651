"""The second version of C2 for any cast, made for real talk."""

from collections.abc import Iterator
from typing import Any

import numpy
import torch
from torch import Tensor

from ...annotations import keys
from ...annotations.gold import Mark
from ...people.lexicon import Form
from ...people.names import Fit
from ..conversation import NOBODY, Conversation
from ..decode import Floats, Link, rounded
from .groups import spelt_out, subject_pair
from .head import AnyCastHead
from .inputs import Chunk
from .linker import GENERIC, GROUP, NAMELESS, SOMEBODY_ELSE, UNKNOWN
from .mentions import MentionTable
from .network import Scores
from .scopes import A_FEW, SCOPES, choose_others, scope_loss
from .targets import ChunkTargets
from .tokens import Span, find_mentions

_SCOPE_LOSS_WEIGHT = 0.5
# An "I" that is wrongly left unnamed costs a reader more than a supposed one that is named.
_GENERIC_I_ODDS = 4


class TalkHead(AnyCastHead):
    """Decides the kind before the person, and a group's reach before its members."""

    hears_talk = True

    def __init__(self, least_name: float, least_group: float, **settings: Any) -> None:
        super().__init__(**settings)
        self.least_name, self.least_group = least_name, least_group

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
        rows = chunk.core.start + wanted.links[chunk.core, GROUP].nonzero()[:, 0]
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
        scopes = (scores.scopes[chunk.core] / self.temperature).softmax(-1) * answers[
            :, GROUP, None
        ]
        members = (scores.members / self.temperature).sigmoid() * chunk.may_include
        candidates = chunk.candidates.cpu().numpy()
        characters = table.conversation.roster.characters
        rows = torch.cat([answers, scopes, members[chunk.core]], dim=1).cpu().numpy()
        edges = numpy.cumsum([answers.shape[1], scopes.shape[1]])
        for index, row in enumerate(rows, start=chunk.mentions.start + chunk.core.start):
            answer = row[: edges[0]]
            one = 1 - answer[GENERIC] - answer[GROUP]
            is_first = table.form[index] == Form.FIRST
            if answer[GROUP] > max(one, answer[GENERIC]):
                yield self._group(table, index, candidates, *numpy.split(row, edges)[1:])
            elif answer[GENERIC] > one * (_GENERIC_I_ODDS if is_first else 1):
                yield Link(keys.GENERIC)
            else:
                is_guess = not is_first and table.form[index] != Form.NAME
                answer[[GENERIC, GROUP]] = 0
                _keep_to_owners(answer[NAMELESS:], table, index, candidates)
                best = int(answer.argmax())
                if best >= NAMELESS and answer[best] >= self.least_name * is_guess:
                    who = characters[candidates[best - NAMELESS]]
                    yield Link(keys.PERSON, who.id, rounded(answer[best]))
                else:
                    is_unknown = answer[UNKNOWN] > answer[SOMEBODY_ELSE] + answer[NAMELESS:].sum()
                    yield Link(keys.UNKNOWN if is_unknown or best == UNKNOWN else keys.PERSON)

    def _group(
        self, table: MentionTable, index: int, candidates: Any, scopes: Floats, members: Floats
    ) -> Link:
        speaker = int(table.speaker[index])
        is_speaker = candidates == speaker
        listeners = numpy.isin(candidates, table.all_speakers) & ~is_speaker
        a_few = scopes.sum() * (numpy.arange(SCOPES) == A_FEW)
        if spelt_out(table, index):  # `members` has no others than those
            scopes, members = a_few, numpy.ceil(members)
        elif table.form[index] == Form.THEY and subject_pair(table, index, {Form.NAME}):
            scopes = a_few
        others = choose_others(scopes, members * ~is_speaker, listeners, self.least_group)
        found = {int(candidates[at]): others[at] for at in numpy.flatnonzero(others)}
        is_own_we = table.form[index] == Form.WE and not table.quoted[index]
        if speaker != NOBODY and (is_own_we or members[is_speaker].sum() > 0.5):
            found[speaker] = scopes.sum() * (1 if is_own_we else members[is_speaker].sum())
        is_everybody = (
            len(table.all_speakers) > 2
            and listeners.any()
            and numpy.array_equal(others > 0, listeners)
            and (speaker in found or listeners.sum() > 2)
        )
        if is_everybody:
            found = dict.fromkeys(table.all_speakers, others.max())
        characters = table.conversation.roster.characters
        listed = tuple((characters[who].id, rounded(found[who])) for who in sorted(found))
        return Link(keys.GROUP, members=listed, is_everybody=bool(is_everybody))


def _keep_to_owners(chances: Floats, table: MentionTable, index: int, candidates: Any) -> None:
    """The very name of somebody who is known means nobody whom it does not fit."""
    fits, known = table.fits.get(index, {}), table.conversation.roster.known_size
    if any(who < known and fit >= Fit.PART for who, fit in fits.items()):
        chances *= numpy.isin(candidates, list(fits))
