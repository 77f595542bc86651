"""Checks a reading against its file, and says where the evidence was weak."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ..turns import Turn
from .labels.names import OPENER, looks_like_speaker

_TRIMMING = re.compile(r"<[^<>]*>|(?<!\S)\S{0,40}\d\S*|\d\S*")
_NOTE = re.compile(r"\[[^\[\]]*\]|\([^()]*\)")
_WORD = re.compile(r"[^\W\d_]{2,}")
_SEEMS_LABEL = re.compile(
    r"[^a-zA-Z(\[]{0,20}([A-Z][\w.' ]{0,30}?\w) ?(?:[:;>)}|=~»\t]| [-–—/] )+\s*\w"
)
# Shorter files are read at a glance.
_MIN_WORDS_LOST = 200
_MIN_SPEAKERS_ONCE = 6


def left_out(lines: list[str], turns: list[Turn]) -> list[tuple[int, str]]:
    """The lines, by number, most of whose words are in no turn."""
    names = {word for name in _speakers(turns) for word in _words(name, set())}
    spoken = [word for turn in turns for word in _words(turn.text, names)]
    known = {*spoken, *pairwise(spoken)}

    def is_lost(line: str) -> bool:
        words = _words(line, names)
        parts = [*pairwise(words)] or words
        return sum(part in known for part in parts) * 2 < len(parts)

    return [(number, line.strip()) for number, line in enumerate(lines, 1) if is_lost(line)]


def doubts(format: str, turns: list[Turn], lines: list[str]) -> Iterator[str]:
    """What suggests a misreading, the likeliest cause first."""
    # The others state who speaks, so that no guess needs a check.
    if lines and format not in ("prose", "childes", "whatsapp"):
        yield from _guesses(lines, turns, is_script=format in ("fountain", "screenplay", "play"))
    if format != "prose" and not _speakers(turns):
        yield (
            'The file names no speakers, so "I" and "you" get no name. Export it with speaker '
            "labels, or pass --input-format prose if it has none."
        )


def _guesses(lines: list[str], turns: list[Turn], is_script: bool) -> Iterator[str]:
    speakers = _speakers(turns)
    lost = dict(left_out(lines, turns))
    names = " ".join(speakers).casefold()
    missed = {
        number: label
        for number, line in enumerate(lines, 1)
        if (match := _SEEMS_LABEL.match(line)) and number not in lost
        if looks_like_speaker(label := match[1]) and not OPENER.fullmatch(label)
        if label.casefold() not in names
    }
    uses = Counter(missed.values())
    regular = [number for number, label in missed.items() if uses[label] > 1]
    if len(regular) >= max(3, sum(map(bool, lines)) / 20):
        yield (
            f"Line {regular[0]} starts with {missed[regular[0]]!r}, which looks like a speaker but "
            f"was read as speech, as were {len(regular) - 1} more. Write labels as `Name: words`, "
            "or name the format with --input-format."
        )
    once = [name for name, count in speakers.items() if count == 1]
    is_sparse = 0 < len(once) == len(speakers) < sum(map(bool, lines)) / 40
    if is_sparse or len(once) >= max(_MIN_SPEAKERS_ONCE, len(speakers) / 2, len(turns) / 5):
        number = next((n for n, line in enumerate(lines, 1) if once[-1] in line), 1)
        yield (
            f"{len(once)} of {len(speakers)} speakers speak only once, such as {once[-1]!r} at "
            f"line {number}. If these are not people, pass --input-format prose."
        )
    size = sum(len(_words(line, set())) for line in lost.values())
    kept = sum(len(turn.text.split()) for turn in turns)
    # Most of a film script can be action.
    if size > max(_MIN_WORDS_LOST, kept * (4 if is_script else 1)):
        yield (
            f"{size / (size + kept):.0%} of the words are left out, from line {min(lost)}. "
            "See them with `spacy-c2 read --explain`, and keep them with "
            f"{'--keep-action' if is_script else '--input-format prose'}."
        )


def _speakers(turns: list[Turn]) -> Counter[str]:
    return Counter(speaker for turn in turns for speaker in turn.speakers)


def _words(text: str, names: set[str]) -> list[str]:
    """The words that readers keep, if they keep any of a line: no name, time, tag or note."""
    text = _TRIMMING.sub(" ", text.casefold())
    words = _WORD.findall(_NOTE.sub(" ", text)) or _WORD.findall(text)
    return [word for word in words if word not in names]
