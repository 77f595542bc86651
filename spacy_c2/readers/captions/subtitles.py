"""Who speaks in WebVTT, SRT and older Teams cues: `<v Name>`, `Name:` or a line of its own."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...turns import Turn, is_placeholder
from ..documents.furniture import is_direction
from ..labels.decision import find_labels
from ..labels.names import OPENER, looks_like_speaker
from ..pieces import Piece, join
from ..source import unescape
from ..times import without_stamps
from ..wording import ends_sentence, one_line
from .cues import TimedBlock, read_blocks

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(?:\s([^<>]*))?>")
# Only some tags take attributes, so the "<b then c>" of a sum is speech.
_TAG = re.compile(
    r"<(r[tp])>[^<>]*(?:</\1>|(?=</ruby>))|</?(?:[bciuv]|ruby|br ?/?)(?:\.[^\s<>]*)?>"
    r"|</?(?:font|lang|span)(?:[\s.][^<>]*)?>|<[\d:.]{3,20}>|\{\\[^{}]*\}",
    re.IGNORECASE,
)
_MANNER = re.compile(r"^\([^()]{1,60}\): *")
_NEW_VOICE = re.compile(r">>+\s*|[-–—](?![-\d])\s*")
# Webex puts the name in the cue's identifier.
_WEBEX_NAME = re.compile(r'^(\d{1,9}) "([^"<>\n]{1,80})" \(\d+\) *(\n.*-->.*\n)', re.MULTILINE)


class _Line(NamedTuple):
    """A line of a cue. `voice` is the name in its `<v>` tag."""

    text: str
    time: float | None
    starts_cue: bool
    voice: str | None = None
    has_dash: bool = False


def read_subtitles(text: str) -> list[Turn]:
    blocks, from_teams = read_blocks(_WEBEX_NAME.sub(r"\1\3<v \2>", text))
    if _names_have_own_lines(blocks, from_teams):
        return join(map(_named_piece, blocks))
    lines = [line for block in _without_highlights(blocks) for line in _lines(block)]
    lines = _without_rolling_repeats(lines, has_word_times="<c>" in text)
    lines = [part for line in lines for part in _by_voice(line)]
    return join(_pieces(lines))


def _names_have_own_lines(blocks: list[TimedBlock], from_teams: bool) -> bool:
    firsts = [block.lines[0] for block in blocks if len(block.lines) > 1]
    names = [line for line in firsts if not re.search(r"[:<]|[?!,]$|^[-\[(]", line)]
    if len(names) * 2 <= sum(bool(block.lines) for block in blocks):
        return False
    are_names = all(looks_like_speaker(name) and not OPENER.fullmatch(name) for name in names)
    # Lines of lower-case captions look like names too, but each comes back only as it scrolls.
    scrolls = sum(b.lines[:1] == a.lines[-1:] for a, b in pairwise(blocks)) * 2 >= len(blocks)
    return from_teams or (are_names and not scrolls and len(set(names)) < len(names))


def _named_piece(block: TimedBlock) -> Piece:
    if len(block.lines) > 1:
        name, words = block.lines[0], one_line(" ".join(block.lines[1:]))
        return Piece((name,), words, block.time, is_placeholder(name))
    line = "".join(block.lines)
    is_empty_cue = looks_like_speaker(line) and not ends_sentence(line)
    return Piece((), "" if is_empty_cue else line, block.time)


def _lines(block: TimedBlock) -> Iterator[_Line]:
    if is_direction(_TAG.sub("", " ".join(block.lines))):
        return
    before, *spans = _VOICE.split("\n".join(block.lines))
    starts_cue = True
    voices = [one_line(unescape(voice or "")) for voice in spans[::2]]
    for voice, span in [(None, before), *zip(voices, spans[1::2], strict=True)]:
        for raw in unescape(_TAG.sub("", span.replace("<br>", "\n"))).split("\n"):
            text = without_stamps(one_line(raw))
            dash = _NEW_VOICE.match(text) if voice is None else None
            text = _MANNER.sub("", text[dash.end() :] if dash else text)
            if text and not is_direction(text):
                yield _Line(text, block.time, starts_cue, voice, bool(dash))
                starts_cue = False


def _without_highlights(blocks: list[TimedBlock]) -> Iterator[TimedBlock]:
    """Whisper can repeat a cue for each of its words, with the underline one word further on."""
    texts = [" ".join(block.lines) for block in blocks]
    has_highlights = sum("<u>" in text for text in texts) * 3 > len(texts)
    said, reached = None, -1
    for block, text in zip(blocks, texts, strict=True):
        words, underline = _TAG.sub("", text), text.find("<u>")
        if not has_highlights or words != said or 0 <= underline <= reached:
            said, reached = words, -1
            yield block
        reached = max(reached, underline)


def _by_voice(line: _Line) -> list[_Line]:
    """Broadcast captions mark a new speaker with ">>", in the middle of a line too."""
    first, *others = [line.text] if line.voice else line.text.split(" >> ")
    return [line._replace(text=first), *(_Line(t, line.time, False, has_dash=True) for t in others)]


def _without_rolling_repeats(lines: list[_Line], has_word_times: bool) -> list[_Line]:
    """YouTube's captions scroll, so each cue opens with the last line of the one before."""
    repeats = [b.starts_cue and a.text == b.text for a, b in pairwise(lines)]
    # Two people can say "Bye." in turn, but then no new line follows it in the cue.
    scrolls = sum(
        repeat and not c.starts_cue for repeat, c in zip(repeats, lines[2:], strict=False)
    )
    if sum(repeats) * 3 < len(lines) or not (has_word_times or scrolls > 1):
        return lines
    kept = (line for line, repeat in zip(lines, [False, *repeats], strict=False) if not repeat)
    return [line._replace(starts_cue=True) for line in kept]


def _pieces(lines: list[_Line]) -> Iterator[Piece]:
    # Where a file has voice tags, a name among the words is only a word.
    has_voices = any(line.voice for line in lines)
    marks = {} if has_voices else find_labels([line.text for line in lines], in_captions=True)
    names = [marks[p].label if p in marks else line.voice for p, line in enumerate(lines)]
    names_hold = _names_hold(lines, names)
    speakers: tuple[str, ...] = ()
    previous = ""
    for place, (line, name) in enumerate(zip(lines, names, strict=True)):
        mark = marks.get(place)
        is_new = name is not None and name not in speakers
        opens = line.has_dash and name is None
        if name is not None:
            speakers = mark.speakers if mark else (name,) * bool(name)
            opens = line.starts_cue and bool(name) and is_placeholder(name)
        elif opens or (line.starts_cue and not names_hold and ends_sentence(previous)):
            speakers = ()
        words = line.text[mark.end :] if mark else line.text
        is_timed = line.starts_cue or is_new or opens or not previous
        yield Piece(speakers, words, line.time if is_timed else None, opens)
        previous = words


def _names_hold(lines: list[_Line], names: list[str | None]) -> bool:
    """Whether a cue without a name belongs to the last speaker named.

    It does in podcasts. Zoom and Teams name every cue that they can, and film subtitles, which
    mark other speakers with a dash, name only a voice from off the screen.
    """
    starts = [name for line, name in zip(lines, names, strict=True) if line.starts_cue]
    repeats = any(one and one == other for one, other in pairwise(starts))
    names_every_cue = repeats and sum(map(bool, starts)) * 5 >= len(starts) * 4
    dashes = sum(line.has_dash and not name for line, name in zip(lines, names, strict=True))
    return not names_every_cue and dashes <= sum(map(bool, names))
