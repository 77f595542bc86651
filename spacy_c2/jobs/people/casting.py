"""An archive's people as one cast file, which gives each the same ID in every recording."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...errors import C2Error
from ...people.cast import MAX_CAST, Member, name_key
from ...people.names import parse_name
from ...readers.cast_entries import cast_entry
from ...readers.scoped_labels import is_scoped, scoped
from ...writers.english import form_of
from ..casting import comment, quote, yaml_entry
from .archive import Archive
from .directory import Directory, Person
from .recording import Recording

_CONTEXT, _OPENING = 7, 14  # words
_UNSURE = "{} (unsure)"


def draft_shared_cast(archive: Archive) -> str:
    """YAML that `--cast` reads. Comments give the counts, the doubts and a line for each person."""
    archive.name_speakers()
    directory = Directory(archive, archive.cast)
    people = [person for person in directory.everybody if _is_worth_listing(person)]
    if not 0 < len(people) <= MAX_CAST:
        raise C2Error(
            f"There are {len(people):,} people to list, and a cast has 1 to {MAX_CAST:,}. "
            + ("Give fewer at a time." if people else "Export them with speaker labels.")
        )
    quotes = _quotes(directory, archive)
    header = (
        f"The people of {directory.recording_count:,} recordings. Correct it for --cast.",
        "To merge two people, move one's name (or id) and aliases to the other's aliases.",
        "An alias such as call.vtt::SPEAKER_00 holds in that recording only.",
    )
    blocks = (
        yaml_entry(cast_entry(_member(person)))
        + "".join(f"  {comment(note)}" for note in _notes(person, quotes[person]))
        for person in people
    )
    return "\n".join(["".join(map(comment, header)), *blocks])


def _is_worth_listing(person: Person) -> bool:
    """A name that is only said is listed if it comes up again, and is plainly one person's."""
    if person.is_speaker or person.is_in_cast:
        return True
    return not person.doubts and len(person.sources) > 1


def _member(person: Person) -> Member:
    name, aliases = person.name, person.aliases
    if person.is_in_cast:
        return Member(name, person.id, tuple(aliases), person.pronouns)
    words = set(parse_name(name).words)
    if len(words) == 1 and any(
        words < set(parse_name(other.name).words) for other in person.doubts
    ):
        # As a name, a bare "Luis" would take every "Luis" that is said. As an ID, only the label.
        aliases = [alias for alias in aliases if name_key(alias) != name_key(name)]
        name = _UNSURE.format(name)
    # The label stays when the user writes a name in its place.
    return Member(name, person.id, (*[name] * is_scoped(name), *aliases), person.pronouns)


def _notes(person: Person, quotes: list[str]) -> Iterator[str]:
    counts = f"addressed {person.addressed:,}, talked about {person.talked_about:,}"
    yield f"Recordings {len(person.sources):,}, words {person.words:,}, {counts}."
    yield from quotes
    if person.doubts:
        yield f"Perhaps the same as {person.doubts_in_words}."


def _quotes(directory: Directory, recordings: Iterable[Recording]) -> dict[Person, list[str]]:
    """The line behind each guessed label. Else one that names the person, or that they say."""
    guessed: dict[Person, list[str]] = defaultdict(list)
    named: dict[Person, list[str]] = {}
    spoken: dict[Person, list[str]] = {}
    lengths: Counter[Person] = Counter()
    for recording in recordings:
        people, source = directory.by_id(recording), recording.source
        for guess in recording.guesses:
            note = f"{scoped(source, guess.label)} is a guess ({min(guess.score, 0.99):.2f})."
            person = people.get(guess.label) or people[guess.member.id]  # if linking named them
            guessed[person].append(f"{note} {guess.quote}".strip())
        for who, _, turn, start, end in recording.references:
            line = recording.lines[turn]
            if people[who] not in named and not form_of(line.text[start:end]):
                turn_text = replace(line.turn, text=line.text)
                named[people[who]] = [f"{source} {quote(turn_text, start, end, _CONTEXT)}"]
        for line in recording.lines:
            for person in map(people.__getitem__, line.speakers.values()):
                if lengths[person] < min(line.words, _OPENING):
                    lengths[person] = line.words
                    spoken[person] = [f"{source} {quote(line.turn, 0, 0, _OPENING)}"]
    return defaultdict(list, spoken | named | guessed)
