"""The project's own format: a `Name: words` transcript with {words|who} around mentions."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...annotations.gold import Mark, is_name
from ...annotations.keys import GENERIC, GROUP, PERSON, UNKNOWN
from ...errors import C2Error
from ...people.lexicon import PRONOUNS, Form, pronoun_form
from ...readers.labels import find_turns
from ...turns import is_placeholder
from ..scenes import Line, Scene, genders_in
from .files import read_text

_MARK = re.compile(r"\{([^{}|\n]+)(?:\|([^{}|\n]+))?\}")
_PRONOUN = re.compile(rf"\b(?:{'|'.join(PRONOUNS)})\b(?!\.\w)", re.IGNORECASE)
_CAST = re.compile(r"#\s*cast:(.*)", re.IGNORECASE)


def read_markup(path: Path) -> Iterator[Scene]:
    rows: list[str] = []
    cast: list[str] = []
    for number, row in enumerate([*read_text(path).splitlines(), "---"], start=1):
        if row.strip() == "---":
            if lines := _read_lines("\n".join(rows)):
                yield Scene(lines, tuple(cast), genders_in(lines))
            rows, cast = [], []
        elif names := _CAST.match(row):
            cast += [name.strip() for name in names[1].split(",") if name.strip()]
        elif not row.startswith("#"):
            _check_braces(row, f"{path}, line {number}")
            rows.append(row)


def _check_braces(row: str, place: str) -> None:
    marks = _MARK.findall(row)
    if re.search("[{}]", _MARK.sub("", row)) or any(not words.strip() for words, _ in marks):
        raise C2Error(f"{place}: a brace does not make a mention. Write {{words|who}} or {{Name}}.")


def _read_lines(text: str) -> tuple[Line, ...]:
    turns = find_turns(text)
    labels = {label for turn in turns for label in turn.speakers if not is_placeholder(label)}
    everybody = tuple(sorted(labels))
    return tuple(_read_line(t.speakers, text[t.start : t.end], everybody) for t in turns)


def _read_line(speakers: tuple[str, ...], marked: str, everybody: tuple[str, ...]) -> Line:
    speaker = speakers[0] if len(speakers) == 1 and not is_placeholder(speakers[0]) else None
    text, position, marks = "", 0, []
    taken: set[int] = set()
    for match in _MARK.finditer(marked):
        text += marked[position : match.start()]
        words, position = match[1].strip(), match.end()
        default = speaker if pronoun_form(words) == Form.FIRST else words
        start, end = len(text), len(text) + len(words)
        who = (match[2] or default or "").strip()
        if match[2] is None and pronoun_form(words) and default in (None, words):
            marks.append(Mark(start, end, None))
        elif who == "*all":
            entity = "+".join(everybody) or None
            marks.append(Mark(start, end, GROUP, None, everybody, entity, is_everybody=True))
        elif who != "-":
            marks.append(_mark(start, words, who))
        taken.update(range(start, end))
        text += words
    text += marked[position:]
    for match in _PRONOUN.finditer(text):
        if match.start() in taken:
            continue
        form = pronoun_form(match[0])
        if form == Form.FIRST and speaker and match[0].lower() != "mine":
            marks.append(_mark(match.start(), match[0], speaker))
        elif form != Form.THEY:
            marks.append(Mark(match.start(), match.end(), None))
    return Line(speakers, text, tuple(sorted(marks, key=lambda mark: mark.start)))


def _mark(start: int, words: str, who: str) -> Mark:
    end = start + len(words)
    if who == "*":
        return Mark(start, end, GENERIC)
    if who == "?":
        return Mark(start, end, UNKNOWN)
    if "+" in who:
        parts = sorted(part.strip() for part in who.split("+"))
        members = tuple(part for part in parts if part and part[0] != "?")
        return Mark(
            start, end, GROUP, members=members, entity="+".join(parts) if any(parts) else None
        )
    character = None if who[0] == "?" else who
    named = character is not None and is_name(words, character, opens_sentence=False)
    return Mark(start, end, PERSON, character, entity=who, is_name=named)
