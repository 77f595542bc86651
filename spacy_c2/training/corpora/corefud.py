"""CorefUD's CoNLL-U, with its speakers and parses."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.parts_of_speech import IDS as PARTS_OF_SPEECH

from ...errors import C2Error
from .chains import Chains, genre_in
from .files import read_text

# An entity's ID comes first, then [2/3] if this is one part of a discontinuous mention.
_PART = r"(\[\d+/\d+\])?"
_BRACKET = re.compile(rf"\(([^-()[]+){_PART}[^()]*(\))?|(?<![^)])([^()[]+){_PART}\)")


def is_corefud(path: Path) -> bool:
    """GUM's own files call the first field GRP."""
    return "# global.Entity = eid" in read_text(path)


def read_corefud(path: Path) -> Iterator[Chains]:
    """A mention of an empty node is left out, and a discontinuous one keeps its first part."""
    found, speaker = Chains(), ""
    rows = [*read_text(path).splitlines(), "# newdoc"]
    for number, row in enumerate(rows, start=1):
        key, _, value = (part.strip() for part in row[1:].partition("="))
        try:
            if not row.strip():
                speaker = ""
            elif row[0] != "#":
                _read_word(row, speaker, found)
            elif key.startswith("newdoc"):
                if found.words:
                    yield _checked(found)
                found = Chains(genre=genre_in(value))
            elif key == "speaker":
                speaker = value
        except ValueError as error:
            raise C2Error(
                f"{path}, line {min(number, len(rows) - 1)}: {error}. "
                "Correct the file, or name another --format."
            ) from None


def _read_word(row: str, speaker: str, found: Chains) -> None:
    if len(columns := row.split("\t")) != 10 or not columns[1]:
        raise ValueError("CoNLL-U has ten filled columns, separated by tabs")
    number, word, _, pos, _, _, head, relation, _, misc = columns
    start = len(found.words)
    if "-" not in number and "." not in number:
        found.words.append(word)
        found.speakers.append(speaker)
        if head != "_":
            parent = start + int(head) - int(number) if int(head) else start
            found.parse.append((pos if pos in PARTS_OF_SPEECH else "X", parent, relation))
    notes = dict(item.partition("=")[::2] for item in misc.split("|"))
    for opened, part, closes, closed, closed_part in _BRACKET.findall(notes.get("Entity", "")):
        entity, part = opened or closed, part or closed_part
        if opened:
            found.open(entity + part, start)
        if closes or closed:
            first = found.close(entity + part)
            if first < len(found.words) and (not part or part.startswith("[1/")):
                found.add(entity, first, len(found.words))


def _checked(found: Chains) -> Chains:
    if len(found.parse) != len(found.words):
        found.parse = []
    if any(not 0 <= parent < len(found.words) for _, parent, _ in found.parse):
        raise ValueError("a word's head lies outside the document that ends here")
    return found.finished()
