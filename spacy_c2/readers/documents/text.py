"""Labelled text and Markdown, with or without times: meetings, podcasts, records, IRC, prose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...turns import Turn, is_placeholder
from ..labels.decision import find_labels
from ..labels.names import label_of, looks_like_speaker
from ..labels.shapes import Mark, Shape
from ..pieces import Piece, join
from ..times import CLOCK, seconds, without_stamps
from .front_matter import front_matter, notes_between, notes_end
from .furniture import is_aside, is_direction, is_heading, plain_lines

_DAY = r"(?:\d{4}-\d\d-\d\d[ T]|[A-Z][a-z]{2} \d\d )?"
_RANGE = rf"({CLOCK}(?: ?[AP]M)?)(?:\]? {{0,3}}(?:-->|[-–—]|to) {{0,3}}\[?{CLOCK})?"
_STAMP_LINE = re.compile(rf"[#*_ ]{{0,9}}[\[(]?{_RANGE}[\])]?[:*_]{{0,3}}")
_BRACKETED = re.compile(rf"[\[(]{_DAY}{_RANGE}[\])](?:\s?[-–—:](?=\s))?\s*")
_BARE = re.compile(rf"{_DAY}{_RANGE}Z?(?:\s?[-–—|:])?\s+")
_AFTER_NAME = re.compile(
    rf"([^:]{{1,80}}?)(?::\s{{0,3}}|\s{{0,3}})[\[(]{_RANGE}[\])]:?\s*"
    rf"|([^:]{{1,80}}?)(?: [-–|•])?\s{{1,3}}({CLOCK}):(?:\s+|$)"
    r"|([^:]{1,80}):\s{1,3}(\d\d:\d\d:\d\d)(?:\s+|$)"
    rf"|([^:]{{1,80}}?) {{2,8}}({CLOCK}) (?![AP]M$)(?=\S)"
)
_ZOOM_CHAT = re.compile(r"^From {1,3}([^:]{1,80}?)(?: {1,3}[Tt]o {1,3}[^:]{1,80})? ?:")
# As in "Ana: (smiling) Hello."
_MANNER = re.compile(r"^\([a-z][^()\n]{2,80}\) (?=[A-Z])")
_BULLET = re.compile(r"(?:[-*•]|>{1,3})\s+")
_IRC_NOTICE = re.compile(r"(?:\*{1,4}|-!-|-{2,3}>?|<--|=[=!]=)\s")
_WEECHAT_NICK = re.compile(r"(?<=^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\t)([@+%]?[\w\[|][^\s:]{0,30})\t")


class _Line(NamedTuple):
    text: str
    time: float | None = None
    # The time of the last timestamp on a line of its own.
    section_time: float | None = None
    # Empty unless the line starts with a label.
    speakers: tuple[str, ...] = ()
    is_action: bool = False


def read_text(text: str, keep_action: bool = False) -> list[Turn]:
    runs: list[list[_Line]] = []
    for line in _speech_lines(text, keep_action):
        is_timed = line.time is not None and bool(runs) and any(one.text for one in runs[-1])
        if not runs or line.speakers or is_timed or line.is_action or runs[-1][0].is_action:
            runs.append([])
        runs[-1].append(line)
    pieces = []
    speakers: tuple[str, ...] = ()
    for run in runs:
        first = run[0]
        words = re.sub("\n{3,}", "\n\n", "\n".join(line.text for line in run).strip())
        # A label can stand alone on its line, above the words and their time.
        times = [*(line.time for line in reversed(run)), first.section_time]
        time = next((time for time in times if time is not None), None)
        if first.speakers:
            speakers = first.speakers
            words = _MANNER.sub(lambda note: note[0] if is_aside(note[0]) else "", words)
        # Without times, lines are turns as somebody wrote them, not cues as a machine cut them.
        opens = bool(first.speakers) and (time is None or any(map(is_placeholder, speakers)))
        pieces.append(Piece(() if first.is_action else speakers, words, time, opens))
    return join(pieces)


def read_prose(text: str) -> list[Turn]:
    return join([Piece((), "\n".join(plain_lines(text)))])


def labels_in(lines: list[str]) -> list[Mark]:
    return list(find_labels([line.text for line in _timed_lines(lines)]).values())


def _speech_lines(text: str, keep_action: bool) -> Iterator[_Line]:
    lines = list(_timed_lines(plain_lines(text)))
    lines = lines[notes_end([line.text for line in lines]) :]
    marks = find_labels([line.text for line in lines])
    words = {place: lines[place].text[mark.end :].strip() for place, mark in marks.items()}
    texts = [f"{marks[p].label}: {words[p]}" if p in marks else x.text for p, x in enumerate(lines)]
    # In prose, nothing tells a title from a first line.
    front = front_matter(texts, {mark.label for mark in marks.values()}) if marks else set()
    notes = notes_between(texts, marks) if marks else set()
    is_irc = sum(mark.shape is Shape.ANGLE for mark in marks.values()) * 2 > len(marks)
    for place, line in enumerate(lines):
        above = lines[place - 1].text if place else ""
        is_title = place in front and line.time is None
        if is_title or place in notes or is_heading(texts[place].rstrip(), above):
            continue
        if place in marks:
            yield line._replace(text=words[place], speakers=marks[place].speakers)
        # Words that are brought in by a colon are speech, whatever they look like.
        elif is_direction(line.text) and (not above.endswith(":") or place - 1 in marks):
            if keep_action:
                yield line._replace(text=line.text.strip("*_ ")[1:-1], is_action=True)
        elif not (is_irc and _IRC_NOTICE.match(line.text)):
            yield line


def _timed_lines(lines: list[str]) -> Iterator[_Line]:
    section_time = waiting = None
    all_timed = sum(bool(_BARE.match(line)) for line in lines) * 2 > max(sum(map(bool, lines)), 4)
    for line in lines:
        if stamp := _STAMP_LINE.fullmatch(line):
            section_time = waiting = seconds(stamp[1])
            continue
        words, time = _split_time(_WEECHAT_NICK.sub(r"<\1> ", line), all_timed)
        if words:
            time, waiting = waiting if time is None else time, None
        yield _Line(without_stamps(words), time, section_time)


def _split_time(line: str, all_timed: bool = False) -> tuple[str, float | None]:
    """A line as plain `Name: words`, and the time that stood before or after the name."""
    if (bullet := _BULLET.match(line)) and _AFTER_NAME.match(line, bullet.end()):
        line = line[bullet.end() :]
    if stamp := _BRACKETED.match(line):
        return line[stamp.end() :], seconds(stamp[1])
    if stamp := _BARE.match(line):
        rest = _ZOOM_CHAT.sub(r"\1:", line[stamp.end() :])
        # "10:30 suits me" is speech.
        if all_timed or label_of(rest) or rest.startswith("<") or stamp[1].count(":") == 2:
            return rest, seconds(stamp[1])
    if stamp := _AFTER_NAME.match(line):
        name, time = filter(None, stamp.groups())
        if looks_like_speaker(name) or line.startswith(f"{name}:"):
            return f"{name}: {line[stamp.end() :]}".rstrip(), seconds(time)
    return line, None
