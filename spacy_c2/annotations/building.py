"""Builds a Doc from turns."""

import re
from collections.abc import Iterable
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import C2Error
from ..turns import Turn
from .keys import TURNS
from .records import TURN_RECORD, store
from .turns import turn_spans

MAX_WORDS = 2_000_000
_LONG_RUN = re.compile(r"\S{120}(?=\S)")


def make_doc(nlp: Language, turns: Iterable[Turn]) -> Doc:
    """A `Name: words` Doc whose turns are set, ready for `nlp(doc)`."""
    turns = [turn for turn in turns if turn.text.strip()]
    lines, places, length = [], [], 0
    for turn in turns:
        label = " ".join(" and ".join(turn.speakers).split())
        prefix, words = f"{label}: " if label else "", turn.text.strip()
        lines.append(f"{prefix}{words}\n")
        places.append((length + len(prefix), length + len(prefix) + len(words)))
        length += len(lines[-1])
    text = "".join(lines)
    if (size := len(text.split())) > MAX_WORDS:
        raise C2Error(
            f"The text has {size:,} words and the limit is {MAX_WORDS:,}. Split it into parts."
        )
    doc = _tokenized(nlp, text)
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
