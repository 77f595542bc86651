"""Notices span groups that retokenizing has left on the wrong tokens.

spaCy does not move such spans. Their token indices go stale, and their character offsets stay true.
"""

from spacy.tokens import Doc, Span, SpanGroup

from ..errors import C2Error

_RETOKENIZED = (
    "The Doc was retokenized after c2_coref_linker, so its spans are on the wrong words. "
    "Merge or split tokens before the component, or run it on the Doc again."
)


def moved_by_retokenizing(doc: Doc, key: str) -> list[tuple[str, tuple[int, int]]] | None:
    """Each span's label and characters, if retokenizing has left the group on the wrong tokens."""
    group, size = doc.spans[key], len(doc)
    while True:
        try:
            spans = sorted(group, key=lambda span: span.start)
            break
        except IndexError:  # a span now lies past the end, so read the group on a longer Doc
            size *= 2
            longer = Doc(doc.vocab, words=["_"] * size)
            group = SpanGroup(longer).from_bytes(doc.spans[key].to_bytes())
    if size == len(doc) and all(map(_is_in_place, spans)):
        return None
    return [(span.label_, (span.start_char, span.end_char)) for span in spans]


def check_in_place(doc: Doc, key: str, span: Span | None = None) -> None:
    """Refuse a group that has moved. A getter passes its `span`, and gets a check in O(1)."""
    if span is None:
        is_in_place = moved_by_retokenizing(doc, key) is None
    else:
        group = doc.spans.get(key)
        try:  # whatever moves a span moves those after it
            is_in_place = _is_in_place(span) and (not group or _is_in_place(group[-1]))
        except IndexError:
            is_in_place = False
    if not is_in_place:
        raise C2Error(_RETOKENIZED)


def _is_in_place(span: Span) -> bool:
    if not len(span):
        return True
    first, last = span.doc[span.start], span.doc[span.end - 1]
    return (first.idx, last.idx + len(last)) == (span.start_char, span.end_char)
