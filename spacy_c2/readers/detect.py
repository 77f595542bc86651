"""Telling a text's format from its content. The suffix only settles doubts."""

import re
from collections import Counter

from .cues import has_cues
from .furniture import label_of, plain_lines
from .otter import count_headings
from .play import count_speeches, has_acts, is_for_the_stage
from .screenplay import has_screenplay_signs, screenplay_pieces
from .table import is_table
from .text import count_labelled
from .whatsapp import is_whatsapp

_JSON = re.compile(r'(?:\s|//.*)*+(?:\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$')
# Enough to get past a play's preface.
_SAMPLE = 300_000


def detect_format(text: str, suffix: str) -> str:
    if _JSON.match(text) or (suffix in (".json", ".jsonl") and text.lstrip()[0] in "[{"):
        return "json"
    text = text[:_SAMPLE]
    if has_cues(text):
        return "vtt"
    if is_table(text):
        return "csv"
    if is_whatsapp(text):
        return "whatsapp"
    lines = plain_lines(text)
    labelled = count_labelled(lines)
    if suffix in (".csv", ".tsv") and labelled * 2 < sum(map(bool, lines)):
        return "csv"
    headings = count_headings(lines)
    in_play = count_speeches(text)
    if suffix == ".fountain" or (has_screenplay_signs(text) and not is_for_the_stage(text)):
        in_screenplay = sum(1 for _ in screenplay_pieces(text))
        # A title page has labels too, but none of them twice.
        if in_screenplay * 2 > max(in_play, headings * 2, _recurring_labels(lines) * 2):
            return "screenplay"
    # `Name: words` fits a play too, so a play needs acts or a wide lead.
    if in_play > 2 * max(labelled, headings) or (in_play * 2 > labelled and has_acts(text)):
        return "play"
    return "otter" if headings >= max(labelled, 1) else "text"


def _recurring_labels(lines: list[str]) -> int:
    uses = Counter(label_of(line) for line in lines if not line.endswith(":"))
    return sum(count for label, count in uses.items() if label and count > 1)
