"""How a file was read: its format, its speakers, and what was left out."""

from collections import Counter
from collections.abc import Iterator

from ..readers.doubts import left_out
from ..readers.formats import Reading

_WIDTH = 90


def explanation(reading: Reading) -> Iterator[str]:
    """The lines that `spacy-c2 read --explain` prints."""
    turns: Counter[str] = Counter()
    words: Counter[str] = Counter()
    for turn in reading.turns:
        for speaker in turn.speakers or ["(no speaker)"]:
            turns[speaker] += 1
            words[speaker] += len(turn.text.split())
    yield from (f"Format: {reading.format}", "", "  turns    words  speaker")
    for speaker, count in turns.most_common():
        yield f"{count:7,} {words[speaker]:8,}  {_shown(speaker)}"
    lost = left_out(reading.lines, reading.turns)
    yield ""
    if reading.lines:
        yield f"Lines left out: {len(lost):,}"
        yield from (f"{number:7}  {_shown(line)}" for number, line in lost)
    else:
        yield "Left out: every field but the words, the speaker and the time"


def _shown(text: str) -> str:
    text = "".join(sign if sign.isprintable() else " " for sign in text[: _WIDTH + 1])
    return text if len(text) <= _WIDTH else f"{text[: _WIDTH - 1]}…"
