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
        word | {"channel": number, "transcript": word.get("punctuated_word") or word.get("word")}
        for number, alternative in enumerate(best)
        for word in objects(dig(alternative, "words"), '"words"')
    ]
    items = utterances or words or [{"transcript": dig(one, "transcript")} for one in best]
    has_channels = len({as_text(item.get("channel")) for item in items}) > 1
    records = [_record(item, has_channels) for item in items]
    return read_records(interleaved(records) if has_channels else records)


def _record(item: dict[str, Any], has_channels: bool) -> dict[str, Any]:
    speaker = item.get("speaker")
    if has_channels:
        # Speakers are numbered from 0 on each channel.
        channel = as_text(item.get("channel"))
        speaker = f"ch_{channel}_{as_text(speaker)}" if speaker else f"ch_{channel}"
    return {"speaker": speaker, "text": item.get("transcript"), "start": item.get("start")}
