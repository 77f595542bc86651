"""Rows with the usual column names, from tables, JSON lines, ConvoKit and recognisers."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..errors import C2Error
from ..turns import Turn, is_placeholder
from .delimited import column_key
from .json_values import as_text, dig
from .pieces import Piece, join, one_line
from .source import clean, warn
from .times import seconds, since_first

# In each list, the earlier name wins.
COLUMNS = {
    "text": "text utterance dialogue dialog message content transcript transcription speech body "
    "sentence spokenwords linetext playerline quote caption line msg said says words "
    "punctuatedword word comment value",
    "speaker": "speakername speaker speakers speakerlabel speakerid speakertag character "
    "charactername rawcharactertext sender sendername author username user from name participant "
    "participantname person who player actor role userid",
    "time": "start starttime startseconds startsec starts startms starttimems begin begintime "
    "onset time timestamp timecode offset offsetms seconds timems timestampms ts datetime "
    "createdat sentat date",
    "conversation": "conversationid conversation root dialogueid sceneid scene",
}
_RANKS = {
    role: {key: rank for rank, key in enumerate(keys.split())} for role, keys in COLUMNS.items()
}
# No recording is three years long, so a larger number is a date in Unix time.
_UNIX_SECONDS = 1e8
_UNIX_MILLISECONDS = 1e11


class Row(NamedTuple):
    speakers: tuple[str, ...]
    text: str
    stamp: str
    conversation: str


def roles_of(keys: Iterable[str]) -> set[str]:
    return {role for key in keys for role, ranks in _RANKS.items() if key in ranks}


def choose_columns(names: Sequence[str]) -> dict[str, str]:
    """The column that holds each of text, speaker, time and conversation."""
    keys = [column_key(name) for name in names]
    chosen = {}
    for role, ranks in _RANKS.items():
        if known := [key for key in keys if key in ranks]:
            best = min(known, key=ranks.__getitem__)
            rivals = [name for name, key in zip(names, keys, strict=True) if key == best]
            if len(rivals) > 1 and role in ("text", "speaker"):
                raise C2Error(
                    f"The columns {rivals[0]!r} and {rivals[1]!r} could both be the {role}. "
                    "Rename one."
                )
            chosen[role] = rivals[0]
    if "text" not in chosen:
        raise C2Error(
            f"None of the fields ({', '.join(names)[:150]}) holds the words. "
            'Name that one "text", and the speaker\'s "speaker".'
        )
    return chosen


def read_records(records: Sequence[dict[str, Any]], per_second: int = 1) -> list[Turn]:
    """Turns from rows or words. `per_second` is 1000 where times are in milliseconds."""
    if not records:
        return []
    columns = choose_columns(list(dict.fromkeys(key for record in records for key in record)))
    _check_words_are_in_one_column(records, columns["text"])
    if columns.get("time", "").lower().rstrip(")").endswith(("ms", "milliseconds")):
        per_second = 1000
    rows = [row for record in records if (row := _row(record, columns)).text]
    times = _times([row.stamp for row in rows], per_second)
    are_words = sum(" " in row.text for row in rows) * 10 < len(rows) and "time" in columns
    pieces: list[Piece] = []
    for row, before, time in zip(rows, rows[:1] + rows, times, strict=False):
        # Recognisers give no speaker to a word that they could not place in time.
        speakers = row.speakers or (pieces[-1].speakers if are_words and pieces else ())
        is_unknown = not are_words and any(map(is_placeholder, speakers))
        opens = is_unknown or row.conversation != before.conversation
        pieces.append(Piece(speakers, row.text, time, opens))
    return join(pieces)


def _check_words_are_in_one_column(records: Sequence[dict[str, Any]], column: str) -> None:
    for number, record in enumerate(records, start=1):
        others = (key for key, value in record.items() if isinstance(value, str) and value.strip())
        if column not in record and "text" in roles_of(map(column_key, others)):
            raise C2Error(f"Record {number} has no {column!r}, as the others do. Use one name.")


def _row(record: dict[str, Any], columns: dict[str, str]) -> Row:
    speaker, text, stamp, conversation = (
        record.get(columns[role]) if role in columns else None
        for role in ("speaker", "text", "time", "conversation")
    )
    labels = map(_label, speaker if isinstance(speaker, list) else [speaker])
    if isinstance(text, list):
        # Telegram and chat models split a message into parts.
        text = " ".join(as_text(p.get("text") if isinstance(p, dict) else p) for p in text)
    if isinstance(stamp, list | dict):
        stamp = dig(stamp, 0)
    if isinstance(stamp, float):
        stamp = f"{stamp:.6f}"
    return Row(
        tuple(filter(None, labels)),
        one_line(clean(as_text(text))),
        as_text(stamp).strip(),
        str(conversation),
    )


def _label(speaker: Any) -> str:
    if isinstance(speaker, dict):
        speaker = speaker.get("name") or speaker.get("username") or speaker.get("id")
    return one_line(clean(as_text(speaker)))


def _times(stamps: list[str], per_second: int) -> list[float | None]:
    offsets = [seconds(stamp) for stamp in stamps]
    numbers = [offset for offset in offsets if offset is not None]
    if numbers:
        first = min(numbers) if min(numbers) > _UNIX_SECONDS * per_second else 0
        per_second = 1000 if first > _UNIX_MILLISECONDS else per_second
        times = [None if t is None else round((t - first) / per_second, 6) for t in offsets]
    else:
        times = since_first(stamps)
    if bad := next((s for s, time in zip(stamps, times, strict=True) if s and time is None), None):
        warn(f"{bad[:40]!r} is not a time, so it is left out. Use seconds, 1:02:03 or an ISO date.")
    return times
