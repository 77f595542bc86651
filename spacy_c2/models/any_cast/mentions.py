"""A conversation's mentions as a table, with who speaks and who is named when."""

from collections.abc import Mapping, Sequence
from zlib import crc32

import numpy
import torch

from ...people.lexicon import GENDER_OF_FORM, Form, bare_word, pronoun_form
from ...people.names import Fit, parse_name
from ..arrays import Bools, Events, Ints, bucket, ints, stack
from ..conversation import NOBODY, Conversation
from .inputs import MENTION_FEATURES, WORD_ROWS, DocInputs
from .tokens import Span, with_title

NEAR = 8  # turns
_LONGEST_LABEL = 8
_LONGEST_QUOTE = 120


class MentionTable:
    """Adds the names among the mentions to the conversation's roster."""

    def __init__(
        self,
        conversation: Conversation,
        spans: Sequence[Span],
        is_name: Sequence[bool],
        by_sound: bool = False,
    ) -> None:
        """With `by_sound`, a name may also be that of somebody whose name sounds like it."""
        self.conversation = conversation
        doc, roster = conversation.doc, conversation.roster
        self.spans = numpy.array(spans, dtype=numpy.int64).reshape(-1, 2)
        self.start = self.spans[:, 0]
        # A given mention in a Doc without turns counts as one turn by nobody.
        self.speakers = conversation.speakers or [[]]
        self.turn_speaker = conversation.speaker if conversation.turns else ints([NOBODY])
        self.turn_bounds = numpy.array(
            [(turn.start, turn.end) for turn in conversation.turns] or [(0, len(doc))]
        )
        self.turn = conversation.turn_of[self.start]
        self.speaker = numpy.where(
            conversation.in_turn[self.start], self.turn_speaker[self.turn], NOBODY
        )
        words = conversation.words
        texts = [words[start] if end == start + 1 else doc[start:end].text for start, end in spans]
        # A description that the cast gives as an alias is as good as a name.
        is_name = [
            n or bool(roster.alias_ending_in(words[e - 1]))
            for n, (_, e) in zip(is_name, spans, strict=True)
        ]
        self.word = ints(crc32(bare_word(text).encode()) for text in texts)
        self.form = ints(
            Form.NAME if name else pronoun_form(text) or Form.NOUN
            for text, name in zip(texts, is_name, strict=True)
        )
        self.gender = ints(GENDER_OF_FORM.get(form, 0) for form in self.form)
        sentences, questions = _sentences(conversation)
        self.sentence, self.question = sentences[self.start], questions[self.start]
        self.quotations = _quotations(conversation)
        edges = numpy.array(self.quotations).ravel()
        self.quoted = numpy.searchsorted(edges, self.start, side="right") % 2 == 1

        names = {
            index: roster.alias_ending_in(words[end - 1])
            or doc[with_title(conversation, start) : end].text
            for index, (start, end) in enumerate(spans)
            if is_name[index]
        }
        roster.add_names(list(names.values()))
        fits = {text: roster.fits(parse_name(text)) for text in set(names.values())}
        alike = {text: roster.sound_alikes(parse_name(text)) for text in fits if by_sound}
        for text, likeness in alike.items():
            fits[text] = roster.with_misheard(fits[text], likeness)
        self.likeness = {index: alike[text] for index, text in names.items() if by_sound}
        self.fits = {index: fits[text] for index, text in names.items()}
        self.named = Events(
            ((who, index, fit) for index, found in self.fits.items() for who, fit in found.items()),
            len(spans),
        )
        self.spoke = Events(
            (
                (who, turn, len(all_))
                for turn, all_ in enumerate(self.speakers)
                for who in set(all_)
            ),
            len(self.speakers),
        )
        self.speaking = {who for speakers in self.speakers for who in speakers}
        self.all_speakers = sorted(self.speaking)
        # A name from the text that may be short for a character of higher rank.
        self.doubtful = {
            who
            for found in fits.values()
            for who, fit in found.items()
            if who >= roster.known_size and fit == Fit.SAME and who > min(found)
        }

    def __len__(self) -> int:
        return len(self.spans)

    def label_tokens(self) -> list[tuple[int, int]]:
        """The first token of each speaker label in the text, and whose it is."""
        found, words = [], self.conversation.words
        previous_end = 0
        for (start, end), who in zip(self.turn_bounds.tolist(), self.turn_speaker, strict=True):
            gap = range(max(previous_end, start - _LONGEST_LABEL), start)
            first = next((index for index in gap if words[index][0].isalpha()), None)
            if first is not None and who != NOBODY:
                found.append((first, int(who)))
            previous_end = end
        return found

    def inputs(
        self, regulars: Mapping[str, int], more: Ints | None, device: torch.device
    ) -> DocInputs:
        """`more` has further columns of features for each mention."""
        conversation = self.conversation
        characters = conversation.roster.characters
        identities = ints([*(regulars.get(c.id, 0) for c in characters), 0])
        spelt = [(token, who) for token, who in self.label_tokens() if characters[who].names]
        spelt += [
            (self.start[index], who)
            for index, found in self.fits.items()
            for who, fit in found.items()
            if fit >= Fit.PART
        ]
        arrays = {
            "spans": self.spans,
            "features": self._features()
            if more is None
            else numpy.hstack([self._features(), more]),
            "words": numpy.where(self.form == Form.NAME, 0, self.word % WORD_ROWS),
            "speakers": identities[self.speaker],
            "turns": self.turn,
            "genders": self.gender.astype(numpy.float32),
            "has_gender": self.form <= Form.NAME,
            "token_turns": numpy.where(
                conversation.in_turn, conversation.turn_of, len(self.speakers)
            ),
            "turn_ends": (self.turn_bounds - [0, 1]).clip(0, len(conversation.words) - 1),
            "name_tokens": ints(token for token, _ in spelt),
            "name_owners": ints(who for _, who in spelt),
            "identities": identities[:-1],
            "stated_genders": numpy.array([c.gender for c in characters], dtype=numpy.float32),
        }
        tensors = {name: torch.as_tensor(array, device=device) for name, array in arrays.items()}
        return DocInputs(turn_count=len(self.speakers), **tensors)

    def _features(self) -> Ints:
        near = ints(
            len({who for all_ in self.speakers[max(t - NEAR, 0) : t + NEAR + 1] for who in all_})
            for t in range(len(self.speakers))
        )
        return stack(
            MENTION_FEATURES,
            form=self.form,
            from_turn_start=bucket(self.start - self.turn_bounds[self.turn, 0]),
            to_turn_end=bucket(self.turn_bounds[self.turn, 1] - self.spans[:, 1]),
            quoted=self.quoted,
            has_speaker=self.speaker != NOBODY,
            speakers_near=near[self.turn].clip(max=6),
            question=self.question,
        )


def _sentences(conversation: Conversation) -> tuple[Ints, Bools]:
    """Each token's sentence, going by punctuation alone, and whether that is a question."""
    words = conversation.words
    closes = numpy.array([word[0] in ".?!" for word in words])
    closes[:-1] |= conversation.turn_of[1:] != conversation.turn_of[:-1]
    sentence = numpy.cumsum(closes) - closes
    asks = numpy.bincount(sentence, weights=["?" in word for word in words]) > 0
    return sentence, asks[sentence]


def _quotations(conversation: Conversation) -> list[Span]:
    """The stretches, marks included, between quotation marks that pair up within one turn."""
    quotations = []
    opened = None
    for index, word in enumerate(conversation.words):
        if not any(mark in word for mark in '"“”'):
            continue
        pairs = (
            opened is not None
            and "“" not in word
            and index - opened <= _LONGEST_QUOTE
            and conversation.turn_of[opened] == conversation.turn_of[index]
        )
        if pairs and opened is not None:
            quotations.append((opened, index + 1))
        opened = None if pairs or "”" in word else index
    return quotations
