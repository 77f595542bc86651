"""Transcripts and casts, as people have them. Nothing here imports spaCy or torch."""

from .cast_files import cast_for, casts_beside, check_shared_cast, is_cast_file, read_cast
from .formats import FORMATS, read
from .tables.saved import turn_to_json

__all__ = [
    "FORMATS",
    "cast_for",
    "casts_beside",
    "check_shared_cast",
    "is_cast_file",
    "read",
    "read_cast",
    "turn_to_json",
]
