"""JSON from AWS Transcribe."""

from bisect import bisect_right
from typing import Any

from ...turns import Turn
from ..json_values import as_text, dig, objects
from ..tables.records import interleaved, read_records
from ..times import seconds


def fits(value: Any) -> bool:
    keys = ("transcripts", "items", "audio_segments", "channel_labels")
    return any(dig(value, "results", key) is not None for key in keys)


def read(value: Any) -> list[Turn]:
    results = dig(value, "results")
    segments = [
        segment | {"speaker": segment.get("speaker_label") or segment.get("channel_label")}
        for segment in objects(dig(results, "audio_segments"), '"audio_segments"')
    ]
    segments.sort(key=lambda segment: _start(segment) or 0.0)
    channels = objects(dig(results, "channel_labels", "channels"), '"channel_labels"')
    words = [w for c in channels for w in _words(c.get("items"), [(0.0, c.get("channel_label"))])]
    words = [] if dig(results, "speaker_labels") else interleaved(words)
    words = words or _words(dig(results, "items"), _speaker_changes(results))
    if segments and (segments[0]["speaker"] or not any(word["speaker"] for word in words)):
        return read_records(segments)
    return read_records(words or [{"text": dig(results, "transcripts", 0, "transcript")}])


def _speaker_changes(results: Any) -> list[tuple[float, Any]]:
    """When each speaker starts. Older files say so only here, and not on each word."""
    labels = dig(results, "speaker_labels")
    segments = objects(dig(labels, "segments") or dig(labels, 0, "segments"), '"speaker_labels"')
    changes = [(_start(segment) or 0.0, segment.get("speaker_label")) for segment in segments]
    return sorted(changes, key=lambda change: change[0])


def _words(items: Any, changes: list[tuple[float, Any]]) -> list[dict[str, Any]]:
    words: list[dict[str, Any]] = []
    for item in objects(items, '"items"'):
        text = as_text(dig(item, "alternatives", 0, "content"))
        if item.get("type") == "punctuation" and words:
            words[-1]["parts"].append(text)
            continue
        start = _start(item)
        place = bisect_right(changes, start or 0.0, key=lambda change: change[0])
        speaker = changes[max(place - 1, 0)][1] if changes else item.get("channel_label")
        speaker = item.get("speaker_label") or speaker
        words.append({"speaker": speaker, "parts": [text], "start": start})
    return [word | {"text": "".join(word["parts"])} for word in words]


def _start(item: dict[str, Any]) -> float | None:
    return seconds(as_text(item.get("start_time")))
