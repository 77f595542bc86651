"""Whether an answer names the people that its label does."""

from typing import NamedTuple

from ...annotations.keys import PERSON, UNKNOWN
from .labels import Answer, Label, Talk, name_words


class Verdict(NamedTuple):
    is_right: bool = False
    is_given: bool = False  # the answer names somebody
    is_due: bool = False  # the label does


class Judge:
    def __init__(self, talk: Talk) -> None:
        self.talk = talk
        self.names_anybody = any(label.mark.entity for label in talk.labels)
        self.spellings: dict[str | None, set[str]] = {}
        for label in talk.labels:
            if label.task == "called" and label.words.istitle():
                said = self.spellings.setdefault(label.mark.character, set())
                said.update(name_words(label.words))

    def verdict(self, label: Label, answer: Answer) -> Verdict:
        """A label that leaves its person open counts neither for nor against."""
        mark = label.mark
        is_open = mark.kind in (None, UNKNOWN) or (mark.kind == PERSON and not mark.entity)
        if is_open or not self.names_anybody:
            return Verdict()
        return self._group(label, answer) if label.task == "we" else self._person(label, answer)

    def _person(self, label: Label, answer: Answer) -> Verdict:
        given, true = answer.person, label.mark.character
        if label.task == "called":
            given, true = (who if who in self.talk.speakers else None for who in (given, true))
        return Verdict(bool(given and true and self._is_same(given, true)), bool(given), bool(true))

    def _group(self, label: Label, answer: Answer) -> Verdict:
        """A list may be short of others. A wrong member, or a missing speaker, makes it wrong."""
        speaker, everybody = self.talk.turns[label.turn].label_, set(self.talk.speakers)
        others = set(answer.who) - {speaker}
        if label.mark.is_everybody:
            return Verdict(bool(others) and set(answer.who) == everybody, bool(others), True)
        all_belong = all(any(self._is_same(one, true) for true in label.named) for one in others)
        agrees_on_speaker = (speaker in answer.who) == (speaker in label.named)
        is_due = bool(set(label.named) - {speaker})
        return Verdict(bool(others) and all_belong and agrees_on_speaker, bool(others), is_due)

    def _is_same(self, given: str, true: str) -> bool:
        """Somebody who does not speak is known by any word of their name, in any spelling."""
        if given in self.talk.speakers or true in self.talk.speakers:
            return given == true
        return not name_words(given).isdisjoint(name_words(true) | self.spellings.get(true, set()))
