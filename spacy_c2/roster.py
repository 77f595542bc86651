"""Everybody whom a conversation can be about: its cast, its speakers, and the names in it."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .cast import Member, name_key
from .errors import C2Error, C2Warning
from .lexicon import FEMALE, MALE, ROLES
from .names import Fit, Name, fit, parse_name, tidy_name
from .turns import is_anonymous, is_placeholder

MAX_SPEAKERS = 10_000


@dataclass(frozen=True)
class Character:
    id: str
    names: tuple[Name, ...]
    pronouns: frozenset[str] = frozenset()

    @property
    def has_proper_name(self) -> bool:
        """False for SPEAKER_00 or "Host", whom others may call by any name."""
        return any(name.words and not ROLES.intersection(name.words) for name in self.names)

    @property
    def gender(self) -> int:
        """What the pronouns or a title say, or 0."""
        stated = MALE * ("he" in self.pronouns) + FEMALE * ("she" in self.pronouns)
        return stated or next((name.gender for name in self.names if name.gender), 0)


class Roster:
    """The characters in order of rank: the cast, other speakers, and names from the text."""

    def __init__(self, cast: Sequence[Member], labels: Iterable[str]) -> None:
        self.characters: list[Character] = []
        self._index: dict[str, set[int]] = defaultdict(set)
        self._by_label: dict[str, int] = {}
        for member in cast:
            pronouns = frozenset(member.pronouns.replace("/", " ").replace(",", " ").split())
            self._add(member.id, member.names, pronouns)
        self.cast_size = len(cast)
        self._add_speakers(cast, labels)
        self.known_size = len(self.characters)

    def speaker(self, label: str) -> int | None:
        """The character behind a label, or None behind a placeholder."""
        return self._by_label.get(name_key(label))

    def add_names(self, names: Sequence[str]) -> None:
        """Make a character of each name that is nobody's yet. Fuller names come first."""
        counts = Counter(tidy_name(name) for name in names)
        taken = {character.id for character in self.characters}

        def rank(text: str) -> tuple[int, bool, int]:
            name = parse_name(text)
            return -len(name.words), not name.title, -counts[text]

        for text in sorted(counts, key=rank):
            is_new = max(self.fits(parse_name(text)).values(), default=Fit.NONE) < Fit.PART
            if is_new and text not in taken and parse_name(text).words and not is_anonymous(text):
                self._add(text, [text])

    def fits(self, said: Name) -> dict[int, Fit]:
        """The characters that a name could belong to. An exact fit excludes the others."""
        near = sorted({index for key in said.index_keys for index in self._index.get(key, ())})
        found = {i: max(fit(said, name) for name in self.characters[i].names) for i in near}
        exact = {i: f for i, f in found.items() if f == Fit.SAME and i < self.known_size}
        return exact or {index: found[index] for index in near if found[index]}

    def _add(self, id: str, names: Iterable[str], pronouns: frozenset[str] = frozenset()) -> int:
        parsed = tuple(parse_name(name) for name in names if not is_anonymous(name))
        self.characters.append(Character(id, parsed, pronouns))
        for name in parsed:
            for key in name.index_keys:
                self._index[key].add(len(self.characters) - 1)
        return len(self.characters) - 1

    def _add_speakers(self, cast: Sequence[Member], labels: Iterable[str]) -> None:
        spellings: dict[str, str] = {}
        for label in labels:
            if not is_placeholder(label):
                spellings.setdefault(name_key(label), label.strip())
        if len(spellings) > MAX_SPEAKERS:
            raise C2Error(
                f"The text has {len(spellings):,} speakers and the limit is {MAX_SPEAKERS:,}. "
                "Split it into separate conversations."
            )
        members = {name_key(member.id): index for index, member in enumerate(cast)}
        members |= {name_key(n): index for index, member in enumerate(cast) for n in member.names}
        self._by_label = {key: members[key] for key in spellings if key in members}
        claimed = set(self._by_label.values())
        for key, label in spellings.items():
            if key not in self._by_label:
                member = self._member_called(label, claimed)
                self._by_label[key] = self._add(label, [label]) if member is None else member

    def _member_called(self, label: str, claimed: set[int]) -> int | None:
        """The one member of whose name a label is part, unless they have a label already."""
        if not self.cast_size or is_anonymous(label):
            return None
        said = parse_name(label)
        near = {index for key in said.index_keys for index in self._index.get(key, ())}
        members = [
            index
            for index in sorted(near - claimed)
            if index < self.cast_size
            and any(fit(said, name) >= Fit.PART for name in self.characters[index].names)
        ]
        if len(members) > 1:
            first, second = (self.characters[index].id for index in members[:2])
            warnings.warn(
                f"The speaker {label!r} could be {first!r} or {second!r} of the cast, and is "
                "taken for neither. Make the label an alias of one of them.",
                C2Warning,
                stacklevel=2,
            )
        return members[0] if len(members) == 1 else None
