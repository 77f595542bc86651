"""Fountain, and screenplays laid out with indents."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import median_low

from ...people.cast import name_key
from ...turns import Turn, is_placeholder, split_joint
from ..pieces import Piece, join
from ..wording import in_capitals, one_line

SCENE_HEADING = re.compile(
    r"(?:\d{1,4}[A-Z]?\.?\s{1,20})?(?:(?:INT|EXT|EST|INT\.?/EXT|I/E)[. ]|(?:IN|EX)TERIOR[.: ])"
)

SCREENPLAY_SIGNS = re.compile(
    r"^[ \t]{0,80}(?:\d{1,4}[A-Z]?\.?[ \t]{1,20})?(?i:(?:INT|EXT|I/E)[./]|FADE IN|CUT TO:)"
    r"|\((?:CONT['’]D|V\.O\.|O\.S\.)\)$|^(?:Credit|Draft date):|^[ \t]{15,80}[A-Z][A-Z .]{1,30}$"
    r"|^[\d \t]{0,80}(?:IN|EX)TERIOR\b|\n\n@[^\W\d]+(?: \S+){0,3}\n(?=.)",
    re.MULTILINE,
)
_TITLE_PAGE = re.compile(r"\A\s*(?i:title|credit|authors?|source|draft date):.*\n(?:.+\n)*")
_NOTE = re.compile(r"\[\[(?:[^\[\]]|\[[^\[\]]*\])*+\]\]")
_BONEYARD = re.compile(r"/\*(?:[^*/]|\*(?!/)|/(?!\*))*+\*/")
# Stands where a note or the boneyard was, so that its line does not end a speech.
_GAP = "\0"
_NOT_ACTION = re.compile(r"[#=]|\.\w|>.*[^<]$|[^a-z]*(?:TO|IN|OUT|BLACK)[:.]$")
_PAGE_MARK = re.compile(
    r" *+(?:\(MORE\)|(?:\d{1,4} {1,40})?\(?CONTINUED\)?:?[\s\d()]{0,80}|={3,})"
    r"| {40,200}\d{1,3}[A-Z]?\.?"
)
# A shooting script has a star in the right margin of each changed line.
_REVISION_MARK = re.compile(r"(?<! ) {2,}+\* *$")
_CUE = re.compile(r"(@?)([^()^]{1,60}?)(?: {0,3}\([^()]{0,60}\)){0,4} {0,60}\^?:?")
_NOT_A_NAME = re.compile(
    r"^[.!>#=~\[]|[!:,;-]$|\w\?| [-–—]{1,2} |\b(?:TO|POV|SHOT)$"
    r"|^(?:FADE|CUT|DISSOLVE|SMASH|ANGLE|CLOSE|INSERT"
    r"|INTERCUT|MONTAGE|FLASHBACK|BACK TO|SUPER|TITLE|LATER|MOMENTS|CONTINUOUS|ACT|SCENE|END"
    r"|THE END|SERIES OF)\b"
)
_PARENTHETICAL = re.compile(r"^\((?:[^()]|\([^()]*\))*+\)|\([^()\n]*\)$", re.MULTILINE)
_EMPHASIS = re.compile(r"(?<![\w\\])[*_]{1,4}(?=[^\s*_])|(?<=[^\s\\*_])[*_]{1,4}(?![\w*])|^~", re.M)


def read_screenplay(text: str, keep_action: bool = False) -> list[Turn]:
    return join(piece for piece in screenplay_pieces(text) if piece.speakers or keep_action)


def screenplay_pieces(text: str) -> Iterator[Piece]:
    """Each speech, and each line of action with no speaker. Headings and transitions go."""
    lines = _script_lines(text)
    cues, margin = _cues_and_margin(lines)
    opens, speech_end = True, 0
    for place, line in enumerate(map(str.strip, lines)):
        if place in cues:
            spoken = list(_speech(lines, place + 1, cues, margin))
            speech_end = max(spoken, default=place)
            words = _PARENTHETICAL.sub("", _plain("\n".join(lines[p].strip() for p in spoken)))
            speakers = joint_names(cues[place])
            yield Piece(speakers, one_line(words), None, opens or is_placeholder(cues[place]))
            opens = False
        elif SCENE_HEADING.match(line.upper()) or re.match(r"\.\w", line):
            opens = True
        elif line and (place > speech_end or not place) and not _NOT_ACTION.match(line):
            yield Piece((), one_line(_plain(line.lstrip("!>").rstrip("<"))))


def _plain(words: str) -> str:
    return _EMPHASIS.sub("", words).replace("\\*", "*")


def joint_names(label: str) -> tuple[str, ...]:
    """The speakers of "ANA AND RAJ" or "ANA/RAJ"."""
    return split_joint(label.replace(" AND ", " & ").replace("/", " & "))


def _script_lines(text: str) -> list[str]:
    text = _NOTE.sub(_GAP, _BONEYARD.sub(_GAP, _TITLE_PAGE.sub("", text)))
    kept = (line for line in text.split("\n") if _GAP not in line or line.strip(f"{_GAP} \t"))
    lines = (_REVISION_MARK.sub("", line.replace(_GAP, "").expandtabs(8)) for line in kept)
    return [line for line in lines if not _PAGE_MARK.fullmatch(line.rstrip())]


def _cues(lines: list[str]) -> dict[int, str]:
    """The names that stand above speeches, by their place."""
    filled = [place for place, line in enumerate(lines) if line.strip()]
    below = dict(zip(filled, filled[1:], strict=False))
    names = {place: name for place in below if (name := _name(lines[place].strip()))}
    capitals = {p for p, name in names.items() if in_capitals(name) or lines[p].lstrip()[0] == "@"}
    known = {name_key(names[place]) for place in capitals}
    cues = {}
    for place, name in names.items():
        starts_block = place == 0 or not lines[place - 1].strip()
        is_above_words = starts_block and below[place] == place + 1
        is_set_in = _indent(lines[place]) >= _indent(lines[below[place]]) + 4 >= 8
        is_name = place in capitals or (name_key(name) in known and not name.islower())
        if is_name and (is_above_words or is_set_in):
            cues[place] = name
    return cues


def _cues_and_margin(lines: list[str]) -> tuple[dict[int, str], int | None]:
    """The names, and the indent of the action if the speeches are all set further in."""
    cues, edge = _cues(lines), _left_edge(lines)
    if not cues or median_low(_indent(lines[place]) for place in cues) < edge + 10:
        return cues, None
    # Where names are indented, capitals at the margin are shots, and centred ones are titles.
    uses = Counter(cues.values())
    indents = {place: indent for place in cues if (indent := _indent(lines[place])) > edge + 2}
    first = next((p for p, line in enumerate(lines) if SCENE_HEADING.match(line.strip())), 0)
    usual = median_low(indents.values())
    cues = {p: cues[p] for p in indents if p > first or uses[cues[p]] > 1 or indents[p] == usual}
    spoken = (_indent(lines[place + 1] or lines[min(place + 2, len(lines) - 1)]) for place in cues)
    return cues, edge if median_low(spoken) > edge + 2 else None


def _name(line: str) -> str | None:
    match = _CUE.fullmatch(line if line.startswith("@") else line.strip("*_"))
    if not match or not (name := match[2].strip()):
        return None
    if match[1]:
        return name
    is_other = SCENE_HEADING.match(name.upper()) or _NOT_A_NAME.search(name)
    is_sentence = name.endswith(".") and len(re.split(r"[ .]", name[:-1])[-1]) > 2
    return None if is_other or is_sentence or len(name.split()) > 5 else name


def _speech(
    lines: list[str], start: int, cues: dict[int, str], margin: int | None
) -> Iterator[int]:
    """The places of a speech's lines."""
    indent = None
    after_gap = False
    for place in range(start, len(lines)):
        line = lines[place]
        if place in cues:
            return
        if not line.strip():
            # In Fountain, two spaces are an empty line within a speech.
            after_gap = after_gap or line != "  " or margin is not None
            continue
        if indent is not None:
            is_action = margin is not None and _indent(line) <= margin + 2 < indent
            goes_on = margin is not None and _indent(line) == indent and not line.isupper()
            if is_action or (after_gap and not goes_on):
                return
        if not line.lstrip().startswith("(") or ")" in line.rstrip()[:-1]:
            indent = _indent(line)
        after_gap = False
        yield place


def _left_edge(lines: list[str]) -> int:
    """The indent of the action. Scene numbers stand further left."""
    filled = (line for line in lines if line.strip() and not line.lstrip()[0].isdigit())
    indents = sorted(map(_indent, filled))
    return indents[len(indents) // 50] if indents else 0


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
