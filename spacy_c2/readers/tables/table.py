"""CSV, TSV and Markdown tables."""

import re
from collections.abc import Iterator

from ...errors import C2Error
from ...turns import Turn
from ..delimited import Header, find_header, read_rows
from ..labels.names import label_of
from ..source import unescape, warn
from .records import choose_columns, read_records, roles_of


def is_table(text: str) -> bool:
    header = find_header(text, _is_header)
    if header is None:
        return False
    # A line of speech can name the columns too, but the lines below it are then no rows.
    below = [line for line in text[:50_000].split("\n")[header.line :] if line.strip()][:20]
    rows = sum(header.separator in line and not _is_speech(line, header) for line in below)
    return not _is_speech(header.separator.join(header.cells), header) and rows * 4 >= len(below)


def read_table(text: str) -> list[Turn]:
    header = find_header(text, _is_header) or find_header(text, lambda k: "text" in roles_of(k))
    if header is None:
        first = text.lstrip().partition("\n")[0][:60]
        raise C2Error(
            f"No header names a column of words; the first row is {first!r}. "
            'Add a header with "speaker" and "text", or pass --input-format text.'
        )
    columns = choose_columns(header.cells)
    records = list(_records(text, header, header.cells.index(columns["text"])))
    return read_records(records)


def _is_header(keys: list[str]) -> bool:
    return roles_of(keys) > {"text"}


def _is_speech(line: str, header: Header) -> bool:
    first = line.split(header.separator)[0].strip()
    return label_of(first) is not None and not first.endswith(":")


def _records(text: str, header: Header, text_place: int) -> Iterator[dict[str, str]]:
    short = []
    rows = list(read_rows(text, header.separator, after=header.line))
    # R numbers the rows, in a first column that has no header.
    is_wider = all(len(cells) == len(header.cells) + 1 and cells[0].isdigit() for _, cells in rows)
    has_row_names = is_wider and len(rows) > 1 and any(cells[-1] for _, cells in rows)
    # R quotes all text, and writes a bare NA for what is missing.
    missing = "NA" if text.startswith('"') and '"NA"' not in text else ""
    for number, row in rows:
        cells = ["" if cell == missing else unescape(cell) for cell in row[has_row_names:]]
        if any(cells[len(header.cells) :]):
            raise C2Error(
                f"Line {number} has {len(cells)} cells and the header has {len(header.cells)}. "
                f"Put quotation marks round a cell that holds {header.separator!r}."
            )
        if len(cells) <= text_place:
            short.append(number)
        elif cells != header.cells and not re.fullmatch("[-:]{3,}", "".join(cells)):
            yield dict(zip(header.cells, cells, strict=False))
    if short:
        warn(f"{len(short)} row(s), from line {short[0]}, end before the words and are left out.")
