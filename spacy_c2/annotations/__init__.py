"""The one owner of span keys, extensions and the building of Docs.

spaCy imports this wherever the package is installed, so importing it registers nothing.
"""
# ruff: noqa: F401

from .building import make_doc
from .extensions import install_extensions, warn_of_taken_extensions
from .inputs import get_cast, get_genre, get_given_mentions, set_cast
from .joining import join_docs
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
from .mentions import Mention, get_mentions, set_attended, set_mentions
from .turns import get_turns, set_turns, speaker_of, time_of, turn_labels
