"""CoNLL-2012's columns, and OntoGUM's three."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...errors import C2Error
from .chains import Chains, genre_in
from .files import read_text

_BOUNDARY = re.compile(r"#\s*(begin|end) document\s*\(?([^)]*)")
_BRACKET = re.compile(r"(\()?(\d+)(\))?")
_BRACKETS = re.compile(r"[-_]|(?:\(\d++\)?\|?|\d++\)\|?)+")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES |= {"/.": ".", "/?": "?", "/-": "-", "``": '"', "''": '"'}
_SPEAKER_COLUMN = 9


def read_conll(path: Path) -> Iterator[Chains]:
    found = Chains(genre=genre_in(path.name))
    rows = [*read_text(path).splitlines(), "#end document"]
    for number, row in enumerate(rows, start=1):
        try:
            if boundary := _BOUNDARY.match(row):
                if found.words:
                    yield found.finished()
                found = Chains(genre=genre_in(boundary[2]) or genre_in(path.name))
            elif row.strip() and not row.startswith("#"):
                _read_word(row, found)
        except ValueError as error:
            raise C2Error(
                f"{path}, line {min(number, len(rows) - 1)}: {error}. "
                "Correct the file, or name another --format."
            ) from None


def _read_word(row: str, found: Chains) -> None:
    columns = row.rstrip().split("\t") if row.rstrip().count("\t") == 2 else row.split()
    if len(columns) < 3 or not _BRACKETS.fullmatch(columns[-1]):
        raise ValueError("the last of at least three columns should be coreference brackets")
    word = columns[3] if len(columns) > 4 else columns[-2]
    if not word and columns[-1] in "-_":
        return
    if word in ("", "[WORD]"):
        raise ValueError("the word is missing, as it is in OntoNotes' skeleton files")
    speaker = columns[_SPEAKER_COLUMN] if len(columns) > _SPEAKER_COLUMN + 1 else "-"
    found.words.append(_ESCAPES.get(word, word))
    found.speakers.append(speaker.replace("_", " ").strip(" -"))
    for opens, entity, closes in _BRACKET.findall(columns[-1]):
        if opens:
            found.open(entity, len(found.words) - 1)
        if closes:
            found.add(entity, found.close(entity), len(found.words))
