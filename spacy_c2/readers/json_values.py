"""JSON and JSON lines, with errors that name the place."""

import json
import re
from typing import Any

from ..errors import C2Error

# Not strict, because exporters leave raw tabs and line ends in strings.
_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"(?:\s|//.*)*+(?=.)")
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_json(text: str) -> Any:
    """The one value of a JSON file, or a list of the values of a JSON lines file."""
    values = []
    end = 0
    try:
        while space := _SPACE.match(text, end):
            value, end = _DECODER.raw_decode(text, space.end())
            values.append(value)
    except json.JSONDecodeError as error:
        raise C2Error(
            f"The JSON is broken at line {error.lineno}, column {error.colno} ({error.msg}). "
            "Correct it, or export the file again."
        ) from None
    except (RecursionError, ValueError):
        line = text.count("\n", 0, space.end() if space else end) + 1
        raise C2Error(
            f"The JSON from line {line} nests too deeply or has a huge number. Export it again."
        ) from None
    return values[0] if len(values) == 1 else values


def objects(value: Any, what: str) -> list[dict[str, Any]]:
    """A list of JSON objects. Null is an empty list."""
    if value is None:
        return []
    if not isinstance(value, list):
        raise C2Error(f"In the JSON, {what} is not a list. Export the file again.")
    for number, item in enumerate(value, start=1):
        if not isinstance(item, dict):
            raise C2Error(
                f"In the JSON, item {number} of {what} is not an object. "
                'Write it as {"speaker": ..., "text": ...}.'
            )
    return value


def dig(value: Any, *keys: str | int) -> Any:
    """The value at a path of keys and places, or None."""
    for key in keys:
        if isinstance(key, int):
            value = value[key] if isinstance(value, list) and key < len(value) else None
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def as_text(value: Any) -> str:
    """A string or a number as text. Half an emoji, which JSON allows, cannot be printed."""
    if isinstance(value, list | dict):
        raise C2Error(f"In the JSON, {repr(value)[:60]} stands where text should. Write a string.")
    return "" if value is None else _SURROGATE.sub("\ufffd", str(value))
