"""JSON from Deepgram."""

from typing import Any

from ...turns import Turn
from ..json_values import as_text, dig, objects
from ..tables.records import interleaved, read_records


def fits(value: Any) -> bool:
    return any(dig(value, "results", key) is not None for key in ("channels", "utterances"))


def read(value: Any) -> list[Turn]:
    channels = objects(dig(value, "results", "channels"), '"channels"')
    best = [dig(channel, "alternatives", 0) for channel in channels]
    utterances = objects(dig(value, "results", "utterances"), '"utterances"')
    words = [
        word | {"channel": number, "text": word.get("punctuated_word") or word.get("word")}
        for number, alternative in enumerate(best)
        for word in objects(dig(alternative, "words"), '"words"')
    ]
    items = [one | {"text": one.get("transcript")} for one in utterances] or words
    items = items or [{"text": dig(one, "transcript")} for one in best]
    if len({as_text(item.get("channel")) for item in items}) < 2:
        return read_records(items)
    return read_records(interleaved([item | {"speaker": _speaker(item)} for item in items]))


def _speaker(item: dict[str, Any]) -> str:
    """Speakers are numbered from 0 on each channel."""
    channel = f"ch_{as_text(item.get('channel'))}"
    return f"{channel}_{as_text(item['speaker'])}" if item.get("speaker") else channel
