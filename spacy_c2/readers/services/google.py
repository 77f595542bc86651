"""JSON from Google's Speech-to-Text, versions 1 and 2."""

from typing import Any

from ...turns import Turn
from ..delimited import column_key
from ..json_values import as_text, dig, objects
from ..tables.records import channel_name, read_records
from ..times import seconds


def fits(value: Any) -> bool:
    return dig(_results(value), 0, "alternatives") is not None


def read(value: Any) -> list[Turn]:
    segments = []
    # Version 1 repeats every word in its last result, with the speaker. Later copies win.
    spoken: dict[tuple[Any, ...], dict[str, Any]] = {}
    for result in objects(_results(value), '"results"'):
        best = dig(result, "alternatives", 0)
        words = [_word(word) for word in objects(dig(best, "words"), '"words"')]
        for place, word in enumerate(words):
            if word["speaker"]:
                spoken[word["start"] or (place, 0), as_text(word["text"])] = word
        speaker = channel_name(result.get("channelTag") or result.get("channel_tag") or None)
        text = dig(best, "transcript")
        segments.append({"speaker": speaker, "text": text, "start": dig(words, 0, "start")})
    return read_records(list(spoken.values()) or segments)


def _results(value: Any) -> Any:
    return dig(value, "results") or dig(value, "response", "results")


def _word(word: dict[str, Any]) -> dict[str, Any]:
    fields = {column_key(key): value for key, value in word.items()}
    time = fields.get("starttime") or fields.get("startoffset") or 0
    if isinstance(time, dict):
        time = f"{time.get('seconds', 0)}.{as_text(time.get('nanos', 0)):0>9}"
    speaker = fields.get("speakerlabel") or fields.get("speakertag")
    return {"speaker": speaker, "text": fields.get("word"), "start": seconds(as_text(time))}
