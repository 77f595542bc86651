"""A Doc's people, turns and answers as plain data, which the page and the markup both show."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.tokens import Doc, Span

from ..annotations import (
    GENERIC,
    GROUP,
    PERSON,
    TURNS,
    UNKNOWN,
    get_cast,
    speaker_of,
    time_of,
    turn_labels,
)
from ..people.cast import parse_cast
from ..people.lexicon import PRONOUNS, Form
from ..turns import is_anonymous
from .answers import Answer, answers
from .descriptions import describe, describe_clusters, owners_in
from .english import FILLERS, form_of
from .escaping import printable
from .names import tidy_names

NONE = "NONE"  # the kind of words that are no mention, such as "they" for things
PRONOUN = re.compile(rf"\b(?:{'|'.join(PRONOUNS)})\b(?!\.\w)", re.IGNORECASE)
_WORD = re.compile(r"\b[^\W\d_]{2,}(?:-[^\W\d_]+)?\b")
_NO_NAMES = STOP_WORDS | FILLERS | set("hi hey hello thank thanks okay yeah oh sorry let".split())


@dataclass
class Person:
    name: str  # to show
    full_name: str | None  # as the cast, the label or the text has it; None for the unnamed
    id: str | None = None  # where the cast gives one that is not the name
    aliases: tuple[str, ...] = ()
    pronouns: str = ""
    labels: list[str] = field(default_factory=list)
    in_cast: bool = False
    is_anonymous: bool = False


@dataclass
class Reference:
    """`start` and `end` count characters of the turn, and `people` indexes the transcript's."""

    start: int
    end: int
    words: str
    kind: str
    form: str
    people: list[int] = field(default_factory=list)
    scores: list[float | None] = field(default_factory=list)
    cluster: int | None = None
    is_everybody: bool = False


@dataclass
class Line:
    """A turn. A speaker is a person's index, or a label that is nobody's, such as "All"."""

    speakers: list[int | str]
    time: float | None
    text: str
    references: list[Reference]


class Transcript:
    def __init__(self, doc: Doc) -> None:
        found, self._names = list(answers(doc)), tidy_names(doc)
        self._descriptions = describe_clusters(found, self._names)
        self._owners = owners_in(found, self._names)
        self.people: list[Person] = []
        self._indices: dict[object, int] = {}
        self._add_cast(doc)
        turns = list(doc.spans.get(TURNS, ()))
        self._by_label = {t.label_: self._named(id) for t in turns if (id := _speaker_id(t))}
        for label, index in self._by_label.items():
            self.people[index].labels.append(label)
        by_turn = defaultdict(list)
        for answer in found:
            by_turn[answer.mention.turn].append(answer)
        spoken = [(turn, by_turn[n]) for n, turn in enumerate(turns)] or [(doc[:], by_turn[None])]
        self.lines = [self._line(turn, its_own) for turn, its_own in spoken if len(turn)]
        self._number_namesakes()

    def _add_cast(self, doc: Doc) -> None:
        for member in parse_cast(get_cast(doc)):
            name = self._names.get(member.id) or printable(member.name)
            id = None if member.id == member.name else member.id
            person = Person(name, member.name, id, member.aliases, member.pronouns, in_cast=True)
            self._add(member.id, person)

    def _add(self, key: object, person: Person) -> int:
        if key not in self._indices:
            self._indices[key] = len(self.people)
            self.people.append(person)
        return self._indices[key]

    def _named(self, id: str) -> int:
        return self._add(id, Person(self._names[id], id, is_anonymous=is_anonymous(id)))

    def _unnamed(self, answer: Answer) -> int:
        cluster = answer.mention.cluster
        if cluster is None:
            return self._add(
                answer.mention, Person(describe(answer, self._owners) or "unnamed", None)
            )
        name = self._descriptions.get(cluster, f"unnamed #{cluster}")
        return self._add(cluster, Person(name, None))

    def _number_namesakes(self) -> None:
        """Two people who are both "the vet"."""
        uses: Counter[str] = Counter()
        for person in self.people:
            uses[person.name] += 1
            if person.full_name is None and uses[person.name] > 1:
                person.name += f" ({uses[person.name]})"

    def _line(self, turn: Span, found: list[Answer]) -> Line:
        # A joint turn has no speaker ID, so its labels are looked up in the other turns.
        labels = [turn.label_] if turn.label_ in self._by_label else turn_labels(turn)
        text, references = turn.text, [self._reference(answer) for answer in found]
        references += _passed_over(text, references)
        references.sort(key=lambda reference: (reference.start, -reference.end))
        speakers = [self._by_label.get(label, label) for label in labels]
        return Line(list(speakers), time_of(turn), text, references)

    def _reference(self, answer: Answer) -> Reference:
        mention, span, turn = answer
        kind = mention.kind if mention.kind in (GROUP, GENERIC, UNKNOWN) else PERSON
        people = [self._named(id) for id in mention.characters]
        if kind == PERSON and not people:
            people = [self._unnamed(answer)]
        start, end = span.start_char - turn.start_char, span.end_char - turn.start_char
        return Reference(
            start,
            min(end, turn.end_char - turn.start_char),
            span.text,
            kind,
            _form(span.text),
            people,
            [score for _, score in mention.members] or [mention.score],
            mention.cluster,
            mention.is_everybody,
        )


def _passed_over(text: str, found: list[Reference]) -> list[Reference]:
    """The pronouns and capitalised words that are no mention, which a user may make one."""
    taken = {offset for reference in found for offset in range(reference.start, reference.end)}
    places = [match.span() for match in PRONOUN.finditer(text) if match.start() not in taken]
    taken.update(offset for place in places for offset in range(*place))
    names: list[tuple[int, int]] = []
    for word in _WORD.finditer(text):
        start, end = word.span()
        is_name = word[0].istitle() and word[0].lower() not in _NO_NAMES
        if is_name and taken.isdisjoint(range(start, end)):
            continues = names and text[names[-1][1] : start] == " "
            names.append((names.pop()[0] if continues else start, end))
    return [Reference(a, b, text[a:b], NONE, _form(text[a:b])) for a, b in places + names]


def _speaker_id(turn: Span) -> str | None:
    return speaker_of(turn) if len(turn) else None


def _form(words: str) -> str:
    return (form_of(words) or Form.NOUN).name
