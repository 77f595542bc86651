"""Everybody in an archive: one ID and one name each, and their counts."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count

from ...errors import C2Error, C2Warning
from ...people.cast import Member, name_key
from ...people.lexicon import GENDER_OF_FORM
from ...people.names import parse_name
from ...people.sounds import likeness, sound_of
from ...readers.labels import split_label
from ...readers.scoped_labels import is_scoped
from ...writers.english import form_of
from .kinship import Kinship, kinship
from .merging import Cluster, merge
from .recording import ABOUT, TO, Recording
from .spellings import Spelling, Spellings
from .things import NameUses

_SURELY_A_PERSON = 2  # mentions by "he" or "she"


@dataclass(eq=False)
class Person:
    """aliases: Their other labels and spellings. None of these is anybody else's.
    doubts: Those whom they may also be, with the reason why they were kept apart.
    heard_from: For "to" and "about", how often each speaker mentions them so.
    """

    id: str
    name: str
    aliases: list[str] = field(default_factory=list)
    pronouns: str = ""
    is_speaker: bool = False
    is_in_cast: bool = False
    doubts: dict["Person", str] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)
    words: int = 0
    addressed: int = 0
    talked_about: int = 0
    heard_from: dict[str, Counter["Person"]] = field(
        default_factory=lambda: {TO: Counter(), ABOUT: Counter()}
    )

    @property
    def doubts_by_reason(self) -> dict[str, list["Person"]]:
        reasons = defaultdict(list)
        for other, why in self.doubts.items():
            reasons[why].append(other)
        return reasons

    @property
    def doubts_in_words(self) -> str:
        reasons = self.doubts_by_reason.items()
        return "; ".join(f"{' or '.join(p.name for p in who)} ({why})" for why, who in reasons)


class Directory:
    """`recordings` is read twice, and none of it is kept.

    people: Those who speak or are mentioned.
    everybody: Those, and the rest of the cast.
    things: What linking took for a person now and then, such as a product. Only `find` gives these.
    """

    def __init__(self, recordings: Iterable[Recording], cast: Sequence[Member] = ()) -> None:
        self._spellings = Spellings(cast)
        for recording in recordings:
            self._spellings.add(recording)
        people = _people_of(merge(self._spellings))
        self._owners = {s: person for cluster, person in people.items() for s in cluster.spellings}
        self.recording_count = 0
        self._gendered: Counter[Person] = Counter()
        only_said = {person for cluster, person in people.items() if not cluster.is_known}
        uses = NameUses(person.name for person in only_said)
        for recording in recordings:
            self._count(recording)
            uses.add(recording)
        things = {
            p for p in only_said if uses.is_thing(p.name) and self._gendered[p] < _SURELY_A_PERSON
        }
        ranked = sorted(people.values(), key=_most_frequent_first)
        self.things = [person for person in ranked if person in things]
        self.everybody = [person for person in ranked if person not in things]
        self.people = [person for person in self.everybody if person.sources]

    def by_id(self, recording: Recording) -> dict[str, Person]:
        """The person behind each ID that linking gave in a recording."""
        return {id: self._owners[s] for id, s in self._spellings.by_id(recording).items()}

    def find(self, name: str) -> Person:
        """The one person with this ID, name or alias, or else with a name that it is a form of."""
        key, said = name_key(name), parse_name(split_label(name).name)
        named = [*self.people, *self.things]
        found = (
            [p for p in named if key == name_key(p.id)]
            or [p for p in named if key in map(name_key, (p.name, *p.aliases))]
            or [p for p in self.people if any(name_key(a).endswith(f"::{key}") for a in _all(p))]
        )
        kin = {p: kinship(said, parse_name(split_label(p.name).name)) for p in self.people}
        found = found or [p for p in kin if kin[p] in (Kinship.SAME, Kinship.FORM)]
        if len(found) > 1:
            raise C2Error(f"{name!r} could be {_either(found)}. Give --person one of those.")
        if not found:
            alike = _either([p for p in kin if kin[p]])
            remedy = f"Try {alike}." if alike else "Leave out --person to see who is."
            raise C2Error(f"Nobody called {name!r} is in these recordings. {remedy}")
        if others := _either(found[0].doubts):
            message = f"{found[0].id!r} may be {others}, whose passages are left out."
            warnings.warn(message, C2Warning, stacklevel=1)
        return found[0]

    def _count(self, recording: Recording) -> None:
        self.recording_count += 1
        people = self.by_id(recording)
        for person in set(people.values()):
            person.sources.append(recording.source)
        speakers = [{people[id] for id in line.speakers.values()} for line in recording.lines]
        for line, own in zip(recording.lines, speakers, strict=True):
            for speaker in own:
                speaker.words += line.words
        for who, relation, turn, start, end in recording.references:
            if (person := people[who]) not in speakers[turn]:
                person.addressed += relation == TO
                person.talked_about += relation == ABOUT
                person.heard_from[relation].update(speakers[turn])
                form = form_of(recording.lines[turn].text[start:end])
                self._gendered[person] += form in GENDER_OF_FORM


def _all(person: Person) -> tuple[str, ...]:
    return person.name, *person.aliases


def _either(people: Iterable[Person], most: int = 6) -> str:
    ids = [repr(person.id) for person in people]
    return " or ".join(ids[:most] + [f"{len(ids) - most} more"] * (len(ids) > most))


def _most_frequent_first(person: Person) -> tuple[int, int, int, str]:
    return -len(person.sources), -person.words, -person.addressed - person.talked_about, person.id


def _people_of(clusters: list[Cluster]) -> dict[Cluster, Person]:
    people = {cluster: _person(cluster) for cluster in clusters}
    _make_ids_distinct(people)
    written = {cluster: _written(cluster) for cluster in clusters}
    owners: dict[str, Person] = {}
    # The user's names come first, and a label comes before a name that is only said.
    for person in people.values():
        for text in (person.id, person.name, *person.aliases):
            owners.setdefault(name_key(text), person)
    for cluster, person in people.items():
        for text in written[cluster]:
            owners.setdefault(name_key(text), person)
    calls = _unrivalled_calls(clusters)
    for cluster, person in people.items():
        texts = {name_key(person.name): person.name}
        for text in (*person.aliases, *written[cluster], *calls[cluster]):
            if owners.setdefault(name_key(text), person) is person:
                texts.setdefault(text, text)
        person.aliases = [text for text in dict.fromkeys(texts.values()) if text != person.name]
        person.doubts = {people[other]: why for other, why in cluster.doubts.items()}
    return people


def _person(cluster: Cluster) -> Person:
    is_speaker = cluster.speaks
    if member := cluster.spellings[0].member:
        return Person(member.id, member.name, [*member.aliases], member.pronouns, is_speaker, True)
    labelled = {spelling.name for spelling in cluster.spellings if spelling.speaks_in}
    best = min(cluster.spellings, key=lambda s: (s.name not in labelled, *_plainness(s)))
    # A first name that others share is told apart by the rest of its label.
    is_shared = len(best.name.words) == 1 and best.details and cluster.doubts
    name = best.text if is_shared or best.is_local else best.plain
    stated = (split_label(s.text).pronouns for s in cluster.spellings)
    return Person(name, name, [], next(filter(None, stated), ""), is_speaker)


def _plainness(spelling: Spelling) -> tuple[object, ...]:
    """No count is in it, so that a person's ID outlasts the recordings that are added."""
    name = spelling.plain
    full_words = sum(len(word.strip(".")) > 1 for word in name.split())
    is_cased = name != name.lower() and name != name.upper()
    title, letters = spelling.name.title, len(name)
    return (
        -min(full_words, 2),
        not is_cased,
        bool(title),
        full_words,
        -letters,
        name.isascii(),
        name,
    )


