"""The timed blocks that WebVTT, SRT and older Teams transcripts share.

webvtt-py drops words that follow a blank line in a cue, and srt takes more than linear time on
some input. Neither reads Teams' layout or names the line of a fault, so this module does.
"""

import re
from typing import NamedTuple

from ...errors import C2Error
from ..times import seconds

_TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,6})?"
# YouTube's SBV has a comma for the arrow.
_ARROW = r"\s{0,40}(?:--?|[–—]) ?>\s{0,40}|(?<=\.\d{3}),(?=[\d:]{7,8}\.\d{3}$)"
_TIMING = re.compile(rf"({_TIME})(?:{_ARROW}){_TIME}(?:\s.*)?")
_BROKEN_TIMING = re.compile(r"\w{0,4}:[\w:.,]{0,20} {0,9}-->|-->|\d\d:\d\d:\d\d[.,][\d:., >-]*$")
# A comment starts a block, and runs to an empty line or to the next cue.
_COMMENT = re.compile(
    r"\n[ \t]*\n[ \t]*(?:NOTE|STYLE|REGION)(?!\S|.*-->).*(?:\n(?!.*-->)[ \t]*\S.*)*"
)
_UNPADDED = re.compile(r"\d{1,2}:\d:|\d{1,2}:\d{1,2}:\d\.")
_INDEX = re.compile(r"[0-9]{1,9}")


class TimedBlock(NamedTuple):
    time: float | None
    lines: list[str]


def has_cues(text: str) -> bool:
    lines = (line.strip() for line in text.split("\n", 200)[:200])
    return text.lstrip().startswith("WEBVTT") or any(map(_TIMING.fullmatch, lines))


def read_blocks(text: str) -> tuple[list[TimedBlock], bool]:
    """The cues of a file, and whether their times are written as only Teams writes them."""
    is_vtt = text.lstrip().startswith("WEBVTT")
    stamps: list[str] = []
    bodies: list[list[str]] = [[]]
    if is_vtt:
        text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    index = 0
    for number, line in enumerate((line.strip() for line in text.split("\n")), start=1):
        if timing := _TIMING.fullmatch(line):
            index = _pop_identifier(bodies[-1], index, not stamps, is_vtt)
            stamps.append(timing[1])
            bodies.append([])
        elif _BROKEN_TIMING.match(line):
            raise C2Error(
                f"Line {number} is a broken cue time, {line[:60]!r}. "
                "Write it as 00:01:02.000 --> 00:01:04.000."
            )
        else:
            bodies[-1].append(line)
    # Teams pads no field, so its 0:0:2.90 is two seconds and ninety milliseconds.
    unpadded = any(map(_UNPADDED.match, stamps))
    if unpadded:
        stamps = [re.sub(r"(?<=\.)\d+", lambda part: part[0].zfill(3), stamp) for stamp in stamps]
    cues = zip(stamps, bodies[1:], strict=True)
    return [TimedBlock(seconds(stamp), list(filter(None, body))) for stamp, body in cues], unpadded


def _pop_identifier(lines: list[str], index: int, is_first: bool, is_vtt: bool) -> int:
    """Take the next cue's number or name off the end of a cue. Gives the number."""
    touches_timing = bool(lines and lines[-1])
    while lines and not lines[-1]:
        lines.pop()
    starts_block = touches_timing and len(lines) > 1 and not lines[-2]
    number = int(lines[-1]) if lines and _INDEX.fullmatch(lines[-1]) else None
    # A cue's words can be a bare number too.
    is_next = number == index + 1 and (index > 0 or is_first)
    if number is not None and (starts_block or is_next):
        lines.pop()
        return number
    if is_vtt and starts_block:
        lines.pop()
    return index
