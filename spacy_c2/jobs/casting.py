"""Drafts a recording's cast file, with the lines that show each name as comments."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import yaml

from ..errors import C2Error
from ..models.naming.candidates import Candidate
from ..models.naming.matching import name_words
from ..models.naming.speakers import Speaker, identify_speakers, is_bare_label
from ..models.naming.words import word_places
from ..people.cast import Member, parse_cast
from ..readers.cast_entries import cast_entry
from ..turns import JOINT, Turn
from ..writers.files import write_whole

_MOST_LINES = 3
_CONTEXT = 7  # words, on each side of a name
_OPENING = 14  # words


def draft_cast(source: str, turns: Sequence[Turn], cast: Sequence[object] = ()) -> str:
    """YAML that `--cast` reads. It has every speaker, and everybody of `cast`."""
    members = parse_cast(cast)
    speakers = identify_speakers(turns, members)
    if not speakers:
        raise C2Error(f"{source}: No line has a speaker. Export it with speaker labels.")
    speaking = {speaker.member.id for speaker in speakers if speaker.member}
    silent = [m for m in members if m.id not in speaking and not is_bare_label(m)]
    blocks = [
        comment(f"The speakers of {source}. Correct the names, and give this file to --cast."),
        *(_block(speaker, turns) for speaker in _with_spellings(speakers, silent)),
        *(yaml_entry(cast_entry(member)) for member in silent),
    ]
    return "\n".join(blocks)


def save_cast(text: str, path: Path) -> None:
    """A cast file holds a person's corrections, so a different one is never replaced."""
    content = text.encode()
    if os.path.isfile(path) and path.read_bytes() not in (b"", content):
        raise C2Error(f"{path} exists, and may hold corrections. Delete it, or name another file.")
    write_whole(path, [content])


def _with_spellings(speakers: list[Speaker], others: list[Member]) -> Iterator[Speaker]:
    """The other ways that a name is written become aliases, where only one person has them."""
    members = [*others, *(s.member or Member(s.label, s.label) for s in speakers)]
    taken = {word for member in members for name in member.names for word in name_words(name)}
    said = [{g.keys[0]: g.text.split()[0] for g in s.grounds} for s in speakers]
    owners = Counter(key for spellings in said for key in spellings)
    for speaker, spellings in zip(speakers, said, strict=True):
        own = [text for key, text in spellings.items() if owners[key] == 1 and key not in taken]
        if member := speaker.member:
            speaker = replace(speaker, member=replace(member, aliases=(*member.aliases, *own)))
        yield speaker


def _block(speaker: Speaker, turns: Sequence[Turn]) -> str:
    entry = cast_entry(speaker.member or Member(speaker.label, speaker.label, (speaker.label,)))
    shown = sorted(speaker.grounds[:_MOST_LINES])
    notes = list(dict.fromkeys(quote_name(turns[found.turn], found) for found in shown))
    if speaker.member and speaker.score < 1:
        entry["score"] = min(round(speaker.score, 2), 0.99)
        notes = notes or ["The name is never said, but it is the only one left on the list."]
    elif not speaker.score:
        guesses = " or ".join(f"{name.title()} ({score:.2f})" for name, score in speaker.guesses)
        notes.insert(0, f"No sure name. Perhaps {guesses}." if guesses else "No name was found.")
        if own := [turn for turn in turns if speaker.label in turn.speakers]:
            turn = next((t for t in own if len(t.text.split()) >= _OPENING), own[0])
            notes.append(quote(turn, 0, 0, _OPENING))
    return yaml_entry(entry) + "".join(f"  {comment(note)}" for note in notes)


def quote_name(turn: Turn, found: Candidate) -> str:
    places = word_places(turn.text)
    return quote(turn, places[found.start][0], places[found.end - 1][1], _CONTEXT)


def quote(turn: Turn, start: int, end: int, context: int) -> str:
    """The words around some characters of a turn, after their time and label."""
    words = turn.text.split()
    first = max(len(turn.text[:start].split()) - context, 0)
    last = len(turn.text[:end].split()) + context
    text = " ".join(["..."] * (first > 0) + words[first:last] + ["..."] * (last < len(words)))
    time = next((cue.time for cue in reversed(turn.cues) if cue.start <= start), turn.time)
    clock = (
        ""
        if time is None
        else f"{time // 3600:.0f}:{time // 60 % 60:02.0f}:{time % 60 // 1:02.0f} "
    )
    return f"{clock}{JOINT.join(turn.speakers) or '?'}: {text}"


def yaml_entry(entry: dict[str, object]) -> str:
    # Only a list inside the entry goes on one line.
    style = None if "aliases" in entry else False
    return yaml.safe_dump([entry], allow_unicode=True, sort_keys=False, default_flow_style=style)


def comment(text: str) -> str:
    """A line break would end the comment, and YAML refuses control characters."""
    return f"# {''.join(c if c.isprintable() else ' ' for c in text)}\n"
