"""One self-contained page on which to read a conversation, follow a person, and correct it."""

import hashlib
import json
from collections.abc import Iterator
from html import escape
from itertools import chain, islice
from pathlib import PurePath
from typing import Any

from spacy.tokens import Doc

from . import Results, markup
from .answers import word_end
from .escaping import printable
from .templates import fill
from .transcript import NONE, Line, Transcript

_TITLE = "Who is who"


class Page(str):
    """HTML that also shows in a notebook."""

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and the notebook's apart.
        return (
            f'<iframe title="{_TITLE}" sandbox="allow-scripts allow-downloads" '
            f'srcdoc="{escape(self)}" '
            'style="width: 100%; height: 36rem; border: 1px solid #8884; resize: vertical">'
            "</iframe>"
        )


def render(doc: Doc, *, title: str = _TITLE) -> Page:
    """The Doc's conversation as a page that needs no other file and no network."""
    return Page("".join(chunks([(title, doc)])))


def chunks(results: Results) -> Iterator[str]:
    rest = iter(results)
    first_two = list(islice(rest, 2))
    return fill(
        "page.html",
        title=printable(first_two[0][0]) if len(first_two) == 1 else _TITLE,
        conversations=(_conversation(*result) for result in chain(first_two, rest)),
        parts=_parts,
    )


def _conversation(source: str, doc: Doc) -> dict[str, Any]:
    transcript = Transcript(doc)
    data = {
        "source": printable(source),
        "stem": printable(PurePath(source).stem),
        "markup": {"header": markup.HEADER, "in_name": markup.IN_NAME.pattern},
        "people": [vars(person) for person in transcript.people],
        "turns": [
            {
                "speakers": line.speakers,
                "mentions": [vars(reference) for reference in line.references],
                "pieces": list(markup.pieces(line)),
            }
            for line in transcript.lines
        ],
    }
    # Corrections point to mentions and people by place, so they hold for these answers only.
    data["digest"] = hashlib.sha256(json.dumps(data).encode()).hexdigest()[:32]
    count = sum(r.kind != NONE for line in transcript.lines for r in line.references)
    return {"transcript": transcript, "data": data, "mention_count": count}


def _parts(line: Line) -> Iterator[tuple[str, str, int]]:
    """Text, and then what happens to which mention: it opens, it closes, or the turn ends.

    Mentions may nest; one that crosses another is cut short.
    """
    text, position = line.text, 0
    open_marks: list[tuple[int, int]] = []  # where each ends, and its index
    starts = [reference.start for reference in line.references] + [len(text)]
    for index, start in enumerate(starts):
        while open_marks and open_marks[-1][0] <= start:
            end, closed = open_marks.pop()
            yield text[position:end], "close", closed
            position = end
        is_last = index == len(line.references)
        yield text[position:start], "end" if is_last else "open", index
        position = start
        if not is_last:
            end = line.references[index].end
            end = max(end, min(word_end(text, end), starts[index + 1]))
            open_marks.append((min(end, open_marks[-1][0]) if open_marks else end, index))
