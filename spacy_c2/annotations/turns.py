"""A Doc's turns: where they lie, who says them, and when."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from spacy.tokens import Doc, Span

from ..turns import JOINT
from .keys import TURNS
from .records import TURN_RECORD, store, stored
from .retokenizing import check_in_place, moved_by_retokenizing


def get_turns(doc: Doc) -> list[Span]:
    """The turns that a Doc holds. Those that bare text marks are found by the models."""
    if TURNS in doc.spans and (moved := moved_by_retokenizing(doc, TURNS)) is not None:
        return turn_spans(doc, [(label,) for label, _ in moved], [place for _, place in moved])
    return list(doc.spans.get(TURNS, ()))


def turn_labels(turn: Span) -> tuple[str, ...]:
    """The speakers of a turn, as the transcript spells them."""
    # A speaker's own name may hold the joining sign, so trust the record where it fits.
    speakers = stored(turn, TURN_RECORD).get("speakers", ())
    if JOINT.join(speakers) == turn.label_:
        return tuple(speakers)
    return tuple(turn.label_.split(JOINT)) if turn.label_ else ()


def set_turns(doc: Doc, turns: Sequence[Span], speakers: Sequence[str | None]) -> None:
    """Keep the turns, and the ID of the one person who says each."""
    if TURNS not in doc.spans or moved_by_retokenizing(doc, TURNS) is not None:
        doc.spans[TURNS] = list(turns)
    for turn, speaker in zip(turns, speakers, strict=True):
        store(turn, TURN_RECORD, stored(turn, TURN_RECORD) | {"speaker": speaker})


def speaker_of(span: Span) -> str | None:
    """The ID of the one person who says a span."""
    turn = _turn_around(span)
    return None if turn is None else stored(turn, TURN_RECORD).get("speaker")


def time_of(span: Span) -> float | None:
    """When the cue that holds a span begins, in seconds."""
    turn = _turn_around(span)
    if turn is None or not (cues := stored(turn, TURN_RECORD).get("cues")):
        return None
    after = bisect_right(cues, span.start_char - turn.start_char, key=lambda cue: cue[0])
    time: float | None = cues[max(after - 1, 0)][1]
    return time


def turn_spans(
    doc: Doc, speakers: Sequence[Sequence[str]], places: Sequence[tuple[int, int]]
) -> list[Span]:
    starts = doc.to_array("IDX").tolist()
    spans: list[Span] = []
    for names, (start, end) in zip(speakers, places, strict=True):
        first = last = bisect_left(starts, end)
        if start < end:
            # A merged token that reaches across two turns stays with the first.
            first = max(bisect_right(starts, start) - 1, spans[-1].end if spans else 0)
            last = max(first, last)
        spans.append(Span(doc, first, last, label=JOINT.join(names)))
    return spans


def _turn_around(span: Span) -> Span | None:
    check_in_place(span.doc, TURNS, span)
    turns = span.doc.spans.get(TURNS, ())
    index = bisect_right(turns, span.start, key=lambda turn: turn.start) - 1
    if index >= 0 and turns[index].start <= span.start < turns[index].end:
        return turns[index]
    # Turns that the user set need not be in order.
    return next((turn for turn in turns if turn.start <= span.start < turn.end), None)
