"""Everybody whom a conversation can be about: its cast, its speakers, and the names in it."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..errors import C2Error, C2Warning
from ..turns import is_anonymous, is_placeholder
from .cast import Member, name_key
from .lexicon import FEMALE, MALE, ROLES
from .names import Fit, Name, fit, parse_name, tidy_name

MAX_SPEAKERS = 10_000
_MOST_FITS = 6
_CROWD = 100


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
        self._by_name: dict[Name, list[int]] = {}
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
        if said in self._by_name and self._by_name[said][0] < self.known_size:
            return {i: Fit.SAME for i in self._by_name[said][:_MOST_FITS] if i < self.known_size}
        names = {index: self.characters[index].names for index in self._near(said)}
        found = {index: max(fit(said, name) for name in names[index]) for index in names}
        best = sorted((i for i in found if found[i]), key=lambda i: (-found[i], i))[:_MOST_FITS]
        return {index: found[index] for index in sorted(best)}

    def _near(self, said: Name) -> set[int]:
        """Those worth comparing with a name. A key that a crowd shares tells nothing."""
        sharers = (self._index.get(key, ()) for key in said.index_keys)
        crowdless = {index for group in sharers if len(group) <= _CROWD for index in group}
        return crowdless.union(self._by_name.get(said, ()))

    def _add(self, id: str, names: Iterable[str], pronouns: frozenset[str] = frozenset()) -> int:
        parsed = tuple(parse_name(name) for name in names if not is_anonymous(name))
        self.characters.append(Character(id, parsed, pronouns))
        for name in dict.fromkeys(parsed):
            self._by_name.setdefault(name, []).append(len(self.characters) - 1)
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
        members = {name_key(n): index for index, member in enumerate(cast) for n in member.names}
        for index, member in enumerate(cast):
            key = name_key(member.id)
            if members.setdefault(key, index) == index and key.isdigit() and key in spellings:
                _warn_if_only_an_id(member, key)
        self._by_label = {key: members[key] for key in spellings if key in members}
        claimed = set(self._by_label.values())
        rest = {key: label for key, label in spellings.items() if key not in members}
        options = {key: self._members_called(label, claimed) for key, label in rest.items()}
        claims = Counter(index for indices in options.values() for index in indices)
        for key, label in rest.items():
            if len(options[key]) == 1 and claims[options[key][0]] == 1:
                self._by_label[key] = options[key][0]
                continue
            if options[key]:
                ids = " or ".join(repr(cast[index].id) for index in options[key][:3])
                _warn(
                    f"The speaker {label!r} could be {ids} of the cast, but that is not certain, "
                    "so the label is kept. Make it an alias of the right member."
                )
            self._by_label[key] = self._add(label, [label])

    def _members_called(self, label: str, claimed: set[int]) -> list[int]:
        """The members who have no label yet, and whose name a label shortens or spells out."""
        if not self.cast_size or is_anonymous(label):
            return []
        said = parse_name(label)
        first_name = Name(said.words[:1], "")
        return [
            index
            for index in sorted(self._near(said) - claimed)
            if index < self.cast_size
            and any(
                fit(said, n) >= Fit.PART or n == first_name for n in self.characters[index].names
            )
        ]


def _warn_if_only_an_id(member: Member, label: str) -> None:
    if label not in member.names:
        _warn(
            f"The speaker {label!r} is taken for {member.name!r}, who has that id in the cast. "
            "Change the id if that is chance, or make it an alias too."
        )


def _warn(message: str) -> None:
    warnings.warn(message, C2Warning, stacklevel=3)
