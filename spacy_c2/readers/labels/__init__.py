"""What a speaker's label is: which lines of a file have one, and which part of it is the name."""

from .decision import find_labels, find_turns
from .names import looks_like_speaker
from .parts import Label, split_label

__all__ = ["Label", "find_labels", "find_turns", "looks_like_speaker", "split_label"]
