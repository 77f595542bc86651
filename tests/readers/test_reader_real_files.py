"""Other people's exports, which are not ours to commit. SPACY_C2_DATA names their folder."""

import csv
import os
import re
from pathlib import Path

import pytest

from spacy_c2.readers import read

FOLDER = Path(os.environ.get("SPACY_C2_DATA", "absent")) / "transcripts"
INDEX = FOLDER / "SOURCES.tsv"
LINES = INDEX.read_text(encoding="utf-8").splitlines() if INDEX.exists() else []


@pytest.mark.parametrize(
    "source", list(csv.DictReader(LINES, delimiter="\t")), ids=lambda s: s["file"]
)
def test_speakers_are_those_listed(source):
    turns = read(FOLDER / source["file"])
    speakers = {speaker for turn in turns for speaker in turn.speakers}
    assert speakers - {"#ALL#"} == set(source["speakers"].split("; "))
    assert not any(re.search(r"\d:\d\d:\d\d|-->|\*\*|Gutenberg", turn.text) for turn in turns)
