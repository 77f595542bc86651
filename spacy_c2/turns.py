"""Turns of a conversation, and the labels that stand for nobody or for several people."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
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
_JOINER = re.compile(r",? and | & |, (?=.* (?:and|&) )")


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


def check_length(turns: Iterable[Turn]) -> None:
    """Refuse more than a Doc may hold. Tokens are estimated, since tokenizing is the danger."""
    text = "\n".join(f"{' and '.join(turn.speakers)} {turn.text}" for turn in turns)
    for unit, pattern, limit in (("words", r"\S+", MAX_WORDS), ("tokens", _TOKEN, MAX_TOKENS)):
        if len(text) > limit and any(islice(re.finditer(pattern, text), limit, None)):
            raise C2Error(f"The text is over the limit of {limit:,} {unit}. Split it into parts.")


def __getattr__(name: str) -> Any:
    """The finding of labels belongs to the readers, and can still be imported from here."""
    if name not in ("find_turns", "looks_like_speaker"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".readers.labels", __package__), name)
