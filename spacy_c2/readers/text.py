"""`Name: words` text and Markdown, with or without times: Google Meet, podcasts, Rev, prose."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..turns import Turn, is_placeholder, looks_like_speaker
from .front_matter import front_matter, notes_end, notes_start
from .furniture import is_aside, is_direction, is_heading, label_of, plain_lines
from .labels.layout import labelled_turns, with_colons, without_prefixes
from .pieces import Piece, join
from .times import CLOCK, seconds, without_stamps

_RANGE = rf"({CLOCK}(?: ?[AP]M)?)(?:\]? {{0,3}}(?:-->|[-–—]|to) {{0,3}}\[?{CLOCK})?"
_STAMP_LINE = re.compile(rf"[#*_ ]{{0,9}}[\[(]?{_RANGE}[\])]?[:*_]{{0,3}}")
_BRACKETED = re.compile(rf"[\[(]{_RANGE}[\])](?:\s?[-–—:](?=\s))?\s*")
_BARE = re.compile(rf"(?:\d{{4}}-\d\d-\d\d (?=\S{{8}}\sFrom ))?{_RANGE}(?:\s?[-–—|:])?\s+")
_AFTER_NAME = re.compile(
    rf"([^:]{{1,80}}?)(?::\s{{0,3}}|\s{{0,3}})[\[(]{_RANGE}[\])]:?\s*"
    rf"|([^:]{{1,80}}?)(?: [-–|•])?\s{{1,3}}({CLOCK}):(?:\s+|$)"
    r"|([^:]{1,80}):\s{1,3}(\d\d:\d\d:\d\d)(?:\s+|$)"
    rf"|([^:]{{1,80}}?) {{2,8}}({CLOCK}) (?![AP]M$)(?=\S)"
)
_ZOOM_CHAT = re.compile(r"From {1,3}([^:]{1,80}?)(?: {1,3}[Tt]o {1,3}[^:]{1,80})? ?:")
_BRACKETED_NAME = re.compile(
    r"^(?:\[([^\[\]:]{1,80})\]:|[\[(]((?i:speaker)[ _][\w?]{1,3})[\])])(?= (?!http))"
)
# As in "Ana: (smiling) Hello."
_MANNER = re.compile(r"^\([a-z][^()\n]{2,80}\) (?=[A-Z])")
_BULLET = re.compile(r"(?:[-*•]|>{1,3})\s+")


class _Line(NamedTuple):
    text: str
    time: float | None = None
    # The time of the last timestamp on a line of its own.
    section_time: float | None = None


def read_text(text: str) -> list[Turn]:
    lines = _speech_lines(text)
    starts = list(accumulate((len(line.text) + 1 for line in lines), initial=0))
    speech = "\n".join(line.text for line in lines)
    pieces = []
    for turn in labelled_turns(speech):
        first, last = bisect_left(starts, turn.start + 1) - 1, bisect_left(starts, turn.end)
        # A label can stand alone on its line, above the words.
        above = lines[first - 1] if first and turn.start == starts[first] else lines[first]
        times = (lines[first].time, above.time if above.text.endswith(":") else None)
        time = next((t for t in (*times, lines[first].section_time) if t is not None), None)
        # Without times, lines are turns as somebody wrote them, not cues as a machine cut them.
        opens = time is None or any(map(is_placeholder, turn.speakers))
        timed = (place for place in range(first + 1, last) if lines[place].time is not None)
        cuts = [(turn.start, time), *((starts[p], lines[p].time) for p in timed), (turn.end, None)]
        for (start, time), (end, _) in pairwise(cuts):
            words = speech[start:end]
            if turn.speakers and start == turn.start:
                words = _MANNER.sub(lambda note: note[0] if is_aside(note[0]) else "", words)
            pieces.append(Piece(turn.speakers, words, time, opens and start == turn.start))
    return join(pieces)


def count_labelled(lines: list[str]) -> int:
    return sum(label_of(_split_time(line)[0]) is not None for line in lines)


def _speech_lines(text: str) -> list[_Line]:
    lines = list(_timed_lines(plain_lines(text)))
    lines = lines[notes_end([line.text for line in lines]) :]
    lines = lines[: notes_start([line.text for line in lines])]
    texts = with_colons(without_prefixes([line.text for line in lines]))
    lines = [line._replace(text=text) for line, text in zip(lines, texts, strict=True)]
    speakers = {label for text in texts if (label := label_of(text))}
    # In prose, nothing tells a title from a first line.
    front = front_matter(texts, speakers) if speakers else set()
    kept: list[_Line] = []
    for place, line in enumerate(lines):
        above = texts[place - 1] if place else ""
        # Words that are brought in by a colon are speech, whatever they look like.
        is_note = is_heading(line.text, above) or (
            is_direction(line.text) and not (above.endswith(":") and not label_of(above))
        )
        is_title = place in front and line.time is None
        if not is_note and not is_title and (line.text or (kept and kept[-1].text)):
            kept.append(line)
    return kept


def _timed_lines(lines: list[str]) -> Iterator[_Line]:
    section_time = waiting = None
    all_timed = sum(bool(_BARE.match(line)) for line in lines) * 2 > max(sum(map(bool, lines)), 4)
    for line in lines:
        if stamp := _STAMP_LINE.fullmatch(line):
            section_time = waiting = seconds(stamp[1])
            continue
        words, time = _split_time(line, all_timed)
        if words:
            time, waiting = waiting if time is None else time, None
        yield _Line(without_stamps(words), time, section_time)


def _split_time(line: str, all_timed: bool = False) -> tuple[str, float | None]:
    """A line as plain `Name: words`, and the time that stood before or after the name."""
    if bullet := _BULLET.match(line):
        rest = line[bullet.end() :]
        line = rest if label_of(rest) or _AFTER_NAME.match(rest) else line
    if stamp := _BRACKETED.match(line):
        return _BRACKETED_NAME.sub(r"\1\2:", line[stamp.end() :]), seconds(stamp[1])
    if stamp := _BARE.match(line):
        rest = line[stamp.end() :]
        if chat := _ZOOM_CHAT.match(rest):
            rest = f"{chat[1]}:{rest[chat.end() :]}"
        # "10:30 suits me" is speech.
        if all_timed or label_of(rest) or stamp[1].count(":") == 2:
            return rest, seconds(stamp[1])
    if stamp := _AFTER_NAME.match(line):
        name, time = filter(None, stamp.groups())
        if looks_like_speaker(name) or line.startswith(f"{name}:"):
            return f"{name}: {line[stamp.end() :]}".rstrip(), seconds(time)
    return _BRACKETED_NAME.sub(r"\1\2:", line), None
