"""JSON from AssemblyAI, whose times are in milliseconds."""

import re
from typing import Any

from ...turns import Turn
from ..json_values import dig, objects
from ..tables.records import channel_name, read_records

_LISTS = ("utterances", "sentences", "paragraphs", "words")


def fits(value: Any) -> bool:
    if dig(value, "audio_url") is not None or dig(value, "acoustic_model") is not None:
        return dig(value, "status") is not None or bool(_items(value))
    first = dig(_items(value), 0)
    is_timed = all(isinstance(dig(first, key), int) for key in ("start", "end"))
    has_letter = re.fullmatch("[A-Z]", str(dig(first, "speaker"))) is not None
    if not is_timed or "text" not in first:
        return False
    # Other files letter their speakers too, but count whole seconds.
    return "confidence" in first or (has_letter and first["end"] - first["start"] >= 100)


def read(value: Any) -> list[Turn]:
    items = objects(_items(value), "the utterances or words")
    if not any(item.get("speaker") for item in items):
        items = [item | {"speaker": channel_name(item.get("channel"))} for item in items]
    return read_records(items or [{"text": dig(value, "text")}], per_second=1000)


def _items(value: Any) -> Any:
    if isinstance(value, list):
        return value
    return next((items for key in _LISTS if (items := dig(value, key))), None)
