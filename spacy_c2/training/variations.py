"""Varies a labelled scene in the ways that real transcripts vary."""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from ..annotations.gold import Mark
from ..annotations.keys import GENERIC, GROUP
from .scenes import Line, Scene

_PUNCTUATION = re.compile(r"""(?:[.,;:!?"“”()\[\]…—–]|--+|(?<!\w)['‘’-]|['‘’-](?!\w)|\s)+""")
_FILLER = re.compile(r"you know(?:[,.?!]| what\?)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.?!]) (?=[A-Z])")


def as_recognised(scene: Scene) -> Scene:
    """In lower case and without punctuation, as a plain speech recogniser writes."""
    lines = []
    for line in scene.lines:
        runs = (run for run in _PUNCTUATION.finditer(line.text) if run[0] != " ")
        line = line.edited([(*run.span(), " ") for run in runs])
        lowered = "".join(letter.lower()[0] for letter in line.text)
        lines.append(replace(line, text=lowered))
    return replace(scene, lines=tuple(lines))


def in_capitals(scene: Scene) -> Scene:
    """As television captions are written."""
    lines = (
        replace(line, text="".join(letter.upper()[0] for letter in line.text))
        for line in scene.lines
    )
    return replace(scene, lines=tuple(lines))


def without_speakers(scene: Scene) -> Scene:
    return replace(scene, lines=tuple(replace(line, speakers=()) for line in scene.lines))


def without_groups(scene: Scene) -> Scene:
    """With singular mentions only, as when they are given in the paper's setting."""
    lines = (
        replace(
            line, marks=tuple(replace(m, kind=None) if m.kind == GROUP else m for m in line.marks)
        )
        for line in scene.lines
    )
    return replace(scene, lines=tuple(lines))


def with_generic_filler(scene: Scene) -> Scene:
    """A filler "you know" names nobody, where the Friends corpus gives it the listener."""

    def mended(line: Line, mark: Mark) -> Mark:
        opens_clause = line.text[: mark.start].rstrip()[-1:] in ",.?!-"
        is_filler = mark.kind and opens_clause and _FILLER.match(line.text, mark.start)
        return Mark(mark.start, mark.end, GENERIC) if is_filler else mark

    lines = (replace(x, marks=tuple(mended(x, mark) for mark in x.marks)) for x in scene.lines)
    return replace(scene, lines=tuple(lines))


def joined(scenes: Sequence[Scene]) -> Scene:
    """One after another with nothing to mark the cuts. Only people with a name carry over."""

    def own(mark: Mark, number: int) -> Mark:
        is_local = mark.entity and not mark.character
        return replace(mark, entity=f"{mark.entity} {number}") if is_local else mark

    lines: list[Line] = []
    genders: dict[str, int] = {}
    for number, scene in enumerate(scenes):
        lines += [replace(x, marks=tuple(own(m, number) for m in x.marks)) for x in scene.lines]
        genders |= scene.genders | {f"{who} {number}": g for who, g in scene.genders.items()}
    return Scene(tuple(lines), scenes[0].cast, genders)


def split(scene: Scene, max_words: int, random: Random) -> list[Scene]:
    """Pieces of about equal length, cut between turns or, in a long turn, between sentences."""
    count = -(-scene.word_count // max_words)
    if count <= 1:
        return [scene]
    size = scene.word_count / count
    pieces: list[list[Line]] = [[]]
    room = size * random.uniform(0.7, 1.3)
    for line in scene.lines:
        while line.text:
            head, line = _cut(line, room)
            pieces[-1].append(head)
            room -= len(head.text.split())
            if room <= 0 or line.text:
                pieces.append([])
                room = size
    return [replace(scene, lines=tuple(lines)) for lines in pieces if lines]


def _cut(line: Line, words: float) -> tuple[Line, Line]:
    length = len(line.text)
    found = _SENTENCE_END.search(line.text, int(6 * words))
    at = found.start() if found else length
    head = replace(line, marks=tuple(mark for mark in line.marks if mark.end <= at))
    tail = replace(line, marks=tuple(mark for mark in line.marks if mark.start >= at))
    return head.edited([(at, length, "")]), tail.edited([(0, at, "")])
