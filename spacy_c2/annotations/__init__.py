"""The one owner of span keys, extensions and the building of Docs."""

from .building import MAX_WORDS, make_doc
from .extensions import install_extensions, warn_of_taken_extensions
from .inputs import get_cast, get_genre, get_given_mentions
from .keys import (
    CLUSTER_PREFIX,
    GENERIC,
    GENRE,
    GIVEN_MENTIONS,
    GROUP,
    MENTIONS,
    PERSON,
    TURNS,
    UNKNOWN,
)
from .mentions import (
    Mention,
    attended_by,
    character_of,
    characters_of,
    get_mentions,
    score_of,
    set_attended,
    set_mentions,
)
from .turns import copy_turns, get_turns, set_turns, speaker_of, time_of, turn_labels

__all__ = [
    "CLUSTER_PREFIX",
    "GENERIC",
    "GENRE",
    "GIVEN_MENTIONS",
    "GROUP",
    "MAX_WORDS",
    "MENTIONS",
    "Mention",
    "PERSON",
    "TURNS",
    "UNKNOWN",
    "attended_by",
    "character_of",
    "characters_of",
    "copy_turns",
    "get_cast",
    "get_genre",
    "get_given_mentions",
    "get_mentions",
    "get_turns",
    "install_extensions",
    "make_doc",
    "score_of",
    "set_attended",
    "set_mentions",
    "set_turns",
    "speaker_of",
    "time_of",
    "turn_labels",
    "warn_of_taken_extensions",
]

install_extensions()
