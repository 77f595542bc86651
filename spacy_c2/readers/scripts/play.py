"""Stage plays: `Name. words`, `NAME: words`, or the name on a line above the words."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import median_high
from typing import NamedTuple

from ...people.cast import name_key
from ...turns import Turn, is_placeholder
from ..labels.names import looks_like_speaker
from ..pieces import Piece, join
from ..wording import in_capitals, one_line, sounds_spoken
from .screenplay import SCENE_HEADING, joint_names

_NUMBER = r"(?:[IVXL]{1,6}|\d{1,3}|(?i:one|two|three|four|five|six|seven|eight|nine|ten))\b"
_ORDINAL = r"(?i:the )?(?i:first|second|third|fourth|fifth|last)"
_ACT = re.compile(
    rf"[#*_ ]{{0,9}}(?:(?:ACT|SCENE|Act|Scene) (?:{_NUMBER}|{_ORDINAL})"
    r"(?:[*_]{0,2}$|[.:,]| ?[-–—(]| S|  )"
    rf"|{_ORDINAL} (?i:act|scene)\W{{0,3}}$|SCENE(?:$|[.:—-])|(?:THE )?(?:PROLOGUE|EPILOGUE)\.?$)"
)
_CAST_LIST = re.compile(
    r"\W{0,9}(?:dramatis person\w{1,2}|(?:the )?(?:persons|characters|cast)"
    r"(?: (?:of|in|rep)[\w ]{1,25})?)\W{0,9}",
    re.IGNORECASE,
)
_GUTENBERG_START = re.compile(r"^\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG.*", re.MULTILINE)
_GUTENBERG_END = re.compile(
    r"^(?:\*{3} ?END OF|End of) (?i:(?:the |this )?Project Gutenberg)", re.M
)
_TITLE = r"(?i:mrs?|ms|dr|st|rev|prof|capt|col|gen|lt|sgt|mme|mlle)\."
_WORD = rf"(?:{_TITLE}|[\w'’#&,-]{{1,30}})"
# As in "1. Clown."
_RANK = r"(?:\d\. (?=[A-Z]\w{1,30}\. ))?"
_DIRECTION = r"_?(?:\[[^\[\]]{0,500}\]|\([^()]{0,500}\))_?"
_LABEL = re.compile(
    r"(?:#{1,6} )?"
    rf"[_*]{{0,2}}(?P<name>{_RANK}(?>{_WORD})(?:[ /](?>{_WORD})){{0,5}})[_*]{{0,2}}"
    rf"(?P<direction>\s{{0,2}}{_DIRECTION})?"
    r"(?P<mark>[.:](?=[_*]{0,2}(?:\s|$|—|--|\[))|\t|  |\n|$|(?<=[\])_]))"
    r"(?:[_*]{1,2}(?=\s|$))?(?:—|--)?"
)
_NOT_NAMES = frozenset(
    "yes no oh ah well good nothing never exactly certainly indeed right okay ok thanks sorry "
    "enter exit exeunt re-enter curtain end finis tableau blackout intermission pause silence beat "
    "act scene setting title contents chapter note lights at".split()
)
# These head a play's setting, unless what follows them is speech.
_SETTING = ("time", "place", "author")
_ENTRANCE = re.compile(r"_?(?:Enter|Re-?enter|Exit|Exeunt|Flourish|Alarums?)\b(?![,!?])")
_STAGE_WORD = re.compile(r"(?i)(?:curtain|the end|blackout|pause|silence|beat|lights \w+)\.?")
_BRACKETS = re.compile(r"_?\[[^\[\]]*\]_?\.?|^_?\[[^\[\]]*$|\[[^\[\]\n]*(?=\n|$)|^[^\[\]]*\]_?$")
# In the margin, or a line such as "Exit Ghost" that is not verse with the same first word.
_EXIT = re.compile(
    rf"(?<=   )(?:Exit|Exeunt)\b.*|^{_ENTRANCE.pattern}(?!.*[ \t](?!(?:and|with|all)\b)[a-z]).*\n?",
    re.MULTILINE,
)
_UNDERLINE = re.compile(r"^={3,}$", re.MULTILINE)
_PARENTHESES = re.compile(r"(?:^|(?<=[.?!—-]))\s?_?\([^()]*\)_?\.?|\((?=[A-Z_](?![ '’]))[^()]*\)")
_ITALICS = re.compile(r"(?<!\w)_|_(?!\w)")


class _Block(NamedTuple):
    """A paragraph, and the name that it seems to start with."""

    text: str
    name: str = ""
    mark: str = ""
    words: str = ""
    indent: int = 0

    @property
    def style(self) -> str:
        return "capitals" if in_capitals(self.name) else self.mark


def read_play(text: str, keep_action: bool = False) -> list[Turn]:
    blocks = _blocks(text)
    # A play that brackets its directions has parentheses only in speech.
    in_parentheses = text.count("(") >= text.count("[")
    pieces = _pieces(blocks, _speeches(blocks), in_parentheses)
    return join(piece for piece in pieces if piece.speakers or keep_action)


def has_acts(text: str) -> bool:
    return any(_is_scene_start(line.strip()) for line in text.split("\n"))


def is_for_the_stage(text: str) -> bool:
    """Whether a script has acts or scenes, and none of a screenplay's INT. and EXT."""
    lines = (line.strip().upper() for line in text.split("\n"))
    return has_acts(text) and not any(map(SCENE_HEADING.match, lines))


