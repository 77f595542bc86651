"""JSON from Whisper, WhisperX, whisper.cpp and OpenAI's transcription service."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ...turns import Turn
from ..json_values import as_text, dig, objects
from ..tables.records import read_records

_MARK = re.compile(r"\[(?:SPEAKER_TURN|BLANK_AUDIO|_[A-Z]{2,4}_\d*)\]")


def fits(value: Any) -> bool:
    has_segments = any(isinstance(dig(value, key), list) for key in ("segments", "word_segments"))
    return has_segments or dig(value, "transcription", 0, "offsets") is not None


def read(value: Any) -> list[Turn]:
    if isinstance(parts := dig(value, "transcription"), list):
        return read_records(list(_cpp_records(objects(parts, '"transcription"'))), 1000)
    segments = objects(value if isinstance(value, list) else dig(value, "segments"), '"segments"')
    records = [record for segment in segments for record in _segment_or_its_words(segment)]
    words = objects(dig(value, "word_segments") or dig(value, "words"), '"words"')
    if not records or (_has_speakers(words) and not _has_speakers(records)):
        records = words
    return read_records(records or [{"text": dig(value, "text")}])


def _cpp_records(segments: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """whisper.cpp can cut inside a word, and mark a change of speaker without saying who speaks."""
    texts = [as_text(segment.get("text")) for segment in segments]
    starts = [place for place, text in enumerate(texts) if text.startswith(" ")]
    changes = 0
    for start, end in pairwise(sorted({0, *(starts or range(len(texts))), len(texts)})):
        segment, text = segments[start], "".join(texts[start:end])
        yield {
            "speaker": segment.get("speaker"),
            "text": _MARK.sub("", text),
            "start": dig(segment, "offsets", "from"),
            "conversation": changes,
        }
        changes += bool(segment.get("speaker_turn_next")) or "[SPEAKER_TURN]" in text


def _segment_or_its_words(segment: dict[str, Any]) -> list[dict[str, Any]]:
    """WhisperX's speaker of a whole segment is steadier than those of its words, so it wins."""
    words = objects(segment.get("words"), 'the "words" of a segment')
    is_whole = "text" in segment and (_has_speakers([segment]) or not _has_speakers(words))
    if is_whole or not words:
        return [segment]
    speaker = next((w["speaker"] for w in [segment, *words] if _has_speakers([w])), None)
    records = []
    for word in words:
        speaker = word.get("speaker", speaker)
        text = word.get("word", word.get("text"))
        records.append({"speaker": speaker, "text": text, "start": word.get("start")})
    return records


def _has_speakers(records: list[dict[str, Any]]) -> bool:
    return any(record.get("speaker") is not None for record in records)
