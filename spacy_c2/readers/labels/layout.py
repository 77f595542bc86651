"""Speaker labels that only the rest of a file tells from speech."""

import re
from collections import Counter
from collections.abc import Iterator

from ...turns import TextTurn, find_turns, looks_like_speaker
from ..furniture import LABELLED, label_of
from ..pieces import reads_as_talk

OPENER = re.compile(
    r"(?i:remember|first|second|third|next|finally|now|look|listen|okay|ok|yes|no|well|question"
    r"|answer|step|rule|tip|number|part|chapter|lesson|fact|reminder|spoiler|important|quote)"
    r"(?: [a-z\d#]\w*| One| Two| Three){0,3}"
)

_DEVICE = re.compile(r"(?i)\b(?:i?phone|ipad|laptop|tablet|macbook|android|galaxy|pixel)\b")
_SOUND = re.compile(r"(?i)\b(?:music|applause|laugh\w*|cheer\w*|silence|noise|inaudible|bleep)\b")
_ASIDE = re.compile(r"(?i)notes?|warning|example|title|date|time|p\.?s\.?|re|edit|update")
_NOT_A_NAME = re.compile(r"(?i)[,;!?=<>{}]|^(?:the|an?|two|three|for|in|by|as|to|then|another) ")
_DESCRIPTION = re.compile(r"[A-Z]\w* (?:in|from|with|at|on) [\w ]+|.*[A-Z]\S*")
_LINE_LABEL = re.compile(r"^([^\s:][^:\n]{0,79}): +(?=(\S.*))", re.MULTILINE)
_BRACKETED = re.compile(r"\[([A-Z][^\[\]:]{0,40})\] +(?=[^\s\[])")
_PREFIX = re.compile(r"^(?:#{1,6}|\d{1,4}[.)]) +")
_OTHER_MARKS = (
    _BRACKETED,
    re.compile(r"<[@+ ]?([^\s<>:]{1,40})> +"),
    re.compile(r"([^:：]{1,40})： *"),
    re.compile(r"([A-Z][^:]{0,40}?) [-–—] +"),
)


def is_device(label: str) -> bool:
    """Whether a label is what a meeting tool calls a device, such as "Ben's iPad"."""
    return len(label.split()) <= 4 and bool(_DEVICE.search(label)) and not reads_as_talk(label)


def bracketed_names(lines: list[str]) -> set[str]:
    """The speakers of `[Ana] words`. One such label alone is more likely a sound."""
    found = (match[1] for line in lines if (match := _BRACKETED.match(line)))
    names = [name for name in found if looks_like_speaker(name) and not _SOUND.search(name)]
    return set(names) if len(names) > len(set(names)) > 1 else set()


def without_prefixes(lines: list[str]) -> list[str]:
    """Lines without the "##" or the number that some files put before most names."""
    labels = [(_PREFIX.match(line), label_of(_PREFIX.sub("", line))) for line in lines]
    names = [label for prefix, label in labels if prefix and label]
    if not len(names) > len(set(names)) > 1 or len(names) * 2 <= sum(bool(x) for _, x in labels):
        return lines
    return [
        _PREFIX.sub("", line) if label else line
        for line, (_, label) in zip(lines, labels, strict=True)
    ]


def with_colons(lines: list[str]) -> list[str]:
    """Lines as `Name: words`, where most are `[Name] words`, `<name> words` or `Name - words`."""
    if sum(label_of(line) is not None for line in lines) * 2 >= sum(map(bool, lines)):
        return lines
    for mark in _OTHER_MARKS:
        matches = [m if (m := mark.match(line)) and _is_name(m[1]) else None for line in lines]
        names = [match[1] for match in matches if match]
        if len(names) * 2 > sum(map(bool, lines)) and len(names) > len(set(names)) > 1:
            return [
                f"{match[1]}: {line[match.end() :]}" if match else line
                for line, match in zip(lines, matches, strict=True)
            ]
    return lines


def _is_name(label: str) -> bool:
    return looks_like_speaker(label) and not _SOUND.search(label)


def labelled_turns(text: str) -> list[TextTurn]:
    """The turns of `find_turns`, with odd names added and words such as "First:" taken out."""
    lines = [line for line in text.split("\n") if line]
    uses = Counter(match[1] for line in lines if (match := LABELLED.match(line)))
    # Where nearly every line has a label, an odd one is a speaker's too.
    is_dense = uses.total() * 10 >= len(lines) * 9
    turns: list[TextTurn] = []
    for turn in find_turns(text):
        label = "".join(turn.speakers)
        is_opener = OPENER.fullmatch(label) and label.lower() not in ("question", "answer")
        if is_opener and uses[label] == 1 and turns and turns[-1].speakers:
            turn = turns.pop()._replace(end=turn.end)
        turns.append(turn)
    return [part for turn in turns for part in _split(text, turn, uses, is_dense)]


def _split(text: str, turn: TextTurn, uses: Counter[str], is_dense: bool) -> Iterator[TextTurn]:
    for match in _LINE_LABEL.finditer(text, turn.start, turn.end):
        # "Source: the archive" is a note, and "Source: I saw her" is speech.
        is_note = " " not in match[1] and uses[match[1]] == 1 and not reads_as_talk(match[2])
        if is_device(match[1]) or (not is_note and _is_odd_name(match[1], uses, is_dense)):
            if words := text[turn.start : match.start()].rstrip():
                yield turn._replace(end=turn.start + len(words))
            turn = TextTurn((match[1].strip(),), match.end(), turn.end)
    yield turn


def _is_odd_name(label: str, uses: Counter[str], is_dense: bool) -> bool:
    if _ASIDE.fullmatch(label) or OPENER.fullmatch(label) or _NOT_A_NAME.search(label):
        return False
    if len(label.split()) > 5 or reads_as_talk(label) or not re.search(r"[^\W\d]", label):
        return False
    has_capitals = " " in label and all(not word.islower() for word in label.split())
    is_likely = (is_dense or uses[label] > 1) and _DESCRIPTION.fullmatch(label) is not None
    return has_capitals or is_likely
