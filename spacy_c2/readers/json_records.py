"""JSON of any kind: a recogniser's output, or records such as ConvoKit's."""

from typing import Any

from ..errors import C2Error
from ..turns import Turn
from .assemblyai import is_assemblyai, read_assemblyai
from .aws import is_aws, read_aws
from .deepgram import is_deepgram, read_deepgram
from .delimited import column_key
from .json_values import dig, objects
from .records import read_records, roles_of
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
    "data segments phrases speakers words".split()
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
        value = _wrapped(value) or [value]
    records = objects(value, "the transcript")
    if records and "text" not in _roles(records[0]) and all(map(_wrapped, records)):
        # Each line is a whole conversation.
        records = [
            record | {"conversation_id": number}
            for number, wrapper in enumerate(records)
            for record in objects(_wrapped(wrapper), "a conversation")
        ]
    return read_saved_turns(records) if are_saved_turns(records) else read_records(records)


def _wrapped(value: dict[str, Any]) -> list[Any]:
    """The list of records inside an object. One that names speakers wins."""
    inner = (value.get(key) for key in ("result", "data", "response", "transcript"))
    lists = [
        items
        for wrapper in (value, *(one for one in inner if isinstance(one, dict)))
        for items in map({k.lower(): v for k, v in wrapper.items()}.get, _WRAPPERS)
        if isinstance(items, list) and isinstance(dig(items, 0), dict)
    ]
    wanted = ("text", "speaker")
    return max(lists, key=lambda items: [r in _roles(items[0]) for r in wanted], default=[])


def _roles(record: dict[str, Any]) -> set[str]:
    return roles_of(map(column_key, record))
