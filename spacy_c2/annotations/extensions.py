"""Registers `span._.character` and the other extensions."""

import warnings

from spacy.tokens import Doc, Span

from ..errors import C2Warning
from .mentions import attended_by, character_of, characters_of, is_everybody, score_of
from .records import MENTION_RECORD, TURN_RECORD
from .turns import speaker_of

_GETTERS = {
    "attended_spans": attended_by,
    "character": character_of,
    "characters": characters_of,
    "character_score": score_of,
    "is_everybody": is_everybody,
    "speaker": speaker_of,
}


def install_extensions() -> None:
    """Register the extensions, leaving alone any that the host program has taken."""
    if not Doc.has_extension("cast"):
        Doc.set_extension("cast", default=None)
    for name in (MENTION_RECORD, TURN_RECORD):
        if not Span.has_extension(name):
            Span.set_extension(name, default=None)
    for name, getter in _GETTERS.items():
        if not Span.has_extension(name):
            Span.set_extension(name, getter=getter)


def warn_of_taken_extensions() -> None:
    for name, getter in _GETTERS.items():
        if Span.get_extension(name)[2] is not getter:
            warnings.warn(
                f"Other code has registered Span._.{name}, so it will not show "
                "c2_coref_linker's answer. Rename that extension.",
                C2Warning,
                stacklevel=2,
            )
