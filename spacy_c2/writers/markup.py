"""The training markup, filled in with the model's answers. templates/saving.js writes it too."""

import re
from collections.abc import Iterator

from ..annotations import GENERIC, GROUP, UNKNOWN
from . import Results
from .escaping import printable
from .transcript import NONE, Line, Person, Reference, Transcript

# Below this line, every unindented line is a turn, and %7B and the like are escapes.
HEADER = "# spacy-c2 markup 2"
INDENT = "  "
# Reading a file drops, joins or changes these.
_FRAGILE = r"\x00-\x08\x0b-\x1f\x7f-\xa0\u0300-\u036f\u200b\u2028\u2029\u202f\ufeff"
_ALWAYS = rf"%(?=[0-9A-Fa-f]{{2}})|[{{}}{_FRAGILE}]"
_IN_SPEECH = re.compile(_ALWAYS)
_IN_MENTION = re.compile(rf"{_ALWAYS}|[|\n]|^\s|\s$")
IN_NAME = re.compile(rf"{_ALWAYS}|[:+\n]|(?<!\S)&(?!\S)|^[\s?*#-]|\s$")
_KIND_SIGNS = {GENERIC: "*", UNKNOWN: "?", NONE: "-"}


def chunks(results: Results) -> Iterator[str]:
    for number, (source, doc) in enumerate(results):
        transcript = Transcript(doc)
        people = transcript.people
        rows = ["---"] * (number > 0) + [HEADER, f"# source: {printable(source)}"]
        if cast := [_key(people, i).replace(",", "%2C") for i, p in enumerate(people) if p.in_cast]:
            rows.append(f"# cast: {', '.join(cast)}")
        yield "".join(
            f"{row}\n" for row in rows + [_row(line, people) for line in transcript.lines]
        )


def pieces(line: Line) -> Iterator[tuple[str, int | None]]:
    """A turn's escaped text, cut at its mentions, each with its index. Markup cannot nest."""
    position = 0
    for index, reference in enumerate(line.references):
        if reference.start >= position:
            yield _speech(line.text[position : reference.start]), None
            yield _escaped(line.text[reference.start : reference.end], _IN_MENTION), index
            position = reference.end
    yield _speech(line.text[position:]), None


def _row(line: Line, people: list[Person]) -> str:
    speech = "".join(
        words if index is None else _marked(words, line.references[index], people)
        for words, index in pieces(line)
    )
    return f"{' & '.join(_key(people, speaker) for speaker in line.speakers)}: {speech}"


def _marked(words: str, reference: Reference, people: list[Person]) -> str:
    who = _who(reference, people)
    if reference.form == "NOUN" and reference.kind == NONE:
        return words
    return f"{{{words}}}" if reference.form == "NOUN" and who == words else f"{{{words}|{who}}}"


def _who(reference: Reference, people: list[Person]) -> str:
    if reference.is_everybody:
        return "*all"
    keys = [_key(people, index) for index in reference.people]
    if reference.kind != GROUP:
        return _KIND_SIGNS.get(reference.kind) or keys[0]
    if not keys and reference.cluster:
        keys = [f"?group{reference.cluster}"]
    return "+".join(keys) + "+" * (len(keys) < 2)


def _key(people: list[Person], who: int | str) -> str:
    name = who if isinstance(who, str) else people[who].full_name
    return f"?{who}" if name is None else _escaped(name, IN_NAME)


def _speech(text: str) -> str:
    return _escaped(text, _IN_SPEECH).replace("\n", f"\n{INDENT}")


def _escaped(text: str, signs: re.Pattern[str]) -> str:
    return signs.sub(lambda sign: "".join(f"%{byte:02X}" for byte in sign[0].encode()), text)
