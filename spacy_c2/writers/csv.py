"""One CSV row a mention, safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from . import Results
from .escaping import without_controls
from .rows import Row, rows

# Without it, Excel reads the file in the system's own code page.
_BYTE_ORDER_MARK = "\ufeff"
# Where commas mark decimals, a spreadsheet also starts a cell after a semicolon.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \"]*[=+\-@＝＋－＠])|^(?=[\t\r\n])")


def chunks(results: Results) -> Iterator[str]:
    yield _BYTE_ORDER_MARK + csv_lines([Row._fields])
    for source, doc in results:
        yield csv_lines(rows(source, doc))


def csv_lines(table: Iterable[Iterable[object]]) -> str:
    """Rows as CSV, in which a list is one cell and no cell is a formula."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_cell, row) for row in table)
    return buffer.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        value = "; ".join(map(_list_item, value))
    return _FORMULA_START.sub("'", without_controls(value)) if isinstance(value, str) else value


def _list_item(name: str) -> str:
    """Quoted as CSV quotes a cell, where a name would read as two."""
    return '"' + name.replace('"', '""') + '"' if ";" in name or name.startswith('"') else name
