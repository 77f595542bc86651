"""LitBank's coreference layer: NAME.ann beside NAME.txt."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from ...annotations.gold import Mark
from ...errors import C2Error
from ...people.lexicon import Form, pronoun_form
from ..scenes import Line, Scene, genders_in
from .chains import Chains
from .entities import ChainMention, label_chains
from .files import read_text

_ENDS_HEAD = frozenset(", of who whom whose that which in with at from on to for and or as".split())
_PLURAL_NOUN = re.compile(r"(?:[^s]s|men|people|children|folk|family)$")
_LOOSE_SPACE = re.compile(r" (?=[,.;:?!”)]|n['’]t\b|['’](?:s|m|d|ll|re|ve)\b)|(?<=[“(]) ")
_SENTENCES_A_LINE = 4


def read_litbank(path: Path) -> Iterator[Scene]:
    sentences = [row.split(" ") for row in read_text(path.with_suffix(".txt")).splitlines()]
    rows = [row.split("\t") for row in read_text(path).splitlines()]
    texts: dict[int, str] = defaultdict(str)
    starts: list[list[int]] = []
    for index, words in enumerate(sentences):
        starts.append([])
        for word in words:
            starts[-1].append(len(texts[index // _SENTENCES_A_LINE]))
            texts[index // _SENTENCES_A_LINE] += f"{word} "
    try:
        chains = {row[1]: row[2] for row in rows if row[0] == "COREF"}
        mentions = [
            mention
            for row in rows
            if row[0] == "MENTION" and row[7] == "PER" and row[2] == row[4]
            if (mention := _mention(row, chains.get(row[1], row[1]), sentences, starts))
        ]
    except (IndexError, ValueError) as error:
        raise C2Error(f"{path} is not a LitBank file ({error}). Name another --format.") from None
    by_line: dict[int, dict[int, Mark]] = defaultdict(dict)
    for mention, mark in zip(mentions, label_chains(mentions, {}, {}), strict=True):
        by_line[mention.line][mark.end] = mark
    lines = tuple(
        Line((), text, tuple(mark for _, mark in sorted(by_line[index].items()))).edited(
            [(*space.span(), "") for space in _LOOSE_SPACE.finditer(text)]
        )
        for index, text in texts.items()
    )
    yield Scene(lines, genders=genders_in(lines))


def read_litbank_spans(path: Path) -> Iterator[Chains]:
    """Whole phrases, for places and organisations too."""
    sentences = [row.split(" ") for row in read_text(path.with_suffix(".txt")).splitlines()]
    before = [0, *accumulate(map(len, sentences))]
    rows = [row.split("\t") for row in read_text(path).splitlines()]
    found = Chains([word for words in sentences for word in words], genre="fiction")
    try:
        chains = {row[1]: row[2] for row in rows if row[0] == "COREF"}
        for _, name, *place in (row[:6] for row in rows if row[0] == "MENTION"):
            line, first, last_line, last = map(int, place)
            found.add(chains.get(name, name), before[line] + first, before[last_line] + last + 1)
    except (IndexError, ValueError) as error:
        raise C2Error(f"{path} is not a LitBank file ({error}). Name another --format.") from None
    yield found


def _mention(
    row: list[str], chain: str, sentences: list[list[str]], starts: list[list[int]]
) -> ChainMention | None:
    sentence, first, last = int(row[2]), int(row[3]), int(row[5])
    words = sentences[sentence]
    # There is no parse, so the head is the last word before any that starts a modifier.
    end = next((i for i in range(first + 1, last + 1) if words[i] in _ENDS_HEAD), last + 1)
    if end <= last and words[end] in ("and", "or"):
        return None
    form = pronoun_form(words[end - 1]) if first == last else None
    start = end - 1
    if row[8] == "PROP" and words[start][0].isupper():
        form = Form.NAME
        while start > first and words[start - 1][0].isupper() and words[start - 1] != "The":
            start -= 1
    elif form is None and row[8] == "PRON":
        return None
    text = " ".join(words[start:end])
    offset = starts[sentence][start]
    is_plural = form is None and bool(_PLURAL_NOUN.search(text))
    line = sentence // _SENTENCES_A_LINE
    return ChainMention(chain, line, offset, offset + len(text), text, form or Form.NOUN, is_plural)
