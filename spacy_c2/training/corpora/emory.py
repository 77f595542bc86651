"""The JSON of Emory NLP's Character Identification corpus."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from ...annotations.gold import Mark, is_name
from ...annotations.keys import GENERIC, GROUP, PERSON, UNKNOWN
from ...errors import C2Error
from ...people.lexicon import Form, pronoun_form
from ..scenes import Line, Scene, genders_in
from .files import read_text

_KINDS = {"#GENERAL#": GENERIC, "#OTHER#": UNKNOWN}
_LOST_MEMBER = "#UNKNOWN#"


def read_emory(path: Path, seasons: Collection[int] = ()) -> Iterator[Scene]:
    try:
        scenes = [
            tuple(_read_line(u) for u in scene["utterances"] if u["tokens"])
            for episode in json.loads(read_text(path))["episodes"]
            if not seasons or int(re.findall(r"\d+", episode["episode_id"])[0]) in seasons
            for scene in episode["scenes"]
        ]
    except C2Error:
        raise
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise C2Error(
            f"{path} is not in the Character Identification schema ({error!r}). "
            "Check that the file is whole, or name another --format."
        ) from None
    genders = genders_in([line for lines in scenes for line in lines])
    for lines in scenes:
        if any(mark.kind for line in lines for mark in line.marks):
            present = {mark.entity for line in lines for mark in line.marks}
            present |= {speaker for line in lines for speaker in line.speakers}
            yield Scene(lines, genders={k: v for k, v in genders.items() if k in present})


def _read_line(utterance: dict[str, Any]) -> Line:
    words = [word for sentence in utterance["tokens"] for word in sentence]
    text = " ".join(utterance["transcript"].split())
    if text.replace(" ", "") != "".join(words):
        text = " ".join(words)
    marks, position = [], 0
    for sentence, entities in zip(
        utterance["tokens"], utterance["character_entities"], strict=True
    ):
        places = []
        for word in sentence:
            start = text.index(word, position)
            position = start + len(word)
            places.append((start, position))
        for first, after, *names in sorted(entities):
            start, end = places[first][0], places[after - 1][1]
            marks.append(_mark(start, end, text[start:end], names, first == 0))
        marked = {index for first, after, *_ in entities for index in range(first, after)}
        marks += [
            Mark(*places[index], None)
            for index, word in enumerate(sentence)
            if index not in marked and pronoun_form(word) not in (None, Form.THEY)
        ]
    speakers = tuple(name.replace("#ALL#", "All") for name in utterance["speakers"])
    return Line(speakers or ("Unknown",), text, tuple(sorted(marks, key=lambda m: m.start)))


def _mark(start: int, end: int, words: str, names: list[str], opens_sentence: bool) -> Mark:
    if len(names) > 1:
        whole = _LOST_MEMBER not in names
        members = tuple(name for name in names if not name.startswith("#"))
        entity = "+".join(sorted(names)) if whole else None
        return Mark(start, end, GROUP, members=members, entity=entity, all_members=whole)
    if names[0] in _KINDS:
        return Mark(start, end, _KINDS[names[0]])
    named = is_name(words, names[0], opens_sentence)
    return Mark(start, end, PERSON, names[0], entity=names[0], is_name=named)
