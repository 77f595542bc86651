"""JSON and JSON lines, with errors that name the place."""

import json
import re
from typing import Any

from ..errors import C2Error

# Not strict, because exporters leave raw tabs and line ends in strings.
_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"\s*")


def parse_json(text: str) -> Any:
    """The one value of a JSON file, or a list of the values of a JSON lines file."""
    values = []
    end = 0
    try:
        while (end := _skip_space(text, end)) < len(text):
            value, end = _DECODER.raw_decode(text, end)
            values.append(value)
    except json.JSONDecodeError as error:
        raise C2Error(
            f"The JSON is broken at line {error.lineno}, column {error.colno} ({error.msg}). "
            "Correct it, or export the file again."
        ) from None
    except (RecursionError, ValueError):
        line = text.count("\n", 0, end) + 1
        raise C2Error(
            f"The JSON from line {line} nests too deeply or has a huge number. Export it again."
        ) from None
    return values[0] if len(values) == 1 else values


def _skip_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start
