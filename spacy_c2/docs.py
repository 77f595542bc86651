"""Importing this registers the extensions, for reading linked Docs without a pipeline."""
# ruff: noqa: F401

from .annotations import *  # noqa: F403
from .annotations import install_extensions
from .annotations.mentions import attended_by, character_of, characters_of, score_of
from .models.turns import copy_turns, get_turns
from .turns import MAX_WORDS

install_extensions()
