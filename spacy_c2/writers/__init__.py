"""Answers out, in each format. The formats' modules need spaCy, so they load on first use."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeAlias

from ..errors import C2Error
from .files import write_whole

if TYPE_CHECKING:
    from spacy.tokens import Doc

__all__ = ["FORMATS", "STYLES", "format_for", "suffix_for", "write", "write_file"]

# Each Doc with the name of its source.
Results: TypeAlias = Iterable[tuple[str, "Doc"]]

# A format's module has the same name. Its first suffix is the one that new files get.
_SUFFIXES = {
    "table": (".table",),
    "jsonl": (".jsonl", ".ndjson"),
    "csv": (".csv",),
    "text": (".txt", ".text", ".md"),
    "html": (".html", ".htm"),
    "conll": (".conll",),
    "docbin": (".spacy", ".docbin"),
    "markup": (".markup.txt",),
}
FORMATS = tuple(_SUFFIXES)
STYLES = ("annotate", "replace", "light")


def format_for(path: str | PathLike[str]) -> str:
    """The format that a file's suffix stands for."""
    ending = Path(path).suffixes
    for suffix in ("".join(ending[-2:]), "".join(ending[-1:])):
        for format, suffixes in _SUFFIXES.items():
            if suffix.lower() in suffixes:
                return format
    known = ", ".join(map(suffix_for, FORMATS))
    raise C2Error(
        f"The name {str(path)!r} does not tell the output format. "
        f"End it in one of {known}, or give the format."
    )


def suffix_for(format: str) -> str:
    """The suffix for a new file in this format, with its dot."""
    _check_format(format)
    return _SUFFIXES[format][0]


def write(
    results: Results,
    format: str,
    stream: BinaryIO,
    *,
    style: str = "annotate",
    threshold: float = 0.5,
) -> None:
    """Write all the results as one output. `style` and `threshold` are for `text` only."""
    for chunk in _encode(results, format, style, threshold):
        stream.write(chunk)
        stream.flush()


def write_file(
    results: Results,
    format: str,
    path: str | PathLike[str],
    *,
    style: str = "annotate",
    threshold: float = 0.5,
) -> None:
    """As `write`, to a file that changes only once the whole output is safely on disk."""
    is_markdown = Path(path).suffix.lower() == ".md"
    write_whole(Path(path), _encode(results, format, style, threshold, is_markdown))


def check_rewrite_options(style: str, threshold: float) -> None:
    if style not in STYLES:
        raise C2Error(f"There is no style {style!r}. Use light, annotate or replace.")
    if not 0 <= threshold <= 1:
        raise C2Error(f"The threshold is {threshold}. Give a probability from 0 to 1.")


def _check_format(format: str) -> None:
    if format not in FORMATS:
        raise C2Error(f"There is no output format {format!r}. Use one of {', '.join(FORMATS)}.")


def _encode(
    results: Results, format: str, style: str, threshold: float, is_markdown: bool = False
) -> Iterator[bytes]:
    _check_format(format)
    check_rewrite_options(style, threshold)
    # Wait for the first result, so that a run which fails at once prints no header.
    rest = iter(results)
    results = chain(list(islice(rest, 1)), rest)
    options = (style, threshold, is_markdown) if format == "text" else ()
    for chunk in import_module(f".{format}", __name__).chunks(results, *options):
        # A file name that is not valid Unicode holds lone surrogates.
        yield chunk if isinstance(chunk, bytes) else chunk.encode("utf-8", "backslashreplace")
