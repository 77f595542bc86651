"""The ways in which a line can be marked as somebody's."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from ...turns import split_joint
from ..wording import one_line
from .parts import split_label, without_manner

_BOLD = r"(?:\*\*|__)?"
_COLON = (
    rf"{_BOLD}(?:\[([^\[\]:]{{1,80}})\]|([^\s:：*][^:：*]{{0,160}}?)){_BOLD}[:：]{_BOLD}"
    r"(?!//|(?<=\d:)\d|(?<=\]:) <?(?:data|https?):)"
)
_TITLE = (
    r"(?:(?:Mrs?|Ms|Dr|MRS?|MS|DR)\.|Miss|The|Senator|Representative|Chair(?:(?:wo)?man)?"
    r"|Secretary|General|Admiral|Ambassador|Governor|Judge)"
)
_WORD = r"[^\W\d_a-z](?:[\w'’]|-(?!-)){0,30}"
_NAME = rf"(?:[A-Z][a-z]{{0,3}}\. )?{_WORD}(?: (?:[A-Z]\.|{_WORD}|van|von|der?|la)){{0,4}}"
_JOB = r"(?: ?-- ?| [-–—] |—|,  ?)[A-Z][^:?!]{1,120}?|(?: \([A-Z][^():]{0,60}\)){2}"
# Hansard puts a minister's name after the office.
_OFFICE = re.compile(rf"The [A-Z][^():.]{{0,80}} (?:of|for) [^():.]{{1,80}} \(({_NAME})\)(:|$)")
_HAS_JOB_TITLE = re.compile(r"[|(@]| [-–] |, .* (?:of|for) ")


class Shape(Enum):
    """Each pattern has the label in one of its groups, and ends where the words start."""

    COLON = re.compile(rf"(?![-•>#]+ |\d{{1,4}}\) |\d{{1,4}}\. ){_COLON}")
    LISTED = re.compile(rf"(?:#{{1,6}}|\d{{1,4}}[.)]|[-*•]|>{{1,3}})\s+{_COLON}")
    ANGLE = re.compile(r"<[@+% ]?([^\s<>:/=]{1,40}(?: [^\s<>:=]{1,20}){0,2})>\s")
    BRACKET = re.compile(
        r"\[([A-Z][^\[\]:]{0,40}?)(?:, [a-z ]{1,30})?\] +(?=[^\s\[])"
        r"|[\[(]((?i:speaker)[ _]\S{1,3})[\])]"
    )
    SEMICOLON = re.compile(r"([^;:]{1,40});\t|([A-Z][A-Z .\d]{1,40}); ")
    DASH = re.compile(r"([A-Z][^:]{0,40}?) [-–—] ")
    # "Mr. ROE of Ohio. Thank you" in a legislature, and "Q. Did you?" in a court.
    RECORD = re.compile(
        rf"({_TITLE}(?: {_WORD}){{1,3}}(?: of {_NAME}| pro tempore)?)"
        r"(?: \([^()]{1,60}\)| \[[a-z ]{1,20}\])?\. |([QA])(?:\.(?:\s|$)|\t|  )"
    )
    # "Ana Silva -- Acme -- Analyst" on a line of its own, in an earnings call.
    ABOVE = re.compile(rf"({_NAME})(?:(?<=\w){_JOB})?(?<![a-z]{{4}}\.)(?:,? +\[\d+\])?$")


class Mark(NamedTuple):
    """A label, and the offset in its line at which the words start."""

    label: str
    shape: Shape
    end: int

    @property
    def speakers(self) -> tuple[str, ...]:
        return (self.label,) if _HAS_JOB_TITLE.search(self.label) else split_joint(self.label)

    @property
    def person(self) -> str:
        """What the labels of one person share, whatever their case and trimmings."""
        return split_label(self.label).name.casefold()


def possible_marks(line: str) -> Iterator[Mark]:
    start = len(line) - len(line.lstrip().lstrip("\ufeff"))
    line = line.rstrip()
    if minister := _OFFICE.match(line, start):
        yield Mark(minister[1], Shape.COLON if minister[2] else Shape.ABOVE, minister.end())
        return
    for shape in Shape:
        match = shape.value.match(line, start)
        if match and (label := one_line(next(filter(None, match.groups())))):
            yield Mark(without_manner(label), shape, match.end())
