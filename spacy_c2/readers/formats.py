"""Telling a file's format, and reading it."""

import warnings
from pathlib import Path

from ..errors import C2Warning
from ..turns import Turn, find_turns
from .source import decode, name_of, naming, read_bytes

FORMATS = ("text",)


def read(path: str | Path, *, input_format: str | None = None) -> list[Turn]:
    """The turns of a transcript. "-" is standard input."""
    with naming(path):
        text = decode(read_bytes(path))
    turns = [Turn(turn.speakers, text[turn.start : turn.end]) for turn in find_turns(text)]
    if not any(turn.speakers for turn in turns):
        warnings.warn(f"{name_of(path)} names no speakers.", C2Warning, stacklevel=2)
    return turns
