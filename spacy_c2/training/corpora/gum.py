"""GUM's CoNLL-U, which marks speakers, addressees and entities."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...errors import C2Error
from ...people.lexicon import Form, is_title, pronoun_form
from ..scenes import Line, Scene, genders_in
from .entities import ChainMention, label_chains
from .files import read_text

_BRACKET = re.compile(r"\((\d+)-(\w+)[^()]*(\))?|(?<!\d)(\d+)\)")


@dataclass
class _Word:
    text: str
    pos: str
    is_plural: bool
    head: int
    relation: str
    misc: dict[str, str]
    start: int


@dataclass
class _Sentence:
    speaker: str = ""
    addressee: str = ""
    opens_paragraph: bool = False
    text: str = ""
    words: list[_Word] = field(default_factory=list)


def read_gum(path: Path) -> Iterator[Scene]:
    try:
        sentences = [_read_sentence(block) for block in read_text(path).strip().split("\n\n")]
    except C2Error:
        raise
    except ValueError as error:
        raise C2Error(f"{path} is not CoNLL-U ({error}). Name another --format.") from None
    turns: list[tuple[str, str]] = []
    mentions: list[ChainMention] = []
    members: dict[str, list[str]] = defaultdict(list)
    addressed: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        is_new = sentence.opens_paragraph and not sentence.speaker
        if not turns or turns[-1][0] != sentence.speaker or is_new:
            turns.append((sentence.speaker, ""))
        before = turns[-1][1] + " " * bool(turns[-1][1])
        turns[-1] = (sentence.speaker, before + sentence.text.rstrip())
        for mention in _people(sentence, len(turns) - 1, len(before), members):
            mentions.append(mention)
            if mention.form == Form.SECOND:
                addressed[mention.chain][sentence.addressee] += 1
    labels = [speaker for speaker, _ in turns]
    speakers = _speaker_chains(mentions, labels)
    marks = label_chains(mentions, speakers, members)
    # A "you" said to a speaker who never says "I" may be that speaker, or generic.
    silent = set(labels) - set(speakers.values()) - {""}
    unclear = {c for c, to in addressed.items() if c not in speakers and silent.intersection(to)}
    by_line = defaultdict(list)
    for mention, mark in zip(mentions, marks, strict=True):
        by_line[mention.line].append(replace(mark, kind=None) if mention.chain in unclear else mark)
    lines = tuple(
        Line((speaker,) * bool(speaker), text, tuple(sorted(by_line[i], key=lambda m: m.start)))
        for i, (speaker, text) in enumerate(turns)
    )
    yield Scene(lines, genders=genders_in(lines))


def _read_sentence(block: str) -> _Sentence:
    sentence, glued_until, glued_last = _Sentence(), 0, False
    for row in block.splitlines():
        if row.startswith("#"):
            key, _, value = row[1:].strip().partition(" = ")
            if key in ("speaker", "addressee"):
                setattr(sentence, key, re.sub(r"(?<=[a-z])(?=[A-Z])", " ", value))
            sentence.opens_paragraph |= key == "newpar"
            continue
        number, text, _, pos, _, features, head, relation, _, misc = row.split("\t")
        if "-" in number:
            glued_until, glued_last = int(number.split("-")[1]), "SpaceAfter=No" in misc
        elif "." not in number:
            notes = dict(item.partition("=")[::2] for item in misc.split("|"))
            is_plural = "Number=Plur" in features
            word = _Word(text, pos, is_plural, int(head) - 1, relation, notes, len(sentence.text))
            sentence.words.append(word)
            is_glued = int(number) < glued_until or (int(number) == glued_until and glued_last)
            sentence.text += text + " " * (not is_glued and "SpaceAfter" not in notes)
    return sentence


def _people(
    sentence: _Sentence, line: int, offset: int, members: dict[str, list[str]]
) -> Iterator[ChainMention]:
    """The sentence's person mentions. What it says of groups is added to `members`."""
    words = sentence.words
    heads: dict[int, list[tuple[str, range]]] = defaultdict(list)
    for chain, span in _person_spans(words):
        head = next((i for i in span if words[i].head not in span), span[-1])
        heads[head].append((chain, span))
    for word in words:
        for part, whole in re.findall(r"(?<!\d)(\d+)<(\d+)", word.misc.get("SplitAnte", "")):
            members[whole].append(part)
    for head, found in heads.items():
        (chain, span), *wider = sorted(found, key=lambda item: len(item[1]))
        for group, whole in wider:
            joined = [i for i in whole if words[i].head == head and words[i].relation == "conj"]
            members[group] += [heads[i][0][0] for i in joined if i in heads] + [chain] * bool(
                joined
            )
        form = pronoun_form(words[head].text)
        first = last = head
        if form is None and words[head].pos == "PROPN":
            form = Form.NAME
            while last + 1 in span and words[last + 1].relation == "flat":
                last += 1
            while first - 1 in span and is_title(words[first - 1].text):
                first -= 1
        if form is not None or words[head].pos == "NOUN":
            start, end = words[first].start, words[last].start + len(words[last].text)
            text, is_plural = sentence.text[start:end], words[head].is_plural
            yield ChainMention(
                chain, line, offset + start, offset + end, text, form or Form.NOUN, is_plural
            )


def _person_spans(words: list[_Word]) -> Iterator[tuple[str, range]]:
    opened: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for index, word in enumerate(words):
        for chain, kind, closes, closed in _BRACKET.findall(word.misc.get("Entity", "")):
            if chain:
                opened[chain].append((index, kind))
            if (closes or closed) and opened[chain or closed]:
                start, kind = opened[chain or closed].pop()
                if kind == "person":
                    yield chain or closed, range(start, index + 1)


def _speaker_chains(mentions: list[ChainMention], labels: list[str]) -> dict[str, str]:
    """Each speaker is the chain in which they say "I" most often."""
    votes = Counter(
        (m.chain, labels[m.line]) for m in mentions if m.form == Form.FIRST and labels[m.line]
    )
    chains: dict[str, str] = {}
    for (chain, speaker), _ in votes.most_common():
        if chain not in chains and speaker not in chains.values():
            chains[chain] = speaker
    return chains
