"""What the any-cast network should answer, from the labels of a conversation."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy
import torch
from torch import Tensor

from ...annotations.gold import Gold, Mark
from ...annotations.keys import GENERIC, GROUP, PERSON
from ...people.lexicon import Form, is_title
from ...people.names import Fit
from ..arrays import Ints, ints
from ..conversation import Conversation
from ..decode import NAMELESS
from ..layers.basic import earlier
from .detector import Tag
from .inputs import REACH, Chunk
from .mentions import MentionTable
from .tokens import Span

IGNORE = -100


@dataclass
class ChunkTargets:
    links: Tensor  # [mentions, NAMELESS + candidates], each right answer
    members: Tensor  # [mentions, candidates]
    members_known: Tensor  # [mentions, candidates]
    is_everybody: Tensor  # [mentions]
    may_be_everybody: Tensor  # [mentions], also a list of all the speakers
    same_entity: Tensor  # [mentions, antecedents]
    entity_known: Tensor  # [mentions]
    groups: Tensor  # the rows of the core's groups


def align_marks(conversation: Conversation, gold: Gold) -> dict[Span, Mark]:
    """The marks by the tokens that cover them, in order. Of two on one token, the last."""
    spans = {}
    for mark in gold.marks:
        span = conversation.doc.char_span(mark.start, mark.end, alignment_mode="expand")
        if span is not None and len(span) and (mark.kind or (span.start, span.end) not in spans):
            spans[span.start, span.end] = mark
    return dict(sorted(spans.items()))


def tag_targets(conversation: Conversation, marks: dict[Span, Mark]) -> Ints:
    words = conversation.words
    tags = numpy.where(conversation.in_turn, Tag.OUTSIDE, IGNORE)
    tags[[is_title(word) for word in words]] = IGNORE
    for (start, end), mark in marks.items():
        while end - start > 1 and not words[end - 1][0].isalnum():
            end -= 1
        if mark.kind is None or not mark.findable:
            tags[start:end] = IGNORE
        elif mark.is_name:
            tags[start], tags[start + 1 : end] = Tag.NAME, Tag.MORE_NAME
        elif words[end - 1].lower() not in ("it", "its", ".", ","):
            tags[end - 1] = Tag.OTHER
    return tags


class Targets:
    def __init__(self, table: MentionTable, marks: list[Mark], genders: dict[str, int]) -> None:
        self.table, self.marks, self.genders = table, marks, genders
        self.characters_of = self._match_characters()

    def token_genders(self) -> dict[int, int]:
        """The gender behind each name, noun and label, where the labels show it."""
        characters = self.table.conversation.roster.characters
        owners = {t: characters[who] for t, who in self.table.label_tokens()}
        entities = {token: owner.id for token, owner in owners.items() if owner.names}
        for start, form, mark in zip(self.table.start, self.table.form, self.marks, strict=True):
            if form <= Form.NAME and mark.entity:
                entities[int(start)] = mark.entity
        return {token: self.genders[e] for token, e in entities.items() if e in self.genders}

    def for_chunk(self, chunk: Chunk) -> ChunkTargets:
        """The chunk is on the host, and so are its targets."""
        marks = self.marks[chunk.mentions]
        column = {who: at for at, who in enumerate(chunk.candidates.tolist())}
        may_link = chunk.may_link.numpy()
        links = numpy.zeros((len(marks), len(NAMELESS) + len(column)), dtype=bool)
        members = numpy.zeros((len(marks), len(column)), dtype=bool)
        members_known = members.copy()
        for row, mark in enumerate(marks):
            if mark.kind == GROUP:
                found = [min(self.characters_of.get(name) or [-1]) for name in mark.members]
                members[row, [column[who] for who in found if who in column]] = True
                members_known[row] = members[row] | mark.all_members
            elif mark.kind == PERSON:
                right = [column[w] for w in self.characters_of.get(mark.entity, ()) if w in column]
                links[row, [len(NAMELESS) + at for at in right if may_link[row, at]]] = True
            if mark.kind:
                links[row, NAMELESS.index(mark.kind)] = not links[row].any()
        is_everybody = numpy.array([mark.is_everybody for mark in marks])
        speaks, is_speaker = chunk.speaks.numpy(), chunk.is_speaker.numpy()
        members[is_everybody] = speaks
        differs = ((members != speaks) & members_known & ~is_speaker).any(1)
        may_be_everybody = is_everybody | (~differs & (speaks & ~is_speaker).any(1))
        numbers: dict[object, int] = {}
        entities = torch.from_numpy(
            ints(numbers.setdefault(mark.entity or row, row) for row, mark in enumerate(marks))
        )
        is_known = numpy.array([bool(mark.entity) or mark.kind == GENERIC for mark in marks])
        groups = chunk.core.start + numpy.flatnonzero(links[chunk.core, NAMELESS.index(GROUP)])
        index, exists = earlier(len(marks), REACH, entities.device)
        same_entity = exists & (entities[index] == entities[:, None])
        return ChunkTargets(
            links=torch.from_numpy(links),
            members=torch.from_numpy(members),
            members_known=torch.from_numpy(members_known),
            is_everybody=torch.from_numpy(is_everybody),
            may_be_everybody=torch.from_numpy(may_be_everybody),
            same_entity=same_entity & chunk.may_corefer.gather(1, index),
            entity_known=torch.from_numpy(is_known),
            groups=torch.from_numpy(groups),
        )

    def _match_characters(self) -> dict[str | None, list[int]]:
        """For each labelled entity, the characters of the roster that stand for it."""
        roster = self.table.conversation.roster
        known = {c.id: who for who, c in enumerate(roster.characters[: roster.known_size])}
        matched: dict[str | None, list[int]] = {}
        for name in {n for mark in self.marks for n in (mark.entity, *mark.members) if n}:
            who = known.get(name, roster.speaker(name))
            if who is not None:
                matched[name] = [who]
        votes: dict[int, Counter[str]] = defaultdict(Counter)
        for index, fits in self.table.fits.items():
            for who, fit in fits.items():
                entity = self.marks[index].entity
                if who >= roster.known_size and fit >= Fit.PART and entity:
                    votes[who][entity] += 1 + (fit == Fit.SAME)
        is_known = set(matched)
        for who in sorted(votes):
            entity = votes[who].most_common(1)[0][0]
            if entity not in is_known and not (entity in matched and who in self.table.doubtful):
                matched.setdefault(entity, []).append(who)
        return matched