def count_speeches(text: str) -> int:
    """How many speeches the text has if it is a play, and 0 if it cannot be one."""
    blocks = _blocks(text)
    speeches = [blocks[place] for place in _speeches(blocks)]
    names = {name_key(block.name) for block in speeches}
    is_dialogue = len(speeches) > len(names) > 1 and len(speeches) * 4 >= len(blocks)
    # Headings in capitals are not a cast: each comes once, above words that address nobody.
    is_short = sum(sounds_spoken(block.words) for block in speeches) * 2 >= len(blocks) > 1
    is_sketch = has_acts(text) or (is_short and all(b.style == "capitals" for b in speeches))
    return len(speeches) if is_dialogue or (is_sketch and len(speeches) * 4 >= len(blocks)) else 0


def _blocks(text: str) -> list[_Block]:
    text = _GUTENBERG_END.split(_GUTENBERG_START.split(text, 1)[-1], 1)[0]
    text = _UNDERLINE.sub("", text)
    lines = [line.strip() for line in text.split("\n")]
    indents = [len(line) - len(line.lstrip()) for line in text.split("\n")]
    above = [_block(line) for line in ["", *lines]]
    names = {place: block.name for place, block in enumerate(above[1:]) if block.name}
    uses = Counter(names.values())
    inside = [bool(above[place].text) for place, name in names.items() if uses[name] > 1]
    # Where blank lines part the speeches, a name at the start of a wrapped line is only a word.
    is_dense = sum(inside) * 3 > len(inside) or "" not in text.strip().split("\n")
    # Verse that runs on is set further in than the names, and can open with "Farewell."
    if regular := [indents[place] for place, name in names.items() if uses[name] > 2]:
        margin = median_high(regular) + 1
        names = {p: name for p, name in names.items() if indents[p] <= margin or name.isupper()}
    groups: list[tuple[int, list[str]]] = []
    for place, (line, last) in enumerate(zip(lines, above, strict=False)):
        is_speech = is_dense and place in names and (last.style != "capitals" or last.words)
        is_after_break = re.fullmatch(r"\[.*\]|", last.text) or _is_scene_start(last.text)
        if line and (is_speech or is_after_break or _is_scene_start(line)):
            groups.append((indents[place], [line]))
        elif line:
            groups[-1][1].append(line)
    return [_block("\n".join(group))._replace(indent=indent) for indent, group in groups]


def _block(text: str) -> _Block:
    match = _LABEL.match(text)
    if not match or _is_scene_start(text):
        return _Block(text)
    name = match["name"].strip("_").removesuffix("," if match["direction"] else "")
    parts = joint_names(name)
    is_name = parts and all(not part[0].islower() and looks_like_speaker(part) for part in parts)
    words = text[match.end() :].strip()
    if name.lower() in _SETTING:
        is_name = not words or sounds_spoken(words)
    is_other = name.split(" ")[0].lower() in _NOT_NAMES or name.upper() == "THE END"
    if not is_name or is_other or not re.search(r"[^\W\d_]", name) or any("," in p for p in parts):
        return _Block(text)
    return _Block(text, name, match["mark"].replace("\n", ""), words)


def _is_scene_start(text: str) -> bool:
    line = text.partition("\n")[0]
    return bool(_ACT.match(line) or SCENE_HEADING.match(line))


