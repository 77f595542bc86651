"""One CSV row a mention, safe to open in a spreadsheet."""

from collections.abc import Iterator

from . import Results
from .cells import BYTE_ORDER_MARK, csv_lines
from .rows import Row, rows


def chunks(results: Results) -> Iterator[str]:
    yield BYTE_ORDER_MARK + csv_lines([Row._fields])
    for source, doc in results:
        yield csv_lines(rows(source, doc))
