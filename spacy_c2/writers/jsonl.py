"""One JSON object a mention."""

import json
from collections.abc import Iterator

from . import Results
from .rows import rows

# JSON allows these in a string, but they end a line for many readers, or drive a terminal.
_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), *range(0x2028, 0x202F))}


def chunks(results: Results) -> Iterator[str]:
    for source, doc in results:
        lines = (json.dumps(row._asdict(), ensure_ascii=False) + "\n" for row in rows(source, doc))
        yield "".join(lines).translate(_ESCAPES)
