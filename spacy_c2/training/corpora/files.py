"""Reads a labelled file as text, whatever its encoding."""

from pathlib import Path

from ...readers.source import decode, naming, read_bytes


def read_text(path: Path) -> str:
    with naming(path):
        return decode(read_bytes(path))
