"""The ways in which an archive writes its people, before any are merged."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ...people.cast import Member, name_key
from ...people.lexicon import FEMALE, MALE, ROLES, pronoun_form
from ...people.names import Fit, Name, fit, parse_name, tidy_name
from ...people.sounds import full_forms, is_first_name, likeness
from ...readers.labels import split_label
from ...readers.scoped_labels import scoped
from ...turns import is_anonymous
from .recording import Recording

_DEVICES = frozenset("phone iphone ipad laptop tablet macbook android galaxy pixel mobile".split())
_MISHEARD, _RESPELT = 0.75, 0.9


@dataclass(eq=False)
class Spelling:
    """A label, a name that is said, or a member of the cast.

    member: The user's entry, which settles the ID and the name.
    is_local: It holds for one recording only, as SPEAKER_00 and "Host" do.
    labels: The labels that it stands for. A local one has its recording, as `a.vtt::Host`.
    calls: The other names that linking took for this person.
    heard_as: Other first names that stood for them while they spoke, and in how many recordings.
    """

    text: str
    member: Member | None = None
    is_local: bool = False
    labels: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)
    heard_as: Counter[str] = field(default_factory=Counter)
    speaks_in: set[str] = field(default_factory=set)

    @cached_property
    def plain(self) -> str:
        return split_label(self.text).name

    @cached_property
    def name(self) -> Name:
        return parse_name(self.plain)

    @cached_property
    def details(self) -> frozenset[str]:
        """The words of a company, role or handle. A device tells nobody apart."""
        words = (re.findall(r"\w+", detail.casefold()) for detail in split_label(self.text).details)
        return frozenset(word for some in words if _DEVICES.isdisjoint(some) for word in some)

    @cached_property
    def gender(self) -> int:
        stated = (self.member and self.member.pronouns) or split_label(self.text).pronouns or ""
        words = re.findall(r"\w+", stated)
        return MALE * ("he" in words) + FEMALE * ("she" in words) or self.name.gender


class Spellings:
    def __init__(self, cast: Sequence[Member]) -> None:
        self._members = {member.id: member for member in cast}
        self._found: dict[tuple[str, str], Spelling] = {}
        for member in cast:
            self._of_member(member)

    def __iter__(self) -> Iterator[Spelling]:
        return iter(self._found.values())

    def add(self, recording: Recording) -> None:
        own = self.by_id(recording)
        for line in recording.lines:
            for label, id in line.speakers.items():
                own[id].speaks_in.add(recording.source)
                own[id].labels.add(_lasting(label, recording.source, own[id]))
        heard = set()
        for who, _, turn, start, end in recording.references:
            said = tidy_name(recording.lines[turn].text[start:end])
            if _is_name_of(said, own[who]):
                own[who].calls.add(said)
            if recording.source in own[who].speaks_in and _is_first_name_of(said, own[who]):
                heard.add((own[who], parse_name(said).words[0]))
        for spelling, word in heard:
            spelling.heard_as[word] += 1

    def by_id(self, recording: Recording) -> dict[str, Spelling]:
        """The spelling of each ID in a recording."""
        speakers = (id for line in recording.lines for id in line.speakers.values())
        ids = dict.fromkeys([*speakers, *(reference.who for reference in recording.references)])
        members = {member.id: member for member in recording.cast}
        guesses = {id: g.member for g in recording.guesses for id in (g.label, g.member.id)}
        found = {}
        for id in ids:
            named = guesses.get(id)
            own_id = named.id if named else id
            member = members.get(own_id)
            if member and (own_id in self._members or own_id != member.name):
                found[id] = self._of_member(self._members.get(own_id, member))
            else:
                # "Kit 1" is a namesake whom naming has numbered, within this recording.
                is_local = is_nameless(own_id) or bool(named and named.id != named.name)
                text = scoped(recording.source, own_id) if is_local else " ".join(own_id.split())
                found[id] = self._found.setdefault(("text", text), Spelling(text, None, is_local))
        return found

    def _of_member(self, member: Member) -> Spelling:
        return self._found.setdefault(("id", member.id), Spelling(member.name, member))


def is_nameless(label: str) -> bool:
    """Whether a label has no name in it, as "Speaker 2", "Guest 1" and "iPhone" have not."""
    name = split_label(label).name
    words = [word for word in parse_name(name).words if not word.isdigit() and word != "the"]
    return is_anonymous(name) or (bool(words) and ROLES.union(_DEVICES).issuperset(words))


def _lasting(label: str, source: str, spelling: Spelling) -> str:
    """A label that only this recording's cast gives to somebody is theirs only here."""
    said, names = parse_name(split_label(label).name), [spelling.text]
    names += spelling.member.names if spelling.member else ()
    is_theirs = name_key(label) in map(name_key, names) or (
        len(said.words) > 1 and fit(said, spelling.name) >= Fit.LONGER
    )
    label = " ".join(label.split())
    return label if is_theirs and not is_nameless(label) else scoped(source, label)


def _is_first_name_of(said: str, spelling: Spelling) -> bool:
    """Whether a word respells or shortens it, as "Terrence" and "Ter" do Terence."""
    words, theirs = parse_name(said).words, spelling.name.words
    if len(words) != 1 or not theirs or spelling.is_local or pronoun_form(said):
        return False
    return theirs[0].startswith(words[0]) or likeness(words[0], theirs[0]) >= _RESPELT


def _is_name_of(said: str, spelling: Spelling) -> bool:
    name, theirs = parse_name(said), spelling.name
    if not said[:1].isupper() or pronoun_form(said) or not name.words or not theirs.words:
        return False
    first, own = name.words[0], theirs.words[0]
    if is_first_name(first) and first not in theirs.words and own not in full_forms(first):
        return False  # "Nicole" may have meant Nico once, but it will not always
    if first != own and own in name.words:
        return False  # "Ana Nico" is two names that ran together
    is_heard = likeness("".join(name.words), "".join(theirs.words[: len(name.words)])) >= _MISHEARD
    return not spelling.is_local and (is_heard or fit(name, theirs) > Fit.SURNAME)
