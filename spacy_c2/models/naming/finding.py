"""Naming for a Doc."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc

from ... import annotations
from ...errors import C2Error
from ...people.cast import Member, parse_cast
from ...readers.cast_entries import cast_entry
from ...turns import Turn
from ..turns import get_turns
from .speakers import completed_cast, identify_speakers


def find_cast(doc: Doc) -> list[dict[str, Any]]:
    """The speakers that can be named, as a list that `doc._.cast` accepts.

    An entry is like `{"name": "Laura", "aliases": ["SPEAKER_00"], "score": 0.93}`, where `score`
    is a cautious probability that it is right. A speaker with no name at 0.5 or more is left out,
    and so is one whose label is a name already. Namesakes also get an `id` each. Labels are first
    matched to `doc._.cast`, whose own speakers come back with a score of 1. The Doc need not be
    linked, and is not changed.
    """
    if not isinstance(doc, Doc):
        raise C2Error(f"find_cast needs a Doc, and got a {type(doc).__name__}. Give it nlp(text).")
    speakers = identify_speakers(_turns_of(doc), parse_cast(annotations.get_cast(doc)))
    return [cast_entry(s.member) | {"score": round(s.score, 3)} for s in speakers if s.member]


def cast_with_speakers(doc: Doc, cast: Sequence[Member]) -> list[Member]:
    """The Doc's own cast, or else `cast`, and the speakers that can be named."""
    own = annotations.get_cast(doc)
    return completed_cast(_turns_of(doc), cast if own is None else parse_cast(own))


def _turns_of(doc: Doc) -> list[Turn]:
    turns = sorted(get_turns(doc), key=lambda turn: turn.start)
    return [Turn(annotations.turn_labels(turn), turn.text) for turn in turns]
