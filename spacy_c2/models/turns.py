"""The turns of any Doc: its own, or those that the readers' labels mark in its text."""

from spacy.tokens import Doc, Span

from .. import annotations
from ..annotations.turns import turn_spans
from ..readers.labels import find_turns


def get_turns(doc: Doc) -> list[Span]:
    """The Doc's own turns, or else those that its text marks. Changes nothing."""
    if annotations.TURNS in doc.spans:
        return annotations.get_turns(doc)
    found = find_turns(doc.text)
    spans = turn_spans(doc, [t.speakers for t in found], [(t.start, t.end) for t in found])
    # A Doc that holds an empty span cannot be copied.
    return [span for span in spans if len(span)]


def copy_turns(source: Doc, target: Doc) -> list[Span]:
    """The turns of one Doc on another with the same text, however that is tokenized."""
    turns = get_turns(source)
    places = [(turn.start_char, turn.end_char) for turn in turns]
    return turn_spans(target, [annotations.turn_labels(turn) for turn in turns], places)
