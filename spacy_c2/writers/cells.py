"""Plain values as a table, CSV or JSON lines. Nothing here needs spaCy."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from .escaping import without_controls

# Without it, Excel reads the file in the system's own code page.
BYTE_ORDER_MARK = "\ufeff"
# Where commas mark decimals, a spreadsheet also starts a cell after a semicolon.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \"]*[=+\-@＝＋－＠])|^(?=[\t\r\n])")
# JSON allows these in a string, but they end a line for many readers, or drive a terminal.
_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), *range(0x2028, 0x202F))}


def clock(seconds: float | None) -> str:
    if seconds is None:
        return ""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def json_line(row: Mapping[str, object]) -> str:
    return json.dumps(row, ensure_ascii=False).translate(_ESCAPES) + "\n"


def csv_lines(table: Iterable[Iterable[object]]) -> str:
    """Rows as CSV, in which a list is one cell and no cell is a formula."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_cell, row) for row in table)
    return buffer.getvalue()


def aligned(
    header: Sequence[str],
    body: Sequence[Sequence[str]],
    is_right_aligned: Sequence[bool],
    gaps: Sequence[str] = (),
) -> str:
    """A table for a terminal, without its empty columns. A gap follows each column."""
    columns = []
    gaps = gaps or ["  "] * len(header)
    layout = zip(header, zip(*body, strict=True), is_right_aligned, gaps, strict=True)
    for heading, cells, is_right, gap in layout:
        if any(cells):
            width = max(map(_width, (heading, *cells)))
            columns.append([_pad(cell, width, is_right) + gap for cell in (heading, *cells)])
    return "".join("".join(line).rstrip() + "\n" for line in zip(*columns, strict=True))


def clip(text: str, width: int) -> str:
    if _width(text) <= width:
        return text
    text = text[: width - 1]
    while _width(text) >= width:
        text = text[:-1]
    return text + "…"


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        value = "; ".join(map(_list_item, value))
    return _FORMULA_START.sub("'", without_controls(value)) if isinstance(value, str) else value


def _list_item(name: str) -> str:
    """Quoted as CSV quotes a cell, where a name would read as two."""
    return '"' + name.replace('"', '""') + '"' if ";" in name or name.startswith('"') else name


def _width(text: str) -> int:
    """How many terminal cells a text fills."""
    if text.isascii():
        return len(text)
    visible = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)


def _pad(text: str, width: int, is_right: bool) -> str:
    padding = " " * (width - _width(text))
    return padding + text if is_right else text + padding
