"""Labels for free: a name that is said again becomes a pronoun, whose answer is known."""

import re
from dataclasses import replace

from ..annotations.gold import Mark
from ..people.lexicon import FEMALE, MALE
from .scenes import Line, Scene

_REACH = 3  # turns back to the person's last mention
# Only places where the pronoun's case is plain, and the name cannot be a call.
_BEFORE_SUBJECT = re.compile(r"(^|[.?!] |, |\b(but|because|that|when|if|so|think|said) )$")
_AFTER_SUBJECT = re.compile(
    r" (is|was|has|had|does|did|would|could|just|never|always|said|says|told|got|wants|thinks)"
    r"(n['’]t)? (?!you|that|it|this|there|the)"
)
_BEFORE_OBJECT = re.compile(r"\b(to|with|about|for|at|from|tell|told|see|saw|ask|asked) $")
_AFTER_OBJECT = re.compile(r"[.?!,]|$| (?!and |or )[a-z]")
_SUBJECT, _OBJECT = {MALE: "he", FEMALE: "she"}, {MALE: "him", FEMALE: "her"}


def with_pronouns(scene: Scene) -> Scene:
    last_turn: dict[str | None, int] = {}
    lines = []
    for turn, line in enumerate(scene.lines):
        edits, marks = [], []
        for mark in line.marks:
            is_recent = turn - last_turn.get(mark.entity, -_REACH - 1) <= _REACH
            gender = scene.genders.get(mark.entity or "")
            pronoun = _pronoun(line, mark, gender) if mark.is_name and is_recent and gender else ""
            if pronoun:
                edits.append((mark.start, mark.end, pronoun))
            if mark.is_name or mark.entity in last_turn:
                last_turn[mark.entity] = turn
            marks.append(replace(mark, is_name=False) if pronoun else mark)
        apart = all(a[1] <= b[0] for a, b in zip(edits, edits[1:], strict=False))
        lines.append(replace(line, marks=tuple(marks)).edited(edits) if apart else line)
    return replace(scene, lines=tuple(lines))


def _pronoun(line: Line, mark: Mark, gender: int) -> str:
    before, after = line.text[: mark.start], line.text[mark.end :]
    if mark.entity in line.speakers:
        return ""
    if _BEFORE_SUBJECT.search(before) and _AFTER_SUBJECT.match(after):
        opens = before.rstrip()[-1:] in ("", ".", "?", "!")
        return _SUBJECT[gender].capitalize() if opens else _SUBJECT[gender]
    return _OBJECT[gender] if _BEFORE_OBJECT.search(before) and _AFTER_OBJECT.match(after) else ""
