"""Pieces of speech, as a format gives them, and their joining into turns."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..people.cast import name_key
from ..turns import Cue, Turn, split_joint

_EXTENSION = re.compile(
    r" ?\((?:cont(?:['’]?d|inued|inuing)?\.?|v\.?o\.?|o\.?[sc]\.?|off(?:[ -]?(?:screen|stage))?"
    r"|(?-i:to [^()]{1,40}|[a-z]{3,20}ly|aside))\)",
    re.IGNORECASE,
)
_MANNER = re.compile(r" ?[(\[][a-z][^()\[\]]*[)\]]$")
_SPEECH = re.compile(r"[?!]|\bI\b(?!\.)|\b(?i:you|your|me|my|we|our|thou|thee|thy|hi|hello)\b")
_TALK = re.compile(
    r"\b(?:I(?!\.)|s?he|him|her|his|they|them|your?|we|me|my|it|is|are|was|were"
    r"|said|says|asked|wrote|told)\b|^(?:He|She|They|You|We|It)\b"
    r"|^(?i:okay|ok|so|well|right|all right|yes|yeah|no|thanks|thank|sorry|hi|hey|hello|welcome"
    r"|good (?:morning|afternoon|evening)|let['’]s|and|but|um|uh)\b"
)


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


def one_line(text: str) -> str:
    return " ".join(text.split())


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’)]*_ ").endswith((".", "?", "!", "…"))


def sounds_spoken(text: str) -> bool:
    """Whether words address somebody, as titles and stage directions do not."""
    return _SPEECH.search(text) is not None


def reads_as_talk(text: str) -> bool:
    """Whether words have a pronoun, a verb or a greeting, as names and most titles do not."""
    return _TALK.search(text) is not None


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
    plain = {label: _EXTENSION.sub("", one_line(label)) or label for label in labels}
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
