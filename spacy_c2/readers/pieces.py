"""Pieces of speech, as a format gives them, and their joining into turns."""

import re
from collections.abc import Iterable
from itertools import accumulate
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
    pieces = [piece._replace(text=piece.text.strip()) for piece in pieces]
    names = _spellings(label for piece in pieces if piece.text for label in piece.speakers)
    opens = True
    for piece in pieces:
        opens = opens or piece.opens
        if piece.text:
            speakers = tuple(dict.fromkeys(n for label in piece.speakers for n in names[label]))
            if opens or runs[-1][0].speakers != speakers:
                runs.append([])
            runs[-1].append(piece._replace(speakers=speakers))
            opens = False
    return [_turn(run, separator) for run in runs]


def _spellings(labels: Iterable[str]) -> dict[str, list[str]]:
    """`BRAM`, `Bram`, `BRAM (CONT'D)` and `Bram (laughing)` all take the first spelling."""
    plain = {label: without_manner(one_line(label)) for label in dict.fromkeys(labels)}
    spellings = {name_key(name): name for name in reversed(plain.values())}

    def spell(label: str) -> list[str]:
        parts = [name_key(part) for part in split_joint(_MANNER.sub("", label[:200]))]
        known = parts and all(part in spellings for part in parts)
        return [spellings[key] for key in (parts if known else [name_key(label)])]

    return {label: spell(name) for label, name in plain.items()}


def _turn(run: list[Piece], separator: str) -> Turn:
    starts = accumulate((len(piece.text) + len(separator) for piece in run[:-1]), initial=0)
    cues = [Cue(start, p.time) for start, p in zip(starts, run, strict=True) if p.time is not None]
    if cues and cues[0].start > 0:
        cues.insert(0, Cue(0, None))
    text = separator.join(piece.text for piece in run)
    return Turn(run[0].speakers, text, run[0].time, tuple(cues))
