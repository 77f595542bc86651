"""Rows with the usual column names, from tables, JSON lines, ConvoKit and recognisers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from ...errors import C2Error
from ...turns import Turn, is_placeholder
from ..delimited import column_key
from ..json_values import as_text, dig
from ..labels.decision import find_labels
from ..pieces import Piece, join
from ..source import clean, warn
from ..times import DATE_TIME, seconds, since_first
from ..wording import ends_sentence, one_line

# In each list, the earlier name wins.
COLUMNS = {
    "text": "text utterance dialogue dialog message content transcript transcription speech body "
    "sentence spokenwords linetext playerline quote caption line msg said says words "
    "punctuatedword word comment value",
    "speaker": "speakername speaker speakers speakerlabel speakerid speakertag character "
    "charactername rawcharactertext sender sendername author username user from name participant "
    "participantname displayname fullname authorname person who player actor talker interlocutor "
    "nick role participantrole userid",
    "time": "start starttime startseconds startsec starts startms starttimems begin begintime "
    "onset time timestamp timecode offset offsetms seconds timems timestampms ts datetime "
    "beginoffsetmillis createdat sentat date",
    "conversation": "conversationid conversation root dialogueid sceneid scene",
    "day": "date",
}
_RANKS = {
    role: {key: rank for rank, key in enumerate(keys.split())} for role, keys in COLUMNS.items()
}
# No recording is three years long, so a larger number is a date in Unix time.
_UNIX_SECONDS = 1e8
_UNIX_MILLISECONDS = 1e11
# A spreadsheet's numbers for the years 1982 to 2064.
_SERIAL_DATES = (30_000, 60_000)
# No row is spoken in this many seconds. As days, it is half an hour.
_FASTEST_STEP = 0.02
# Seconds between the starts of two words that are not of one utterance.
_PAUSE = 1.5
_COUNT = re.compile(r"[0-9]{1,8}")


class Row(NamedTuple):
    speakers: tuple[str, ...]
    text: str
    stamp: str
    conversation: str


def roles_of(names: Iterable[str]) -> set[str]:
    return {
        role for key in map(column_key, names) for role, ranks in _RANKS.items() if key in ranks
    }


def choose_columns(names: Sequence[str]) -> dict[str, str]:
    """The column that holds each of the roles in `COLUMNS`."""
    chosen = {}
    for role, ranks in _RANKS.items():
        if known := [name for name in names if column_key(name) in ranks]:
            chosen[role] = best = min(known, key=lambda name: ranks[column_key(name)])
            rivals = [name for name in known if column_key(name) == column_key(best)]
            if len(rivals) > 1 and role in ("text", "speaker"):
                raise C2Error(
                    f"The columns {best!r} and {rivals[1]!r} could both be the {role}. Rename one."
                )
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
    names = list(dict.fromkeys(key for record in records for key in record))
    columns = choose_columns(_without_counters(names, records))
    _check_words_are_in_one_column(records, columns["text"])
    if "time" in columns and _in_milliseconds(records, columns["time"], columns["text"]):
        per_second = 1000
    rows = [row for record in records if (row := _row(record, columns)).text]
    if "speaker" not in columns:
        rows = list(_with_labels(rows))
    times = _times([row.stamp for row in rows], per_second, columns.get("time", ""))
    are_words = sum(" " in row.text for row in rows) * 10 < len(rows) and "time" in columns
    pieces: list[Piece] = []
    for row, before, time in zip(rows, rows[:1] + rows, times, strict=False):
        # Recognisers give no speaker to a word that they could not place in time.
        speakers = row.speakers or (pieces[-1].speakers if are_words and pieces else ())
        is_unknown = not are_words and any(map(is_placeholder, speakers))
        opens = is_unknown or row.conversation != before.conversation
        pieces.append(Piece(speakers, row.text, time, opens))
    return join(pieces)


def channel_name(number: Any) -> str | None:
    return None if number is None else f"ch_{as_text(number)}"


def interleaved(words: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The words of one channel after another, put in order without cutting into a sentence."""
    keyed = []
    start = last = 0.0
    for before, word in pairwise([{}, *words]):
        time = seconds(as_text(word.get("start"))) or 0.0
        is_over = before.get("speaker") != word["speaker"] or time - last > _PAUSE
        if is_over or ends_sentence(as_text(before.get("text"))):
            start = time
        keyed.append((start, word))
        last = time
    return [word for _, word in sorted(keyed, key=lambda pair: pair[0])]


