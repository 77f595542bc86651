"""Who speaks in WebVTT, SRT and older Teams cues: `<v Name>`, `Name:` or a line of its own."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..turns import Turn, is_anonymous, is_placeholder, looks_like_speaker, split_joint
from .cues import TimedBlock, read_blocks
from .furniture import LABELLED, is_direction
from .labels.layout import OPENER, bracketed_names, is_device
from .pieces import Piece, ends_sentence, join, one_line, sounds_spoken
from .times import without_stamps

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(?:\s([^<>]*))?>")
_TAG = re.compile(
    r"</?(?:[bciuv]|font|lang|ruby|rt|span|br)(?:[\s./][^<>]*)?>|<[\d:.]{3,20}>|\{\\[^{}]*\}", re.I
)
_NEW_VOICE = re.compile(r">>+\s*|[-–—](?![-\d])\s*")
_BRACKETED_LABEL = re.compile(r"\[([^\[\]]{1,80})\]:\s*|[\[(]((?i:speaker)[ _]\w{1,3})[\])]\s*")
# Webex puts the name in the cue's identifier.
_WEBEX_NAME = re.compile(r'^(\d{1,9}) "([^"<>\n]{1,80})" \(\d+\) *(\n.*-->.*\n)', re.MULTILINE)
_HAS_JOB_TITLE = re.compile(r"[|(@]| [-–] |, .* (?:of|for) ")


class _Line(NamedTuple):
    """A line of a cue. `label` may be a speaker, and `voice` is one for certain."""

    text: str
    time: float | None
    starts_cue: bool
    voice: str | None = None
    label: str = ""
    words: str = ""
    has_dash: bool = False


def read_subtitles(text: str) -> list[Turn]:
    blocks, from_teams = read_blocks(_WEBEX_NAME.sub(r"\1\3<v \2>", text))
    if _names_have_own_lines(blocks, from_teams):
        return join(map(_named_piece, blocks))
    lines = [line for block in blocks for line in _lines(block)]
    lines = _without_rolling_repeats(lines, has_word_times="<c>" in text)
    lines = [part for line in lines for part in _by_voice(line)]
    return join(_pieces(_with_bracketed_labels(lines)))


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
    voices = [one_line(_unescape(voice or "")) for voice in spans[::2]]
    for voice, span in [(None, before), *zip(voices, spans[1::2], strict=True)]:
        for raw in _unescape(_TAG.sub("", span.replace("<br>", "\n"))).split("\n"):
            text = without_stamps(one_line(raw))
            dash = _NEW_VOICE.match(text) if voice is None else None
            text = text[dash.end() :] if dash else text
            if text and not is_direction(text):
                yield _Line(text, block.time, starts_cue, voice, *_label(text), bool(dash))
                starts_cue = False


def _label(text: str) -> tuple[str, str]:
    """What may be a speaker's name at the start of a line, and the words after it."""
    match = _BRACKETED_LABEL.match(text) or LABELLED.match(text)
    if not match:
        return "", text
    return next(filter(None, match.groups())).strip(), text[match.end() :]


def _by_voice(line: _Line) -> Iterator[_Line]:
    """Broadcast captions mark a new speaker with ">>", in the middle of a line too."""
    if line.voice or " >> " not in line.text:
        yield line
        return
    first, *others = line.text.split(" >> ")
    yield _Line(first, line.time, line.starts_cue, None, *_label(first), line.has_dash)
    yield from (_Line(text, line.time, False, None, *_label(text), True) for text in others)


def _with_bracketed_labels(lines: list[_Line]) -> list[_Line]:
    names = bracketed_names([line.text for line in lines])
    parts = (line.text[1:].partition("] ") for line in lines)
    return [
        line._replace(label=name, words=words) if line.text[0] == "[" and name in names else line
        for line, (name, _, words) in zip(lines, parts, strict=True)
    ]


def _unescape(text: str) -> str:
    # Whole entities only: html.unescape alone turns "cut&copy" into "cut©".
    return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), text)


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
    names = _names(lines)
    names_hold = _names_hold(lines, names)
    speakers: tuple[str, ...] = ()
    previous = ""
    for line, name in zip(lines, names, strict=True):
        is_new = name is not None and name not in speakers
        opens = line.has_dash and name is None
        if name is not None:
            speakers = (name,) if line.voice or _HAS_JOB_TITLE.search(name) else split_joint(name)
            opens = line.starts_cue and bool(name) and is_placeholder(name)
        elif opens or (line.starts_cue and not names_hold and ends_sentence(previous)):
            speakers = ()
        words = line.words if name and line.voice is None else line.text
        is_timed = line.starts_cue or is_new or opens or not previous
        yield Piece(speakers, words, line.time if is_timed else None, opens)
        previous = words


def _names(lines: list[_Line]) -> list[str | None]:
    """The speaker that each line names, if any. Words such as "Remember:" name nobody."""
    if any(line.voice for line in lines):
        return [line.voice for line in lines]
    uses = Counter(line.label for line in lines if line.label)
    starts = [line for line in lines if line.starts_cue]
    likely = sum(uses[line.label] > 1 or line.label[:1].isupper() for line in starts)
    is_dense = likely * 3 >= len(starts) * 2
    has_speakers = len(uses) > 1 or bool(lines and lines[0].label)

    def is_name(line: _Line, previous: str) -> bool:
        label = line.label
        if is_anonymous(label) and not label.isdigit() and line.starts_cue:
            return True
        if not re.search(r"[^\W\d]|\d{4}|\?", label) or OPENER.fullmatch(label):
            return False
        is_capitalised = not label.islower() and all(map(looks_like_speaker, split_joint(label)))
        if is_dense and line.starts_cue:
            # Zoom shows whatever people call their devices.
            is_short = len(label.split()) <= 4 and not sounds_spoken(label)
            is_odd = uses[label] > 1 or label != label.capitalize() or is_device(label)
            return is_capitalised or looks_like_speaker(label) or (is_short and is_odd)
        if uses[label] > 1 and looks_like_speaker(label):
            return is_capitalised or line.starts_cue
        if is_capitalised and line.has_dash:
            return True
        is_at_break = ends_sentence(previous) or previous.endswith(("-", "—"))
        is_placed = is_at_break or (
            line.starts_cue and (len(label.split()) > 1 or len(starts) < 20)
        )
        return is_capitalised and (label.isupper() or (has_speakers and is_placed))

    before = [".", *(line.text for line in lines)]
    return [
        line.label if line.label and is_name(line, previous) else None
        for line, previous in zip(lines, before, strict=False)
    ]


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
