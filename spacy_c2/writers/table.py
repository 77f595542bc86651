"""An aligned table of mentions in their context, to read in a terminal."""

from collections.abc import Iterator

from spacy.tokens import Doc

from ..annotations import PERSON, Mention, speaker_of, time_of
from . import Results
from .answers import Answer, answers
from .cells import aligned, clip, clock
from .descriptions import describe_clusters
from .escaping import printable
from .names import EVERYBODY, tidy_names

_CONTEXT_WIDTH = 22
_MENTION_WIDTH = 24
_SPEAKER_WIDTH = 18
_HEADER = ("turn", "time", "speaker", "", "mention", "score", "who")
_IS_RIGHT_ALIGNED = (True, True, False, True, False, True, False)
# The words before a mention run straight into it.
_GAPS = ("  ", "  ", "  ", "", "  ", "  ", "")


def chunks(results: Results) -> Iterator[str]:
    for number, (source, doc) in enumerate(results):
        yield "\n" * (number > 0) + f"{printable(source)}\n{_table(doc)}"


def _table(doc: Doc) -> str:
    text, found, names = doc.text, list(answers(doc)), tidy_names(doc)
    descriptions = describe_clusters(found, names)
    body = [(*_cells(text, a, names), _who(a.mention, names, descriptions)) for a in found]
    if not body:
        return "Nobody is mentioned.\n"
    return aligned(_HEADER, body, _IS_RIGHT_ALIGNED, _GAPS)


def _cells(text: str, answer: Answer, names: dict[str, str]) -> tuple[str, ...]:
    mention, span, turn = answer
    reach = 4 * _CONTEXT_WIDTH
    before = printable(text[max(span.start_char - reach, turn.start_char) : span.start_char])
    after = printable(text[span.end_char : min(span.end_char + reach, turn.end_char)])
    marked = f"[{clip(printable(span.text), _MENTION_WIDTH)}]"
    speaker = names.get(speaker_of(span) or "", turn.label_) if mention.turn is not None else ""
    return (
        "" if mention.turn is None else str(mention.turn),
        clock(time_of(span)),
        clip(printable(speaker), _SPEAKER_WIDTH),
        clip(before[::-1], _CONTEXT_WIDTH)[::-1],
        clip(marked + after, _MENTION_WIDTH + 4),
        "" if mention.score is None else f"{mention.score:.2f}",
    )


def _who(mention: Mention, names: dict[str, str], descriptions: dict[int, str]) -> str:
    if mention.is_everybody:
        return EVERYBODY
    known = ", ".join(names[id] for id in mention.characters)
    if mention.character:
        return known
    kind = "unnamed" if mention.kind == PERSON else mention.kind.lower()
    if mention.cluster is None:
        return f"({kind}) {known}"
    return f"({kind} #{mention.cluster}) {known or descriptions.get(mention.cluster, '')}"
