"""One JSON object a mention."""

from collections.abc import Iterator

from . import Results
from .cells import json_line
from .rows import rows


def chunks(results: Results) -> Iterator[str]:
    for source, doc in results:
        yield "".join(json_line(row._asdict()) for row in rows(source, doc))
