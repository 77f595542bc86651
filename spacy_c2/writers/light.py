"""The few pronouns that a reader needs a name for."""

import re
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc

from ..annotations import GENERIC, TURNS, Mention, speaker_of
from ..people.lexicon import Form
from ..turns import is_anonymous
from . import english
from .answers import Answer
from .descriptions import describe_clusters
from .english import form_of
from .names import name_above, short_names

_NAMED_FORMS = (Form.SECOND, Form.HE, Form.SHE, Form.THEY)
_REACH = 60
_FILLER = re.compile(r"you (?:know|see)(?: what I mean| what)?\s*(?:[^\w\s]|$)", re.IGNORECASE)
_CLAUSE_START = re.compile(r"(?:^|[^\w\s]|\b(?:and|but|so|like|well|uh|um))\s*$", re.IGNORECASE)
_THANKS = re.compile(r"\bthank[ -]$", re.IGNORECASE)
# What may stand between "thank you" and the name, on either side.
_BESIDE_THANKS = re.compile(
    r"(?:[\s,]|\b(?:thank|so|very|much|again|indeed|too|both|all|and|mrs?|ms|dr)\b\.?|-)*",
    re.IGNORECASE,
)


def light_notes(
    doc: Doc, found: Sequence[Answer], pronouns: Sequence[Answer], threshold: float
) -> Iterator[tuple[Answer, str]]:
    """Each of you, he, she and they once a turn, and again when it means somebody else."""
    text, names = doc.text, short_names(doc)
    descriptions = describe_clusters(found, names)
    place_of = {answer.mention: place for place, answer in enumerate(found)}
    latest: dict[tuple[int | None, Form], str] = {}
    for answer in pronouns:
        mention, span, _ = answer
        form = form_of(span.text)
        if form is None or form not in _NAMED_FORMS or mention.kind == GENERIC:
            continue
        place = place_of[mention]
        neighbours = found[max(place - 1, 0) : place + 2]
        if english.is_reflexive(span.text) or _is_filler(text, answer):
            continue
        if _is_thanks_by_name(text, answer, neighbours):
            continue
        note = name_above(mention, threshold, names) or _description(mention, descriptions)
        if note and note != latest.get((mention.turn, form)):
            yield answer, note
        latest[mention.turn, form] = note


def label_notes(doc: Doc) -> Iterator[tuple[int, str]]:
    """Where a label such as SPEAKER_00 ends, and the name by which the other notes know it."""
    text, names = doc.text, short_names(doc)
    for turn in doc.spans.get(TURNS, ()):
        label = turn.label_
        name = names.get(speaker_of(turn) or "") if len(turn) and is_anonymous(label) else None
        if name and not is_anonymous(name):
            start = text.rfind(f"{label}:", max(turn.start_char - _REACH, 0), turn.start_char)
            if start >= 0:
                yield start + len(label), name


def _description(mention: Mention, descriptions: dict[int, str]) -> str:
    return "" if mention.cluster is None else descriptions.get(mention.cluster, "")


def _before(text: str, answer: Answer) -> str:
    start = answer.span.start_char
    return text[max(start - _REACH, answer.turn.start_char) : start]


def _is_filler(text: str, answer: Answer) -> bool:
    """A "you know" or "you see" that is a clause of its own."""
    start, end = answer.span.start_char, answer.turn.end_char
    words = text[start : min(start + _REACH, end)]
    return bool(_FILLER.match(words) and _CLAUSE_START.search(_before(text, answer)))


def _is_thanks_by_name(text: str, answer: Answer, neighbours: Sequence[Answer]) -> bool:
    if not _THANKS.search(_before(text, answer)):
        return False
    for other in neighbours:
        if other.mention.turn == answer.mention.turn and not form_of(other.span.text):
            first, second = sorted((answer.span, other.span), key=lambda span: span.start)
            if _BESIDE_THANKS.fullmatch(text[first.end_char : second.start_char]):
                return True
    return False
