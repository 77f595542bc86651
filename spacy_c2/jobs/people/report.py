"""The people of an archive, or one person's passages, in each format."""

import sys
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from textwrap import fill
from typing import Any

from ... import writers
from ...errors import C2Error
from ...writers.cells import BYTE_ORDER_MARK, aligned, clip, clock, csv_lines, json_line
from ...writers.escaping import printable
from ...writers.files import write_whole
from .directory import Directory, Person
from .page import page
from .passages import Passage, find_passages
from .recording import Recording

FORMATS = ("table", "jsonl", "csv", "html")
_PERSON_FIELDS = ("id", "name", "aliases", "sources", "words", "addressed", "talked_about")
_PASSAGE_FIELDS = ("id", "source", "turn", "time", "speaker", "relation", "text", "mentions")
_HEADER = ("person", "recordings", "words", "addressed", "talked about", "also written")
_NAME_WIDTH, _ALIASES_WIDTH, _PAGE_WIDTH = 40, 50, 100


def choose_format(format: str | None, output: Path | None) -> str:
    if output and output.is_dir():
        raise C2Error(f"{output} is a folder, and the report is one file. Name a file in it.")
    if output and not output.absolute().parent.is_dir():  # better now than after the linking
        raise C2Error(f"Cannot write {str(output)!r}. Create its folder first.")
    if format is None and output:
        by_suffix = {writers.suffix_for(name): name for name in FORMATS}
        by_suffix |= {".txt": "table", ".htm": "html", ".ndjson": "jsonl"}
        if (format := by_suffix.get(output.suffix.lower())) is None:
            raise C2Error(
                f"The name {str(output)!r} does not tell the format. "
                "End it in .txt, .jsonl, .csv or .html, or give --format."
            )
    if format not in (None, *FORMATS):
        raise C2Error(f"There is no format {format!r} for people. Use {', '.join(FORMATS)}.")
    return format or "table"


def report(
    directory: Directory, recordings: Iterable[Recording], format: str, name: str | None = None
) -> Iterator[str]:
    """Everybody, or what was said to and about the person with that name."""
    person = None if name is None else directory.find(name)
    passages = find_passages(directory, recordings, person)
    if format == "html":
        return page(directory, passages, person)
    if format == "table":
        return _passage_table(person, passages) if person else _people_table(directory)
    if person:
        return _rows(format, _PASSAGE_FIELDS, map(_passage_row, passages))
    rows = ([getattr(p, field) for field in _PERSON_FIELDS] for p in directory.people)
    return _rows(format, _PERSON_FIELDS, rows)


def save(chunks: Iterable[str], output: Path | None) -> None:
    encoded = (chunk.encode("utf-8", "backslashreplace") for chunk in chunks)
    if output:
        write_whole(output, encoded)
    else:
        sys.stdout.buffer.writelines(encoded)


def _rows(format: str, fields: tuple[str, ...], rows: Iterable[list[Any]]) -> Iterator[str]:
    if format == "csv":
        yield BYTE_ORDER_MARK + csv_lines([fields])
    for row in rows:
        yield (
            csv_lines([row]) if format == "csv" else json_line(dict(zip(fields, row, strict=True)))
        )


def _passage_row(p: Passage) -> list[Any]:
    mentions = [p.text[start:end] for start, end in p.marks]
    return [p.person.id, p.source, p.turn, p.time, p.speaker, p.relation, p.text, mentions]


def _people_table(directory: Directory) -> Iterator[str]:
    if not (people := directory.people):
        yield "Nobody speaks under a label, and nobody is named.\n"
        return
    body = [
        (
            clip(printable(p.name), _NAME_WIDTH),
            *(f"{number:,}" for number in (len(p.sources), p.words, p.addressed, p.talked_about)),
            clip(printable("; ".join(p.aliases)), _ALIASES_WIDTH),
        )
        for p in people
    ]
    yield aligned(_HEADER, body, (False, True, True, True, True, False))
    if doubtful := [person for person in people if person.doubts]:
        yield "\nPerhaps the same, but kept apart. A cast file settles it: see `spacy-c2 cast`.\n"
        yield from (f"  {printable(f'{p.name}: {p.doubts_in_words}')}\n" for p in doubtful)
    if directory.things:
        yield "\nLeft out, as more likely things than people. A cast file brings one back.\n"
        names = printable(", ".join(thing.name for thing in directory.things))
        yield fill(names, _PAGE_WIDTH, initial_indent="  ", subsequent_indent="  ") + "\n"


def _passage_table(person: Person, passages: Iterable[Passage]) -> Iterator[str]:
    counts = f"addressed {person.addressed:,}, talked about {person.talked_about:,}"
    yield f"{printable(person.name)}: {counts}\n"
    for source, own in groupby(passages, lambda passage: passage.source):
        yield f"\n{printable(source)}\n"
        for passage in own:
            place = clock(passage.time) or f"turn {passage.turn}"
            text = "".join(f"[{words}]" if marked else words for words, marked in passage.pieces)
            line = printable(f"{passage.label}: {text}")
            opening = f"{place:>10}  {passage.relation:<5}  "
            indent = " " * len(opening)
            yield fill(line, _PAGE_WIDTH, initial_indent=opening, subsequent_indent=indent) + "\n"
