"""The scores of real talk: who "you", he, she, "we" and a called name are, from raw text."""

from .labels import is_talk
from .scores import score_talk, score_talk_rules

__all__ = ["is_talk", "score_talk", "score_talk_rules"]
