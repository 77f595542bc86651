"""Labelled talk as JSON lines: each has a conversation's `turns`, and `labels` as offsets."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...annotations.gold import Mark
from ...annotations.keys import GENERIC, GROUP, PERSON, UNKNOWN
from ...errors import C2Error
from ...people.lexicon import PRONOUNS
from ...turns import is_anonymous
from ..scenes import Line, Scene, genders_in
from .descriptions import is_heard_name
from .files import read_text

_EVERYBODY = "*all"
_NO_MENTION, _AMBIGUOUS = "NONE", "AMBIGUOUS"
_KINDS = (PERSON, GROUP, GENERIC, UNKNOWN, _AMBIGUOUS, _NO_MENTION)
_PRONOUN = re.compile(rf"\b(?:{'|'.join(PRONOUNS)})\b(?!\.\w)", re.IGNORECASE)


def holds_labels(path: Path) -> bool:
    """Other JSON lines, such as a transcript or a model's answers, may share a corpus's folder."""
    return '"labels"' in read_text(path)


def read_talk(path: Path) -> Iterator[Scene]:
    for number, row in enumerate(read_text(path).split("\n"), start=1):
        if not row.strip():
            continue
        try:
            yield _scene(json.loads(row))
        except (KeyError, TypeError, ValueError) as error:
            if '"turn_count"' in row:
                raise C2Error(
                    f"{path} has labels and no text. Join it to the recordings with "
                    "scripts/fetch_talk.py."
                ) from None
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise C2Error(
                f"{path}, line {number}: {cause}. A line should have `turns` of speaker and text, "
                "and `labels` of turn, start, end, kind and who."
            ) from None


def _scene(talk: dict[str, Any]) -> Scene:
    turns = [(turn["speaker"] or "", turn["text"]) for turn in talk["turns"]]
    if not all(isinstance(value, str) for turn in turns for value in turn):
        raise ValueError("a speaker or a text is not a string")
    speakers = tuple(dict.fromkeys(speaker for speaker, _ in turns if speaker))
    labels: list[list[dict[str, Any]]] = [[] for _ in turns]
    for label in talk["labels"]:
        _check(label, [text for _, text in turns])
        labels[label["turn"]].append(label)
    lines = [
        Line((speaker,) * bool(speaker), text, _marks(text, own, speakers), _non_mentions(own))
        for (speaker, text), own in zip(turns, labels, strict=True)
    ]
    # A Doc's turns have no space around them, and the marks must move with the text.
    lines = [line.edited([]) for line in _with_names_flagged(lines)]
    return Scene(tuple(lines), genders=genders_in(lines), source=str(talk.get("source", "")))


def _check(label: dict[str, Any], texts: Sequence[str]) -> None:
    turn, start, end, kind, who = (label[key] for key in ("turn", "start", "end", "kind", "who"))
    place = f"the label at {start}-{end} of turn {turn}"
    if not (0 <= turn < len(texts) and 0 <= start < end <= len(texts[turn])):
        raise ValueError(f"{place} lies outside the text")
    if kind not in _KINDS:
        raise ValueError(f"{place} has the kind {kind!r}, and not one of {', '.join(_KINDS)}")
    if not isinstance(who, list) or not all(name and isinstance(name, str) for name in who):
        raise ValueError(f"the who of {place} is not a list of names")
    if kind == PERSON and (len(who) > 1 or _EVERYBODY in who):
        raise ValueError(f"{place} is a PERSON, yet names a group")


def _marks(text: str, labels: list[dict[str, Any]], speakers: tuple[str, ...]) -> tuple[Mark, ...]:
    marks = [_mark(label, speakers) for label in labels if label["kind"] != _NO_MENTION]
    # A pronoun that was passed over must not be learned as no mention.
    taken = {offset for label in labels for offset in range(label["start"], label["end"])}
    marks += [Mark(*m.span(), None) for m in _PRONOUN.finditer(text) if m.start() not in taken]
    return tuple(sorted(marks, key=lambda mark: mark.start))


def _non_mentions(labels: list[dict[str, Any]]) -> tuple[Mark, ...]:
    return tuple(Mark(x["start"], x["end"], None) for x in labels if x["kind"] == _NO_MENTION)


def _mark(label: dict[str, Any], speakers: tuple[str, ...]) -> Mark:
    kind, who = label["kind"], sorted(label["who"])
    mark = Mark(label["start"], label["end"], None if kind == _AMBIGUOUS else kind)
    named = tuple(name for name in who if not name.startswith("?"))
    if kind == GROUP and _EVERYBODY in who:
        return replace(mark, members=speakers, entity=_EVERYBODY, is_everybody=True)
    if kind == GROUP:
        entity = "+".join(who) if set(who) - {"?"} else None
        return replace(mark, members=named, entity=entity, all_members=bool(who))
    if kind == PERSON and who:
        return replace(mark, character=named[0] if named else None, entity=who[0])
    return mark


def _with_names_flagged(lines: Sequence[Line]) -> list[Line]:
    spellings: dict[str, set[str]] = defaultdict(set)
    for line in lines:
        for mark in line.marks:
            words = line.text[mark.start : mark.end]
            if mark.character and not is_anonymous(mark.character):
                spellings[mark.character].add(mark.character)
            if mark.character and is_heard_name(words, ()):
                spellings[mark.character].add(words)

    def flagged(mark: Mark, text: str) -> Mark:
        if not mark.character:
            return mark
        words = text[mark.start : mark.end]
        return replace(mark, is_name=is_heard_name(words, spellings[mark.character]))

    return [replace(x, marks=tuple(flagged(mark, x.text) for mark in x.marks)) for x in lines]
