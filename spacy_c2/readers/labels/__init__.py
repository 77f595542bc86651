"""What a speaker's label is: which lines of a file have one, and which part of it is the name."""

from .parts import Label, split_label

__all__ = ["Label", "split_label"]
