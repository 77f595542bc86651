"""A document of general coreference, whatever its format, and the Doc that it becomes."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span

from ... import annotations
from ...annotations.gold import Gold, Mark, set_gold
from ...annotations.keys import MENTION

_CLINGS_LEFT = re.compile(r"[,.;:?!%)\]”]+|n['’]t|['’](?:s|m|d|ll|re|ve)", re.IGNORECASE)
_CLINGS_RIGHT = frozenset("([“$")


@dataclass
class Chains:
    words: list[str] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)  # for each word, or for none
    genre: str = ""
    entities: dict[tuple[int, int], str] = field(default_factory=dict)
    # A dependency parse, for each word or for none: part of speech, head and relation.
    parse: list[tuple[str, int, str]] = field(default_factory=list)
    _open: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))

    def add(self, entity: str, start: int, end: int) -> None:
        """A span that is in two chains stays in the first."""
        if not 0 <= start < end <= len(self.words):
            raise ValueError(f"a mention of {entity} lies outside the text")
        self.entities.setdefault((start, end), entity)

    def open(self, entity: str, start: int) -> None:
        self._open[entity].append(start)

    def close(self, entity: str) -> int:
        """Where the entity's innermost open mention starts."""
        if not self._open[entity]:
            raise ValueError(f"a mention of {entity} closes and never opened")
        return self._open[entity].pop()

    def finished(self) -> "Chains":
        if unclosed := [entity for entity, starts in self._open.items() if starts]:
            raise ValueError(f"a mention of {unclosed[0]} never closes")
        return self


def genre_in(name: str | Path) -> str:
    """The genre in a name such as GUM_bio_byron or bc/cctv/00/cctv_0001."""
    found = re.match(r"(?:GUM|GENTLE)_([a-z]+)_|([a-z]{2})/", str(name))
    return (found[1] or found[2]) if found else ""


def chains_to_doc(nlp: Language, chains: Chains) -> Doc:
    words = chains.words
    # An encoder reads text, so punctuation is put back where people write it.
    spaces = [
        word not in _CLINGS_RIGHT and not _CLINGS_LEFT.fullmatch(following)
        for word, following in zip(words, [*words[1:], "."], strict=True)
    ]
    pos, heads, deps = map(list, zip(*chains.parse, strict=True)) if chains.parse else [None] * 3
    doc = Doc(nlp.vocab, words=words, spaces=spaces, pos=pos, heads=heads, deps=deps)
    turns, start = [], 0
    for speaker, run in groupby(chains.speakers or [""] * len(words)):
        turns.append(Span(doc, start, start := start + len(list(run)), label=speaker))
    doc.spans[annotations.TURNS] = turns
    if chains.genre:
        doc.user_data[annotations.GENRE] = chains.genre
    spans = ((doc[start:end], entity) for (start, end), entity in sorted(chains.entities.items()))
    set_gold(doc, Gold([Mark(s.start_char, s.end_char, MENTION, entity=e) for s, e in spans]))
    return doc
