"""Everybody whom a conversation can be about: its cast, its speakers, and the names in it."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ..errors import C2Error, C2Warning
from ..turns import is_anonymous, is_placeholder
from .cast import Member, name_key
from .lexicon import FEMALE, MALE, OFFICES, ROLES, Form, pronoun_form
from .names import Fit, Name, fit, heard_as, parse_name, tidy_name

MAX_SPEAKERS = 10_000
_MOST_FITS = 6
_CROWD = 100
# How alike two names must sound, for somebody who is known and for somebody only talked about.
_MISHEARD, _MISHEARD_STRANGER = 0.75, 0.82
_DESCRIPTION = re.compile(r"(?:the|an?|my|our) (?:\S+ )*([a-z]+)")


class Parts(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def pronouns(self) -> str | None: ...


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

    def __init__(
        self,
        cast: Sequence[Member],
        labels: Iterable[str],
        split: Callable[[str], Parts] | None = None,
    ) -> None:
        """`split` takes the company, role and other trimmings off a label."""
        self._split = split
        self._by_label_word: dict[str, list[int]] = defaultdict(list)
        self.characters: list[Character] = []
        self._index: dict[str, set[int]] = defaultdict(set)
        self._by_name: dict[Name, list[int]] = {}
        self._by_label: dict[str, int] = {}
        for member in cast:
            self._add(member.id, member.names, _pronoun_sets(member.pronouns))
        described = (_DESCRIPTION.fullmatch(a[:1].lower() + a[1:]) for m in cast for a in m.aliases)
        heads = [(match[1], match[0]) for match in described if match]
        uses = Counter(head for head, _ in set(heads))
        self._descriptions = {head: alias for head, alias in heads if uses[head] == 1}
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

    def alias_ending_in(self, noun: str) -> str | None:
        """The one description in the cast, such as "the landlord", with that last word."""
        return self._descriptions.get(noun)

    def described_as(self, word: str) -> list[int]:
        """The speakers with that word in their label, as "Minister", or another for the office."""
        words = (word.casefold(), *OFFICES.get(word.casefold(), ()))
        return [who for word in words for who in self._by_label_word.get(word, ())]

    def sound_alikes(self, said: Name) -> dict[int, float]:
        """How like a name those of the known people sound, and those of others that may."""
        sharers = self._index.get(said.sound_key, set())
        known = range(self.known_size if self.known_size <= _CROWD else 0)
        return {
            who: max((heard_as(said, name) for name in self.characters[who].names), default=0)
            for who in {*known, *(sharers if len(sharers) <= _CROWD else ())}
        }

    def with_misheard(self, fits: dict[int, Fit], likeness: dict[int, float]) -> dict[int, Fit]:
        """A name's fits, and the two that it is likeliest a mishearing of, unless it is known."""
        if any(who < self.known_size and fit >= Fit.PART for who, fit in fits.items()):
            return fits
        alike = [
            who
            for who in sorted(likeness.keys() - fits.keys(), key=lambda who: (-likeness[who], who))
            if likeness[who] >= (_MISHEARD if who < self.known_size else _MISHEARD_STRANGER)
        ]
        return dict(sorted((fits | dict.fromkeys(alike[:2], Fit.LIKE)).items()))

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
            for key in (*name.index_keys, name.sound_key):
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
        for key, uses in Counter(name_key(member.name) for member in cast).items():
            if uses > 1:  # a label that namesakes share is neither's
                del members[key]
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
            name, pronouns = self._parts(label)
            self._by_label[key] = self._add(label, [name], _pronoun_sets(pronouns))
        for key, who in self._by_label.items():
            for word in set(re.findall(r"[^\W\d_]{2,}", "" if is_anonymous(key) else key)):
                self._by_label_word[word].append(who)

    def _parts(self, label: str) -> tuple[str, str]:
        if self._split is None or is_anonymous(label):
            return label, ""
        parts = self._split(label)
        return parts.name, parts.pronouns or ""

    def _members_called(self, label: str, claimed: set[int]) -> list[int]:
        """The members who have no label yet, and whose name a label shortens or spells out."""
        if not self.cast_size or is_anonymous(label):
            return []
        said = parse_name(self._parts(label)[0])
        first_name = Name(said.words[:1], "")
        return [
            index
            for index in sorted(self._near(said) - claimed)
            if index < self.cast_size
            and any(
                fit(said, n) >= Fit.PART or n == first_name for n in self.characters[index].names
            )
        ]


def _pronoun_sets(stated: str) -> frozenset[str]:
    """Any form of a pronoun stands for its set: "her" is "she"."""
    sets = {Form.HE: "he", Form.SHE: "she"}
    words = re.findall(r"\w+", stated)
    return frozenset(sets.get(pronoun_form(word) or Form.NOUN, word) for word in words)


def _warn_if_only_an_id(member: Member, label: str) -> None:
    if label not in member.names:
        _warn(
            f"The speaker {label!r} is taken for {member.name!r}, who has that id in the cast. "
            "Change the id if that is chance, or make it an alias too."
        )


def _warn(message: str) -> None:
    warnings.warn(message, C2Warning, stacklevel=3)
