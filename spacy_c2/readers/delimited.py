"""Rows of CSV and its relatives, for transcripts and for casts."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from ..errors import C2Error

SEPARATORS = ",\t;|"
_MAX_TITLE_ROWS = 30
_SAMPLE = 20_000


class Header(NamedTuple):
    separator: str
    line: int
    cells: list[str]


def column_key(name: str) -> str:
    """What "Speaker Name", "speaker_name" and "speakerName" share."""
    return re.sub(r"\([^()]*\)|[\W_]", "", name.lower())


def find_header(text: str, is_header: Callable[[list[str]], bool]) -> Header | None:
    """The first row that is a header under some separator. A title may stand above it."""
    lines = text[:_SAMPLE].split("\n")
    filled = ((number, line) for number, line in enumerate(lines, start=1) if line.strip())
    for number, line in islice(filled, _MAX_TITLE_ROWS):
        # R's write.table puts a space between quoted cells.
        for separator in " " if re.fullmatch(r'(?:"[^"]*" +)+"[^"]*"\s*', line) else SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            if is_header([column_key(cell) for cell in cells]):
                return Header(separator, number, [cell.strip() for cell in cells])
    return None


def read_rows(text: str, separator: str, after: int = 0) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the number of its first line."""
    body = "".join(islice(io.StringIO(text), after, None))
    if re.search(r'\\"\w', body):
        # whisper.cpp and R escape a quotation mark with a backslash.
        body = body.replace('\\"', '""')
    # The limit is process-wide, and its default is less than one long turn.
    csv.field_size_limit(max(csv.field_size_limit(), len(body)))
    # Tables with tabs or bars often never quote, so a cell can open with speech marks.
    speech_marks = r'(?:^|[\t|]) *"(?:[^"]|"")*+(?!" *(?:[\t|]|$))'
    is_plain = separator in "\t|" and re.search(speech_marks, body, re.MULTILINE)
    reader = csv.reader(
        io.StringIO(re.sub(rf'(?<!")((?:"")*+") ++(?=[{separator}\n]|$)', r"\1", body)),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if is_plain else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    number = after + 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield number, cells
            number = after + reader.line_num + 1
    except csv.Error:
        raise C2Error(
            f"The row at line {number} has an unmatched quotation mark. "
            "Close the quoted cell, and double any quotation mark inside it."
        ) from None
