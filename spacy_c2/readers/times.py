"""Times as seconds: offsets into a recording, and the dates of messages."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from .source import warn

CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,6})?"
DATE_TIME = (
    r"(?P<date>\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4})\.?[,،]? {1,3}(?:(?:à|um|at|klo|kl\.|às) )?"
    r"(?:(?P<half_first>[^\W\d]{2,3}\.?) ?)?"
    r"(?P<hour>\d{1,2})(?:[:.]| ?h ?)(?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    r"(?: ?(?P<half>[AaPp]\.? ?[Mm]\.?|Uhr|[صم]"
    # The half of the day in any other words, where no sender can be taken for them.
    r"|(?!UTC|GMT|Z\b)[^\s\d\]:+–-]{2,12}(?: [^\s\d\]:+–-]{2,12}){0,2}(?= [-–] |\]|$)))?"
)

_DATE_TIME = re.compile(DATE_TIME)
_OFFSET = re.compile(r"((?:\d{1,4}:){0,2}\d{1,15})(?:[.,](\d{1,20}))? ?(s|secs?|ms|[ap]m)?", re.I)
# "(10:30)" may be speech, so round brackets need all three fields.
_STAMP = re.compile(rf" ?(?:\[{CLOCK}\]|\(\d{{1,2}}:\d\d:\d\d\))")
_STAMP_IN_NOTE = re.compile(rf"(\[[A-Za-z ]{{1,30}}) {CLOCK}\]")
_EXPONENT = re.compile(r"\d(?:\.\d{1,20})?[eE][+-]?\d\d?")
# A video editor's timecode. The frame rate is not stated, so the frames are left out.
_FRAMES = re.compile(r"^(\d\d)[:;](\d\d)[:;](\d\d)[:;]\d\d$")
_AFTERNOON = re.compile(
    r"^p\.? ?m|nachm|^mittag|abend|noon|evening|tarde|午後|下午|中午|晚上|오후|م|^μ\. ?μ"
    r"|^(?:ös|em|ip|odp|du|ch|ptg|пп|अपराह्न)\.?$",
    re.IGNORECASE,
)
_NIGHT = re.compile("night|nachts|noite|noche")
_ORDERS = {"day first": (2, 1, 0), "month first": (2, 0, 1), "year first": (0, 1, 2)}


def seconds(text: str) -> float | None:
    """The value of "1:02:03,5", "2:03", "123.5s" or "2:03 PM"."""
    if _EXPONENT.fullmatch(text):
        return float(text)
    match = _OFFSET.fullmatch(_FRAMES.sub(r"\1:\2:\3", text).strip(" []()"))
    if not match:
        return None
    fields = [int(field) for field in match[1].split(":")]
    unit = (match[3] or "").lower()
    if unit in ("am", "pm"):
        fields = [_hour(fields[0], unit), *fields[1:], 0, 0][:3]
    whole = sum(field * 60**place for place, field in enumerate(reversed(fields)))
    return float(f"{whole}.{match[2] or 0}") / (1000 if unit == "ms" else 1)


def without_stamps(text: str) -> str:
    """Words without the "[00:12:03]" that transcribers put among them."""
    return _STAMP_IN_NOTE.sub(r"\1]", _STAMP.sub("", text)).strip()


def since_first(stamps: Sequence[str]) -> list[float | None]:
    """Seconds from the first date to each, or None for what is not a date."""
    matches = {stamp: _DATE_TIME.fullmatch(stamp) for stamp in stamps}
    readings = {
        name: [_moment(stamp, matches[stamp], order) for stamp in stamps]
        for name, order in _ORDERS.items()
    }
    # The order of day and month is the phone's. The right one has no bad dates and runs forwards.
    faults = {name: _faults(moments) for name, moments in readings.items()}
    fitting = {n: _offsets(readings[n]) for n in readings if faults[n] == min(faults.values())}
    if len(fitting) > 1:
        fitting.pop("year first", None)
    best = min(fitting, key=lambda name: max(abs(time or 0) for time in [0, *fitting[name]]))
    if any(times != fitting[best] for times in fitting.values()):
        warn(
            f"Dates such as {stamps[0]!r} could be day first or month first. "
            f"Times are counted {best}, which makes the conversation shorter."
        )
    return fitting[best]


def _moment(stamp: str, match: re.Match[str] | None, order: Sequence[int]) -> datetime | None:
    try:
        if match is None:
            moment = datetime.fromisoformat(stamp.removesuffix(" UTC"))
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
        fields = re.findall(r"\d+", match["date"])
        year, month, day = (int(fields[place]) for place in order)
        hour = _hour(int(match["hour"]), match["half"] or match["half_first"] or "")
        midnight = datetime(year + 2000 * (year < 100), month, day, tzinfo=UTC)
        minute, second = int(match["minute"]), int(match["second"] or 0)
        return midnight + timedelta(hours=hour, minutes=minute, seconds=second)
    except (ValueError, OverflowError):
        return None


def _hour(hour: int, half: str) -> int:
    if half in ("", "Uhr") or hour > 12:
        return hour
    is_late = _AFTERNOON.search(half) or (_NIGHT.search(half) and hour % 12 >= 6)
    return hour % 12 + 12 * bool(is_late)


def _faults(moments: list[datetime | None]) -> tuple[int, int]:
    known = [moment for moment in moments if moment]
    backwards = sum(before - after > timedelta(days=1) for before, after in pairwise(known))
    return len(moments) - len(known), backwards


def _offsets(moments: list[datetime | None]) -> list[float | None]:
    first = min(filter(None, moments), default=None)
    return [(moment - first).total_seconds() if moment and first else None for moment in moments]
