"""A name and a time on one line, and the words below: Otter, newer Teams, Zoom's saved captions."""

import re
from collections import Counter
from typing import NamedTuple

from ...turns import Turn, is_placeholder
from ..labels.names import OPENER, label_of, looks_like_speaker
from ..pieces import Piece, join
from ..times import CLOCK, seconds, without_stamps
from ..wording import ends_sentence, one_line, reads_as_talk
from .front_matter import front_matter
from .furniture import is_direction, is_heading, plain_lines

_NAME = r"(?P<name>[^\s:](?:[^:]{0,78}?[^\s:])?)"
_TIME = rf"[\[(]?(?P<time>{CLOCK}(?: [AP]M)?)[\])]?"
_STAMP = re.compile(_TIME)
# Each layout, and whether it is plain enough that a line of speech could have it by chance.
_LAYOUTS = (
    (re.compile(rf"\[{_NAME}\] {_TIME}"), False),
    (re.compile(rf"{_NAME}(?:\t| {{2}})\s{{0,20}}{_TIME}"), False),
    (re.compile(rf"{_NAME}(?: [-–|•·]|:)? {_TIME}"), True),
    (re.compile(rf"@?{_TIME}(?: [-–|•·])?\s{{1,4}}{_NAME}"), True),
    (re.compile(rf"{_NAME}\n{_TIME}"), True),
    (re.compile(rf"{_TIME}\n{_NAME}"), True),
)
_TIME_AT_EDGE = re.compile(rf"^@?{_TIME}|\d:\d\d[\])]?$")
_DATE = re.compile(r"\b(?:19|20)\d\d\b|\d/\d")
# Teams' transcript pane spells each time out for screen readers.
_SPELT = r"(?=\d)(?:(\d\d?) hours? ?)?(?:(\d\d?) minutes? ?)?(?:(\d\d?) seconds?)?"
_SPELT_HEADING = re.compile(rf"^(\S.{{0,79}}?) {_SPELT}$", re.MULTILINE)
# Initials, the name, and the time both in words and in figures.
_CARD = re.compile(rf"^(?:[A-Z]{{1,3}}\n)?(.{{1,80}})\n{_SPELT}\d\d?(?::\d\d){{1,2}}\n(?=\1)", re.M)


class _Heading(NamedTuple):
    name: str
    time: float | None
    height: int


def read_otter(text: str) -> list[Turn]:
    lines = _with_plain_headings(plain_lines(text))
    headings = _find_headings(lines)
    first = min(headings, default=len(lines))
    # Otter gives a time alone to speech that it has no speaker for.
    first = next((p for p in range(first) if re.fullmatch(rf"(?=0:){CLOCK}", lines[p])), first)
    names = {heading.name for heading in headings.values()}
    notices = {f"{name} {verb} the meeting" for name in names for verb in ("joined", "left")}
    front = front_matter(lines[:first], names)
    pieces = [Piece((), line) for place, line in enumerate(lines[:first]) if place not in front]
    speakers: tuple[str, ...] = ()
    time, opens, words_start = None, False, first
    for place, line in enumerate(lines[first:], start=first):
        if heading := headings.get(place):
            speakers, time, opens = (heading.name,), heading.time, is_placeholder(heading.name)
            words_start = place + heading.height
        elif place < words_start or line in notices:
            continue
        elif stamp := _STAMP.fullmatch(line):
            time = seconds(stamp["time"])
        elif not is_heading(line) and not is_direction(line):
            pieces.append(Piece(speakers, one_line(without_stamps(line)), time, opens))
            time, opens = None, False
    return join(pieces)


def count_headings(lines: list[str]) -> int:
    """How many headings have words below them that are not `Name: words`."""
    lines = _with_plain_headings(lines)
    below = (place + heading.height for place, heading in _find_headings(lines).items())
    return sum(place < len(lines) and not label_of(lines[place]) for place in below)


def _with_plain_headings(lines: list[str]) -> list[str]:
    """Lines with `Ana 1 minute 3 seconds` as `Ana  0:01:03`, and without the card above it."""
    text = "\n".join(filter(None, lines))
    names = {card[1] for card in _CARD.finditer(text)}

    def plain(line: re.Match[str]) -> str:
        return "{}  {}:{:0>2}:{:0>2}".format(*line.groups("0")) if line[1] in names else line[0]

    return _SPELT_HEADING.sub(plain, _CARD.sub("", text)).split("\n") if text else []


def _find_headings(lines: list[str]) -> dict[int, _Heading]:
    """The headings of the layout that fits most lines, by their place."""
    return max((_headings(lines, *layout) for layout in _LAYOUTS), key=len)


def _headings(lines: list[str], layout: re.Pattern[str], is_plain: bool) -> dict[int, _Heading]:
    height = 1 + (r"\n" in layout.pattern)
    found = {}
    for place in range(len(lines)):
        match = layout.fullmatch("\n".join(lines[place : place + height]).lstrip("# "))
        if match and "\n" not in match["name"] and not _STAMP.fullmatch(match["name"]):
            found[place] = _Heading(match["name"], seconds(match["time"]), height)
    uses = Counter(heading.name for heading in found.values())

    def is_name(name: str) -> bool:
        is_talk = reads_as_talk(name) and not looks_like_speaker(name)
        if (is_talk or _DATE.search(name)) and uses[name] == 1:
            return False
        if not is_plain:
            return True
        if OPENER.fullmatch(name):
            return False
        is_capitalised = not name[0].islower() and looks_like_speaker(name)
        is_sentence = ends_sentence(name) and not re.search(r" [A-Z][a-z]?\.$", name)
        return not is_sentence and (is_capitalised or (uses[name] > 1 and len(name.split()) <= 4))

    last = len(lines) - height * is_plain
    headings = {place: h for place, h in found.items() if is_name(h.name) and place < last}
    # In captions with a time on every line, a few lines look like names by chance.
    is_chance = is_plain and len(headings) * 4 < sum(bool(_TIME_AT_EDGE.search(x)) for x in lines)
    return {} if is_chance else headings
