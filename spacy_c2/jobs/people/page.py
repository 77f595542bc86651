"""The report as one page: the people, who talks to and about whom, and the passages."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator

from ...writers.templates import fill
from .directory import Directory, Person
from .passages import Passage

# Of each kind, for each person. It keeps the page, and memory, from growing with the archive.
_MOST_PASSAGES = 30


def page(directory: Directory, passages: Iterable[Passage], only: Person | None) -> Iterator[str]:
    """Everybody with their last passages, or one person with all of theirs."""
    kept: dict[tuple[Person, str], deque[Passage]] = defaultdict(
        lambda: deque(maxlen=None if only else _MOST_PASSAGES)
    )
    totals: Counter[tuple[Person, str]] = Counter()
    for passage in passages:
        kept[passage.person, passage.relation].append(passage)
        totals[passage.person, passage.relation] += 1
    speaks: dict[tuple[Person, str], Counter[Person]] = defaultdict(Counter)
    for person in directory.people:
        for relation, speakers in person.heard_from.items():
            for speaker, count in speakers.items():
                speaks[speaker, relation][person] = count
    people = [only] if only else directory.people
    return fill(
        "people.html",
        title=only.name if only else "People",
        people=people,
        things=[] if only else [thing.name for thing in directory.things],
        is_one=only is not None,
        anchors={person: f"p{number}" for number, person in enumerate(people)},
        names={person.id: person.name for person in directory.people if person.id != person.name},
        recording_count=directory.recording_count,
        passages=kept,
        totals=totals,
        speaks=speaks,
    )