def _make_ids_distinct(people: dict[Cluster, Person]) -> None:
    """Namesakes go by their whole labels."""
    uses = Counter(name_key(person.name) for person in people.values())
    taken = {name_key(t) for p in people.values() if p.is_in_cast for t in (p.id, *_all(p))}
    for cluster, person in people.items():
        if person.is_in_cast:
            continue
        name = person.name
        if uses[name_key(name)] > 1 or name_key(name) in taken:
            name = min(cluster.spellings, key=lambda s: (not s.details, s.text)).text
        numbered = (f"{name} ({number})" if number > 1 else name for number in count(1))
        person.id = person.name = next(text for text in numbered if name_key(text) not in taken)
        taken.add(name_key(person.id))


def _written(cluster: Cluster) -> list[str]:
    texts = {text for s in cluster.spellings for text in (s.text, *s.labels)}
    return sorted(texts, key=lambda text: (is_scoped(text), text))


def _unrivalled_calls(clusters: list[Cluster]) -> dict[Cluster, list[str]]:
    """The names that each is called by, less those that are, fit or sound like another's."""
    users, by_sound = defaultdict(set), defaultdict(set)
    calls = {c: sorted({call for s in c.spellings for call in s.calls}) for c in clusters}
    for cluster in clusters:
        names = [*cluster.names, *map(parse_name, calls[cluster])]
        for word in {word for name in names for word in name.words}:
            users[word].add(cluster)
        for word in cluster.name.words[:1] if cluster.is_known else ():
            by_sound[sound_of(word)].add(word)

    def is_theirs(word: str, cluster: Cluster) -> bool:
        own = max(likeness(word, part) for name in cluster.names for part in name.words)
        is_nearer = any(likeness(word, other) > own for other in by_sound[sound_of(word)])
        return len(users[word]) == 1 and not is_nearer

    return {
        cluster: [
            call for call in own if any(is_theirs(word, cluster) for word in parse_name(call).words)
        ]
        for cluster, own in calls.items()
    }
