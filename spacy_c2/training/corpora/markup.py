"""The project's own format: a `Name: words` transcript with {words|who} around mentions.

Below the header that `link --format markup` writes, the layout is strict and %7B and the like
are escapes, so that any label and any text can be written. Without it, there are no escapes.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ...annotations.gold import Mark, is_name
from ...annotations.keys import GENERIC, GROUP, PERSON, UNKNOWN
from ...errors import C2Error
from ...people.cast import parse_cast
from ...people.lexicon import Form, pronoun_form
from ...readers.labels import find_turns
from ...turns import JOINT, is_placeholder
from ...writers.markup import HEADER, INDENT
from ...writers.transcript import PRONOUN
from ..scenes import Line, Scene, genders_in
from .files import read_text
from .markup_doubts import Use, warn_of_doubts

_MARK = re.compile(r"\{([^{}|\n]+)(?:\|([^{}\n]+))?\}")
_CAST = re.compile(r"#\s*cast:(.*)", re.IGNORECASE)
_BAD_BRACE = "a brace does not make a mention. Write {words|who} or {Name}."

_Rows = dict[str, str]  # by their place, as "talk.txt, line 3"
_Turns = list[tuple[tuple[str, ...], str]]  # speakers, and their marked words
_Unescape = Callable[[str], str]


def read_markup(path: Path, cast: Sequence[Any] = ()) -> Iterator[Scene]:
    """Each conversation of a file. The names of `cast` are not taken for misspellings."""
    known = [name for member in parse_cast(cast) for name in (member.id, *member.names)]
    rows: _Rows = {}
    own_cast: list[str] = []
    is_strict = False
    for number, row in enumerate([*read_text(path).splitlines(), "---"], start=1):
        is_header = row.rstrip() == HEADER
        if is_header or (row.rstrip() if is_strict else row.strip()) == "---":
            if any(map(str.strip, rows.values())):
                yield _read_scene(rows, own_cast, known, is_strict)
            rows, own_cast, is_strict = {}, [], is_strict or is_header
        elif names := _CAST.match(row):
            own_cast += [name.strip() for name in names[1].split(",") if name.strip()]
        elif not row.startswith("#"):
            rows[f"{path}, line {number}"] = row


def _read_scene(rows: _Rows, cast: list[str], known: list[str], is_strict: bool) -> Scene:
    unescape: _Unescape = unquote if is_strict else str
    cast = [unescape(name) for name in cast]
    uses = list(_uses(rows, unescape))
    turns = _strict_turns(rows) if is_strict else _loose_turns(rows)
    labels = {label for speakers, _ in turns for label in speakers}
    names = {*labels, *cast, *known}
    for use in uses:
        if not is_strict and "|" in use.name and use.name not in names:
            raise C2Error(f"{use.place}: {_BAD_BRACE}")
    everybody = tuple(sorted(label for label in labels if not is_placeholder(label)))
    lines = tuple(_read_line(*turn, everybody, unescape) for turn in turns)
    first_place = next(place for place, row in rows.items() if row.strip())
    has_marks = any(map(_MARK.search, rows.values()))
    warn_of_doubts(first_place, has_marks, uses, names, "\n".join(line.text for line in lines))
    return Scene(lines, tuple(cast), genders_in(lines))


def _uses(rows: _Rows, unescape: _Unescape) -> Iterator[Use]:
    """Each name that a mark gives. A brace that makes no mark is refused."""
    for place, row in rows.items():
        marks = _MARK.findall(row)
        if re.search("[{}]", _MARK.sub("", row)) or any(not words.strip() for words, _ in marks):
            raise C2Error(f"{place}: {_BAD_BRACE}")
        for words, who in marks:
            for name in map(str.strip, (who or words).split("+")):
                if name not in ("", "*", "*all", "-") and name[0] != "?":
                    yield Use(place, unescape(words.strip()), unescape(name))


def _loose_turns(rows: _Rows) -> _Turns:
    text = "\n".join(rows.values())
    return [(turn.speakers, text[turn.start : turn.end]) for turn in find_turns(text)]


def _strict_turns(rows: _Rows) -> _Turns:
    turns: list[tuple[tuple[str, ...], list[str]]] = []
    for place, row in rows.items():
        label, colon, words = row.partition(":")
        if turns and (not row or row[0].isspace()):
            turns[-1][1].append(row.removeprefix(INDENT))
        elif colon and "{" not in label:
            names = (name.strip() for name in label.split(JOINT))
            turns.append((tuple(unquote(name) for name in names if name), [words]))
        elif row.strip():
            raise C2Error(
                f"{place}: no speaker. Start with `Name:`, or indent a turn's later lines."
            )
    return [(speakers, "\n".join(parts).strip()) for speakers, parts in turns]


def _read_line(
    speakers: tuple[str, ...], marked: str, everybody: tuple[str, ...], unescape: _Unescape
) -> Line:
    speaker = speakers[0] if len(speakers) == 1 and not is_placeholder(speakers[0]) else None
    text, position, marks, non_mentions = "", 0, [], []
    taken: set[int] = set()
    for match in _MARK.finditer(marked):
        text += unescape(marked[position : match.start()])
        words, position = unescape(match[1].strip()), match.end()
        start, end = len(text), len(text) + len(words)
        who = (match[2] or match[1]).strip()
        if match[2] is None and (form := pronoun_form(words)):
            marks.append(_unmarked(start, words, speaker if form == Form.FIRST else None))
        elif who == "*all":
            entity = "+".join(everybody) or None
            marks.append(Mark(start, end, GROUP, None, everybody, entity, is_everybody=True))
        elif who == "-":
            non_mentions.append(Mark(start, end, None))
        else:
            marks.append(_mark(start, words, who, unescape))
        taken.update(range(start, end))
        text += words
    text += unescape(marked[position:])
    for match in PRONOUN.finditer(text):
        form = pronoun_form(match[0])
        if match.start() not in taken and form != Form.THEY:
            is_speaker = form == Form.FIRST and match[0].lower() != "mine"
            marks.append(_unmarked(match.start(), match[0], speaker if is_speaker else None))
    marks.sort(key=lambda mark: mark.start)
    return Line(speakers, text, tuple(marks), tuple(non_mentions)).edited([])


def _unmarked(start: int, pronoun: str, speaker: str | None) -> Mark:
    return Mark(start, start + len(pronoun), PERSON if speaker else None, speaker, entity=speaker)


def _mark(start: int, words: str, who: str, unescape: _Unescape) -> Mark:
    end = start + len(words)
    if who == "*":
        return Mark(start, end, GENERIC)
    if who in ("?", ""):
        return Mark(start, end, UNKNOWN)
    if "+" in who:
        parts = sorted(part.strip() for part in who.split("+"))
        members = tuple(unescape(part) for part in parts if part and part[0] != "?")
        entity = unescape("+".join(parts)) if any(parts) else None
        return Mark(start, end, GROUP, members=members, entity=entity)
    character = None if who[0] == "?" else unescape(who)
    named = character is not None and is_name(words, character, opens_sentence=False)
    return Mark(start, end, PERSON, character, entity=unescape(who), is_name=named)
