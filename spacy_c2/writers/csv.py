"""One CSV row a mention, safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from . import Results
from .rows import Row, rows

# Without it, Excel reads the file in the system's own code page.
_BYTE_ORDER_MARK = "\ufeff"
# Where commas mark decimals, a spreadsheet also starts a cell after a semicolon.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \"]*[=+\-@＝＋－＠])|^(?=[\t\r\n])")


def chunks(results: Results) -> Iterator[str]:
    yield _BYTE_ORDER_MARK + _lines([Row._fields])
    for source, doc in results:
        yield _lines(map(_cell, row) for row in rows(source, doc))


def _lines(table: Iterable[Iterable[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(table)
    return buffer.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = "; ".join(value)
    return _FORMULA_START.sub("'", value) if isinstance(value, str) else value
