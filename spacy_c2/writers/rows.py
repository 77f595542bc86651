"""One row a mention, as JSON lines and CSV give it."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Doc

from ..annotations import speaker_of, time_of
from .answers import answers


class Row(NamedTuple):
    """`start` and `end` count characters of the turn's text."""

    source: str
    turn: int | None
    speaker: str | None
    time: float | None
    start: int
    end: int
    text: str
    kind: str
    cluster: int | None
    character: str | None
    characters: list[str]
    score: float | None
    everybody: bool


def rows(source: str, doc: Doc) -> Iterator[Row]:
    for mention, span, turn in answers(doc):
        yield Row(
            source=source,
            turn=mention.turn,
            speaker=speaker_of(span),
            time=time_of(span),
            start=span.start_char - turn.start_char,
            end=span.end_char - turn.start_char,
            text=span.text,
            kind=mention.kind,
            cluster=mention.cluster,
            character=mention.character,
            characters=mention.characters,
            score=None if mention.score is None else round(float(mention.score), 4),
            everybody=mention.is_everybody,
        )
