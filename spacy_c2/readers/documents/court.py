"""Transcripts with numbered lines: trials, depositions and hearings."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from ...turns import Turn
from ..labels.decision import find_labels
from ..wording import one_line, reads_as_talk, sounds_spoken
from .text import read_text

_NUMBERED = re.compile(r"\s*([0-9]{1,4})(?:\s+|$)")
_NOTE = re.compile(
    r"^\([^()]{1,400}\)$|\((?i:by M[rs]s?\.) [^()]{1,40}\)"
    r"|^[A-Z][A-Z .]{2,40},\s(?:.*\n){0,2}?.*\bsworn\b[^:?]{0,120} follows:$"
    r"|^(?:CERTIFICAT(?:E|ION)|C E R T I F I C A T E)$(?s:.{0,4000})\Z",
    re.MULTILINE,
)
# A deposition on video has the time of day in either margin.
_CLOCK = re.compile(r"^ *\d\d:\d\d(?::\d\d)?(?= +\d\d?\b)|(?<=   )\d\d:\d\d(?::\d\d)? *$", re.M)


def has_line_numbers(text: str) -> bool:
    lines = _lines(text)
    numbered = [place for place in _numbers(lines) if not _NUMBERED.fullmatch(lines[place])]
    return len(numbered) >= 4 and len(numbered) * 3 >= len(lines)


def read_court(text: str) -> list[Turn]:
    lines = _unnumbered(_lines(text))
    marks = find_labels(lines)
    uses = Counter(mark.person for mark in marks.values())
    start = next((p for p, m in marks.items() if uses[m.person] > 1 or sounds_spoken(lines[p])), 0)
    # The title page and the appearances have labels too.
    if sum(map(reads_as_talk, lines[:start])) * 3 < start:
        lines = lines[start:]
    turns = read_text(_NOTE.sub("", "\n".join(lines)))
    return [turn if turn.cues else replace(turn, text=one_line(turn.text)) for turn in turns]


def _lines(text: str) -> list[str]:
    # Reporters' software pads with middle dots.
    return [line for line in _CLOCK.sub("", text.replace("·", " ")).split("\n") if line.strip()]


def _numbers(lines: list[str]) -> dict[int, int]:
    """The line numbers by their place. A page's number, or one in speech, is out of sequence."""
    found = [(p, int(match[1])) for p, line in enumerate(lines) if (match := _NUMBERED.match(line))]
    pairs = (pair for step in (1, 2) for pair in zip(found, found[step:], strict=False))
    return dict(sorted(one for a, b in pairs if a[1] + 1 == b[1] for one in (a, b)))


def _unnumbered(lines: list[str]) -> list[str]:
    """The lines without their numbers, and without what stands between two pages."""
    numbers = _numbers(lines)
    breaks = [(a, b) for a, b in pairwise(numbers) if numbers[b] != numbers[a] + 1]
    if breaks:
        breaks += [(-1, min(numbers)), (max(numbers), len(lines))]
    margins = {place for last, first in breaks for place in range(last + 1, first)}
    words = (_NUMBERED.sub("", line, 1) if p in numbers else line for p, line in enumerate(lines))
    return [line.strip() for place, line in enumerate(words) if line and place not in margins]
