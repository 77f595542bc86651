"""One JSON object a mention."""

import json
from collections.abc import Iterator

from . import Results
from .rows import rows

# JSON allows these in a string, but many readers end a line at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def chunks(results: Results) -> Iterator[str]:
    for source, doc in results:
        lines = (json.dumps(row._asdict(), ensure_ascii=False) + "\n" for row in rows(source, doc))
        yield "".join(lines).translate(_LINE_BREAKS)
