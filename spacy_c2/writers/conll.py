"""Clusters in the CoNLL-2012 columns, which coreference scorers read."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count, groupby

from spacy.tokens import Doc

from ..annotations import TURNS, get_mentions, speaker_of
from . import Results
from .escaping import printable


def chunks(results: Results) -> Iterator[str]:
    parts: Counter[str] = Counter()
    for source, doc in results:
        # Scorers tell documents apart by name and part, and some make file names of them.
        name = re.sub(r"[^\w.-]+", "_", source) or "_"
        yield f"#begin document ({name}); part {parts[name]:03}\n"
        yield "".join(_lines(doc, name, parts[name])) + "#end document\n"
        parts[name] += 1


def _lines(doc: Doc, name: str, part: int) -> Iterator[str]:
    """One block a turn. Speaker labels go in their column, and are not words."""
    brackets = _brackets(doc)
    turns = [turn for turn in doc.spans.get(TURNS, [doc[:]]) if len(turn)]
    turn_of = {token.i: number for number, turn in enumerate(turns) for token in turn}
    words = (t for t in doc if t.i in brackets or (t.i in turn_of and not t.is_space))
    for number, block in groupby(words, key=lambda token: turn_of.get(token.i)):
        speaker = "" if number is None else speaker_of(turns[number]) or turns[number].label_
        for position, token in enumerate(block):
            word = (_column(token.text), _column(token.tag_), "-", _column(token.lemma_), "-", "-")
            clusters = "|".join(brackets.get(token.i, ["-"]))
            columns = (name, str(part), str(position), *word, _column(speaker), "*", clusters)
            yield "\t".join(columns) + "\n"
        yield "\n"


def _brackets(doc: Doc) -> dict[int, list[str]]:
    """The cluster brackets at each token. A mention in no cluster gets one of its own."""
    mentions = sorted(get_mentions(doc), key=lambda m: (m.start, -m.end))
    unused = count(max((m.cluster or 0 for m in mentions), default=0) + 1)
    opening, closing = defaultdict(list), defaultdict(list)
    for mention in mentions:
        cluster = mention.cluster or next(unused)
        if mention.end - mention.start == 1:
            opening[mention.start].append(f"({cluster})")
        else:
            opening[mention.start].append(f"({cluster}")
            closing[mention.end - 1].append(f"{cluster})")
    return {i: opening[i] + closing[i][::-1] for i in opening.keys() | closing.keys()}


def _column(text: str) -> str:
    return "_".join(printable(text).split()) or "-"
