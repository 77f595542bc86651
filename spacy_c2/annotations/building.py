"""Builds a Doc from turns."""

import re
from collections.abc import Iterable
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc

from ..turns import Turn, check_length
from .extensions import install_extensions
from .keys import TURNS
from .records import TURN_RECORD, store
from .turns import turn_spans

_LONG_RUN = re.compile(r"\S{120}(?=\S)")


def make_doc(nlp: Language, turns: Iterable[Turn]) -> Doc:
    """A `Name: words` Doc whose turns are set, ready for `nlp(doc)`.

    It keeps the turns' times, leaves out empty turns, and is not held to `nlp.max_length`.
    """
    install_extensions()
    turns = [turn for turn in turns if turn.text.strip()]
    check_length(turns)
    lines, places, length = [], [], 0
    for turn in turns:
        label = " ".join(" and ".join(turn.speakers).split())
        prefix, words = f"{label}: " if label else "", turn.text.strip()
        lines.append(f"{prefix}{words}\n")
        places.append((length + len(prefix), length + len(prefix) + len(words)))
        length += len(lines[-1])
    doc = _tokenized(nlp, "".join(lines))
    doc.spans[TURNS] = turn_spans(doc, [turn.speakers for turn in turns], places)
    for span, turn in zip(doc.spans[TURNS], turns, strict=True):
        stripped = len(turn.text) - len(turn.text.lstrip())
        cues = [[max(cue.start - stripped, 0), cue.time] for cue in turn.cues]
        record = {"speakers": list(turn.speakers), "cues": cues or [[0, turn.time]]}
        store(span, TURN_RECORD, record)
    return doc


def _tokenized(nlp: Language, text: str) -> Doc:
    """spaCy's tokenizer is quadratic in a run of punctuation, so long runs reach it in pieces."""
    cuts = [0, *(run.end() for run in _LONG_RUN.finditer(text)), len(text)]
    # nlp.max_length protects the parser's memory, and a transcript can rightly pass it.
    pieces = [nlp.tokenizer(text[start:end]) for start, end in pairwise(cuts)]
    return pieces[0] if len(pieces) == 1 else Doc.from_docs(pieces, ensure_whitespace=False)
