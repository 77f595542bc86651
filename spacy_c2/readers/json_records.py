"""JSON of any kind: a recogniser's output, or records such as ConvoKit's."""

from typing import Any

from ..errors import C2Error
from ..turns import Turn
from .assemblyai import is_assemblyai, read_assemblyai
from .aws import is_aws, read_aws
from .deepgram import is_deepgram, read_deepgram
from .json_values import dig, objects
from .records import read_records
from .saved import are_saved_turns, read_saved_turns
from .whisper import is_whisper, read_whisper

_RECOGNISERS = (
    (is_aws, read_aws),
    (is_deepgram, read_deepgram),
    (is_whisper, read_whisper),
    (is_assemblyai, read_assemblyai),
)
_WRAPPERS = (
    "turns utterances messages transcript dialogue conversation sentences chunks lines entries "
    "data words".split()
)


def read_json(value: Any) -> list[Turn]:
    status = dig(value, "status")
    if status in ("error", "FAILED", "queued", "processing", "IN_PROGRESS"):
        raise C2Error(
            f"The transcription's status is {status!r}. Save the result of a finished job."
        )
    for fits, read in _RECOGNISERS:
        if fits(value):
            return read(value)
    return read_json_records(value)


def read_json_records(value: Any) -> list[Turn]:
    if isinstance(value, dict):
        lists = (value[key] for key in _WRAPPERS if isinstance(dig(value, key, 0), dict))
        value = next(lists, [value])
    records = objects(value, "the transcript")
    return read_saved_turns(records) if are_saved_turns(records) else read_records(records)