def _speeches(blocks: list[_Block]) -> set[int]:
    """The places of the blocks that start with a speaker's name."""
    named = {p: b for p in _outside_cast_list(blocks) if (b := blocks[p]).name}
    uses = Counter((name_key(block.name), block.style) for block in named.values())
    regular = {p: b for p, b in named.items() if uses[name_key(b.name), b.style] > 1}
    styles = Counter(block.style for block in (regular or named).values())
    style = max(styles, key=styles.__getitem__, default="")
    leads = {place for place, block in regular.items() if block.style == style}
    known = {name_key(named[place].name) for place in leads}
    marks = {named[place].mark for place in leads} or {block.mark for block in named.values()}
    stand_alone = sum(not named[place].words for place in leads) * 2 > len(leads)
    first = min(leads, default=len(blocks))
    opening = max((p for p in range(first) if _is_scene_start(blocks[p].text)), default=-1)

    def is_speech(place: int, block: _Block) -> bool:
        parts = joint_names(block.name)
        if all(name_key(part) in known for part in parts):
            return place >= first or block.mark in marks
        if block.mark not in marks or not (block.words or stand_alone):
            return False
        follows_heading = place > 0 and _is_scene_start(blocks[place - 1].text)
        if leads and (place < first or follows_heading) and not sounds_spoken(block.words):
            return place > opening >= 0 and block.style == style == "capitals"
        if block.style == "capitals":
            return style == "capitals"
        # Beside names in capitals, small parts such as "First Citizen" are often in lower case.
        is_small_part = block.mark in ("", "\t") or place in regular
        return len(block.name.split()) <= 3 and (block.style == style or is_small_part)

    return {place for place, block in named.items() if is_speech(place, block)}


def _outside_cast_list(blocks: list[_Block]) -> Iterator[int]:
    """A list of characters runs to the next act, or to the first words that address somebody."""
    in_list = False
    for place, block in enumerate(blocks):
        if _CAST_LIST.fullmatch(block.text.partition("\n")[0]):
            in_list = True
        elif _is_scene_start(block.text) or sounds_spoken(block.text):
            in_list = False
        if not in_list:
            yield place


def _pieces(blocks: list[_Block], speeches: set[int], in_parentheses: bool) -> Iterator[Piece]:
    """Each speech, and each paragraph of directions with no speaker."""
    capitals = {blocks[place].name.upper() for place in speeches}
    is_film = any(SCENE_HEADING.match(block.text) for block in blocks)
    start = next((p for p, b in enumerate(blocks) if p in speeches or _is_scene_start(b.text)), 0)
    speakers: tuple[str, ...] = ()
    indent = 0
    for place, block in enumerate(blocks[start:], start):
        if _is_scene_start(block.text):
            speakers = ()
        elif place in speeches:
            opens = not speakers or is_placeholder(block.name)
            speakers, indent = joint_names(block.name), block.indent
            yield Piece(speakers, _spoken(block.words, in_parentheses), None, opens)
        else:
            is_first = place - 1 in speeches and not blocks[place - 1].words
            is_action = is_film and (block.indent != indent or not sounds_spoken(block.text))
            is_speech = speakers and (
                is_first or not (is_action or _is_direction(block.text, capitals))
            )
            if is_speech and (words := _spoken(block.text, in_parentheses)):
                yield Piece(speakers, words)
            else:
                yield Piece((), one_line(re.sub(r"[\[\]_]", "", block.text)).strip("()"))


def _is_direction(text: str, capitals: set[str]) -> bool:
    """Whether a paragraph with no name and no brackets is a direction, and not more speech."""
    if not re.search(r"[^\W_]", text) or (text[0] == text.rstrip(".")[-1] == "_"):
        return True
    names_somebody = not capitals.isdisjoint(re.findall(r"\b[A-Z]{2,}\b", text))
    action = re.match(r"(\w+) [a-z]{2,}s\b(?<! was)(?<! has)", text)
    names_somebody = names_somebody or bool(action and action[1].upper() in capitals)
    is_plain = not text.startswith(("[", "(")) and not sounds_spoken(text)
    is_end = _STAGE_WORD.fullmatch(text)
    return is_plain and bool(text.isupper() or names_somebody or is_end or _ENTRANCE.match(text))


def _spoken(words: str, in_parentheses: bool) -> str:
    words = one_line(_BRACKETS.sub(" ", _EXIT.sub("", words)))
    if in_parentheses:
        words = _PARENTHESES.sub(" ", words)
    return one_line(_ITALICS.sub("", words))
