"""Warnings about markup that can be read, but is probably not what its writer meant."""

import re
import warnings
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from ...errors import C2Warning
from ...people.cast import name_key
from ...people.lexicon import pronoun_form

_ALIKE = 0.8


class Use(NamedTuple):
    """A mark that gives some words a name, at a place such as "talk.txt, line 3"."""

    place: str
    words: str
    name: str


def warn_of_doubts(
    place: str, has_marks: bool, uses: Sequence[Use], known: Collection[str], text: str
) -> None:
    """For one conversation, which starts at `place`. `known` are its speakers and its cast."""
    if not has_marks:
        _warn(
            f"{place}: this conversation has no marks, so it would teach that its names are no "
            "mentions. Write {words|who}, or start from `spacy-c2 link --format markup`."
        )
    spoken, listed = name_key(text), {name_key(name): name for name in known}
    called = {name_key(use.name) for use in uses if not pronoun_form(use.words)}
    first_uses = {name_key(use.name): use for use in reversed(uses)}
    for key, use in reversed(first_uses.items()):
        if key in listed or re.search(rf"(?<!\w){re.escape(key)}(?!\w)", spoken):
            continue
        others = listed | {other: first_uses[other].name for other in called - {key}}
        # A name such as "Tom Hale" for the words "Tom" is said nowhere, and is no mistake.
        alike = get_close_matches(key, listed if key in called else others, 1, _ALIKE)
        if alike or key not in called:
            remedy = f"Did you mean {others[alike[0]]!r}? If not," if alike else "If that is right,"
            _warn(
                f"{use.place}: {use.name!r} does not speak, and nobody says that name. "
                f"{remedy} list them in a `# cast:` line."
            )


def _warn(message: str) -> None:
    warnings.warn(message, C2Warning, stacklevel=2)