def _with_labels(rows: list[Row]) -> Iterator[Row]:
    """With no column for them, the speakers may stand before the words."""
    marks = find_labels([row.text for row in rows], in_captions=True)
    is_chance = len(marks) == len({mark.person for mark in marks.values()}) < len(rows)
    speakers: tuple[str, ...] = ()
    for place, row in enumerate(rows):
        if place in marks and not is_chance:
            speakers, row = marks[place].speakers, row._replace(text=row.text[marks[place].end :])
        yield row._replace(speakers=speakers)


def _in_milliseconds(records: Sequence[dict[str, Any]], start: str, text: str) -> bool:
    """Many files do not state their unit, but no word takes twenty seconds."""
    if start.lower().rstrip(")").endswith(("ms", "millis", "milliseconds")):
        return True
    end = start.replace("start", "end").replace("Start", "End")
    spans = [(str(record.get(start)), str(record.get(end))) for record in records]
    if not all(_COUNT.fullmatch(first) and _COUNT.fullmatch(last) for first, last in spans):
        return False
    words = sum(len(str(record.get(text)).split()) for record in records)
    return sum(int(last) - int(first) for first, last in spans) > 20 * words


def _without_counters(names: list[str], records: Sequence[dict[str, Any]]) -> list[str]:
    """A column called "line" or "dialogue" can hold a number, with the words in another."""
    texts = [name for name in names if column_key(name) in _RANKS["text"]]
    counters = [n for n in texts if all(str(r.get(n) or 0).isdecimal() for r in records)]
    return names if counters == texts else [name for name in names if name not in counters]


def _check_words_are_in_one_column(records: Sequence[dict[str, Any]], column: str) -> None:
    for number, record in enumerate(records, start=1):
        others = (key for key, value in record.items() if isinstance(value, str) and value.strip())
        if column not in record and "text" in roles_of(others):
            raise C2Error(f"Record {number} has no {column!r}, as the others do. Use one name.")


def _row(record: dict[str, Any], columns: dict[str, str]) -> Row:
    cells = {role: record.get(name) for role, name in columns.items()}
    text, speaker, stamp, conversation, day = map(cells.get, COLUMNS)
    speakers = tuple(filter(None, map(_label, speaker if isinstance(speaker, list) else [speaker])))
    if isinstance(text, list):
        # Telegram and chat models split a message into parts.
        text = " ".join(as_text(p.get("text") if isinstance(p, dict) else p) for p in text)
    # Chats often have the day in one column and the time of day in another.
    if day and column_key(columns["time"]) == "time" and re.fullmatch(DATE_TIME, f"{day} {stamp}"):
        stamp = f"{day} {stamp}"
    if isinstance(stamp, list | dict):
        stamp = dig(stamp, 0)
    if isinstance(stamp, float):
        stamp = f"{stamp:.6f}"
    return Row(speakers, one_line(clean(as_text(text))), as_text(stamp).strip(), str(conversation))


def _label(speaker: Any) -> str:
    if isinstance(speaker, dict):
        speaker = speaker.get("name") or speaker.get("username") or speaker.get("id")
    return one_line(clean(as_text(speaker))).rstrip(": ")


def _are_days(numbers: list[float], column: str) -> bool:
    """Whether times are a spreadsheet's: days since 1900, or fractions of one day."""
    steps = [after - before for before, after in pairwise(sorted(set(numbers)))]
    is_too_fast = bool(steps) and median(steps) < _FASTEST_STEP
    if max(numbers) < 1:
        return is_too_fast
    if not all(_SERIAL_DATES[0] < number < _SERIAL_DATES[1] for number in numbers):
        return False
    if is_too_fast or re.search("date|(?:created|sent)at", column_key(column)):
        return True
    warn(
        f"Times such as {numbers[0]:g} could be seconds or a spreadsheet's dates. They are read "
        'as seconds. If they are dates, call the column "date".'
    )
    return False


def _times(stamps: list[str], per_second: int, column: str) -> list[float | None]:
    offsets = [seconds(stamp) for stamp in stamps]
    numbers = [offset for offset in offsets if offset is not None]
    if numbers and per_second == 1 and _are_days(numbers, column):
        first = min(numbers) if min(numbers) >= 1 else 0
        times = [None if day is None else round((day - first) * 86_400, 0) for day in offsets]
    elif numbers:
        first = min(numbers) if min(numbers) > _UNIX_SECONDS * per_second else 0
        per_second = 1000 if first > _UNIX_MILLISECONDS else per_second
        times = [None if t is None else round((t - first) / per_second, 6) for t in offsets]
    else:
        times = since_first(stamps)
    if bad := next((s for s, time in zip(stamps, times, strict=True) if s and time is None), None):
        warn(f"{bad[:40]!r} is not a time, so it is left out. Use seconds, 1:02:03 or an ISO date.")
    return times
