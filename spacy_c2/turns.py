"""Turns of a conversation, and the `Name: words` convention that marks them in text."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

from .errors import C2Error

JOINT = " & "
MAX_WORDS, MAX_TOKENS = 2_000_000, 4_000_000

_TOKEN = r"[^\W_]{1,120}|\S"
_PLACEHOLDER = re.compile(
    r"(?:unknown|unidentified|unnamed)(?:[ _-]?(?:speaker|user|voice|participant|person))?"
    r"|speaker(?:[ _-]?(?:\?+|unknown))?|\?+|#?all#?|both|everyone|everybody|together"
    r"|crosstalk|multiple speakers|audience",
    re.IGNORECASE,
)
_ANONYMOUS = re.compile(
    r"(?:speaker|spk|spkr|participant|person|voice|channel|ch|s|p)?[ _-]?\d+"
    r"|(?:speaker[ _-])?[a-z]",
    re.IGNORECASE,
)
_LABELLED_LINE = re.compile(
    r"^(?:[^\S\n]|\ufeff){0,40}(?:\*\*|__)?([^\s:*][^:\n*]{0,160})(?:\*\*|__)?:(?:\*\*|__)?(?!//|(?<=\d:)\d)",
    re.MULTILINE,
)
_ASIDE = re.compile(r" ?\([^()]*\)$")
_JOINER = re.compile(r",? and | & |, (?=.* (?:and|&) )")
_PARTICLES = frozenset(
    "the of on in at de del della da di du van von der den la le al el bin".split()
)
_HEADINGS = frozenset(
    "note notes warning example subject title date time ps p.s. re tip edit update source".split()
)
_SENTENCE_WORDS = frozenset(
    "i you he she it we they me him her us them my your is are was were am said says asked "
    "this that here there one thing so and but like things anyway also well ok okay first "
    "second next then finally".split()
)


@dataclass(frozen=True)
class Cue:
    """A timed piece of a turn, which starts at this offset in the turn's text."""

    start: int
    time: float | None


@dataclass(frozen=True)
class Turn:
    """What one speaker, or several together, say before somebody else speaks.

    speakers: One name, several, or none. They are kept as a tuple.
    text: The words.
    time: When the turn starts, in seconds.
    cues: The times of its parts.
    """

    speakers: tuple[str, ...]
    text: str
    time: float | None = None
    cues: tuple[Cue, ...] = ()

    def __post_init__(self) -> None:
        given: Any = self.speakers
        speakers = [given] * bool(given) if isinstance(given, str) else given
        object.__setattr__(self, "speakers", _tuple_of(str, speakers, "speakers", "names"))
        object.__setattr__(self, "cues", _tuple_of(Cue, self.cues, "cues", "Cues"))
        if not isinstance(self.text, str):
            raise C2Error(f"A Turn's text is {self.text!r:.60}. Give a string.")
        if not isinstance(self.time, Real | None):
            raise C2Error(f"A Turn's time is {self.time!r:.60}. Give seconds as a number, or None.")


def _tuple_of(kind: type, value: Any, field: str, wanted: str) -> tuple[Any, ...]:
    items = tuple(value) if isinstance(value, Iterable) else (None,)
    if not all(isinstance(item, kind) for item in items):
        raise C2Error(f"A Turn's {field} are {value!r:.60}. Give a list of {wanted}, or ().")
    return items


class TextTurn(NamedTuple):
    """Where a turn's words lie in a text."""

    speakers: tuple[str, ...]
    start: int
    end: int


def is_placeholder(label: str) -> bool:
    """Whether a label, such as "Unknown Speaker", stands for no one person."""
    return not label.strip() or _PLACEHOLDER.fullmatch(label.strip()) is not None


def is_anonymous(label: str) -> bool:
    """Whether a label, such as SPEAKER_00, is one person but holds for one recording only."""
    return _ANONYMOUS.fullmatch(label.strip()) is not None


def split_joint(label: str) -> tuple[str, ...]:
    """The speakers of a label such as "Ana and Raj"."""
    return tuple(name for part in _JOINER.split(label) if (name := part.strip()))


def looks_like_speaker(name: str) -> bool:
    """Whether the words before a colon read as a name, and not as the start of a sentence."""
    words = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", " ", name).split()
    if not 0 < len(words) <= 6 or re.search(r'[!;"“”=<>{}]|\w\?', name):
        return False
    if not any(letter.isalnum() or letter == "?" for letter in name):
        return False
    if name.lower() in _HEADINGS:
        return False
    if all(not word[0].islower() or word in _PARTICLES for word in words):
        return True
    return name.islower() and len(words) <= 3 and not _SENTENCE_WORDS.intersection(words)


def find_turns(text: str) -> list[TextTurn]:
    """Split `Name: words` text. Words before the first label are a turn with no speaker."""
    lines = [(match, " ".join(match[1].split())) for match in _LABELLED_LINE.finditer(text)]
    uses = Counter(label for _, label in lines)
    turns: list[TextTurn] = []
    speakers: tuple[str, ...] = ()
    start = 0
    for match, label in lines:
        # "Ana (laughing)" is Ana, where she also speaks without it.
        bare = _ASIDE.sub("", label)
        label = bare if bare in uses else label
        names = split_joint(label)
        recurs = uses[label] > 1 and len(label.split()) <= 4 and label.lower() not in _HEADINGS
        words = label.lower().split()
        is_sentence = words not in (["me"], ["you"]) and not _SENTENCE_WORDS.isdisjoint(words)
        if names and (all(map(looks_like_speaker, names)) or (recurs and not is_sentence)):
            turns.append(_trimmed(text, speakers, start, match.start()))
            speakers, start = names, match.end()
    turns.append(_trimmed(text, speakers, start, len(text)))
    return [turn for turn in turns if turn.speakers or turn.start < turn.end]


def _trimmed(text: str, speakers: tuple[str, ...], start: int, end: int) -> TextTurn:
    words = text[start:end].rstrip()
    end = start + len(words)
    return TextTurn(speakers, end - len(words.lstrip()), end)


def check_length(turns: Iterable[Turn]) -> None:
    """Refuse more than a Doc may hold. Tokens are estimated, since tokenizing is the danger."""
    text = "\n".join(f"{' and '.join(turn.speakers)} {turn.text}" for turn in turns)
    for unit, pattern, limit in (("words", r"\S+", MAX_WORDS), ("tokens", _TOKEN, MAX_TOKENS)):
        if len(text) > limit and any(islice(re.finditer(pattern, text), limit, None)):
            raise C2Error(f"The text is over the limit of {limit:,} {unit}. Split it into parts.")
