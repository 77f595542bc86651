"""Pieces of speech, as a format gives them, and their joining into turns."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..people.cast import name_key
from ..turns import Cue, Turn, split_joint
from .labels.parts import without_manner
from .wording import one_line

_MANNER = re.compile(r" ?[(\[][a-z][^()\[\]]*[)\]]$")


class Piece(NamedTuple):
    """A cue, line, row or word. One that `opens` is never joined to the piece before it."""

    speakers: tuple[str, ...]
    text: str
    time: float | None = None
    opens: bool = False


def join(pieces: Iterable[Piece], separator: str = " ") -> list[Turn]:
    """Turns of consecutive pieces by one speaker, each piece with its own time."""
    runs: list[list[Piece]] = []
    for piece in _with_one_spelling(list(_spoken(pieces))):
        if piece.opens or not runs or runs[-1][0].speakers != piece.speakers:
            runs.append([])
        runs[-1].append(piece)
    return [_turn(run, separator) for run in runs]


def _spoken(pieces: Iterable[Piece]) -> Iterator[Piece]:
    opens = False
    for piece in pieces:
        opens = opens or piece.opens
        if text := piece.text.strip():
            yield Piece(piece.speakers, text, piece.time, opens)
            opens = False


def _with_one_spelling(pieces: list[Piece]) -> list[Piece]:
    """`BRAM`, `Bram`, `BRAM (CONT'D)` and `Bram (laughing)` all take the first spelling."""
    labels = dict.fromkeys(label for piece in pieces for label in piece.speakers)
    plain = {label: without_manner(one_line(label)) for label in labels}
    spellings: dict[str, str] = {}
    for name in plain.values():
        spellings.setdefault(name_key(name), name)

    def spell(label: str) -> list[str]:
        parts = [name_key(part) for part in split_joint(_MANNER.sub("", label[:200]))]
        known = parts and all(part in spellings for part in parts)
        return [spellings[key] for key in (parts if known else [name_key(label)])]

    names = {label: spell(name) for label, name in plain.items()}
    speakers = {
        labels: tuple(dict.fromkeys(name for label in labels for name in names[label]))
        for labels in {piece.speakers for piece in pieces}
    }
    return [piece._replace(speakers=speakers[piece.speakers]) for piece in pieces]


def _turn(run: list[Piece], separator: str) -> Turn:
    cues = []
    start = 0
    for piece in run:
        if piece.time is not None:
            cues.append(Cue(start, piece.time))
        start += len(piece.text) + len(separator)
    if cues and cues[0].start > 0:
        cues.insert(0, Cue(0, None))
    text = separator.join(piece.text for piece in run)
    return Turn(run[0].speakers, text, run[0].time, tuple(cues))
