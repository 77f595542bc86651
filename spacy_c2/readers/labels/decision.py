"""Which lines start with a speaker's label, by the evidence of the whole file.

Labels share one shape, look like names, come back and take turns. So the file's shape is chosen
first. Then those who speak more than once show the file's habits, and the others are held to them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from ...turns import TextTurn, is_anonymous
from ..wording import ends_sentence, in_capitals, reads_as_talk, sounds_spoken
from .names import Kind, introduces, kind_of
from .shapes import Mark, Shape, possible_marks

_SOUND = re.compile(r"(?i)\b(?:music|applause|laugh\w*|cheer\w*|silence|noise|inaudible|bleep)\b")
_ASIDE = re.compile(r"(?: ?\([^()]*\))+$")
_IS_PERSON = re.compile(r"Operator$|(?:Mrs?|Ms|Madam|Sir|Dame) ")
_MAX_LINES_A_TURN = 10
# A shorter line was ended by its writer, and not by the margin.
_WRAPPED_WIDTH = 45


class _Candidate(NamedTuple):
    place: int
    mark: Mark
    kind: Kind
    words: str  # On the same line, or else on the next.
    stands_alone: bool
    unfinished: str  # The line above, if it stops in the middle of a sentence.


def find_labels(lines: Sequence[str], in_captions: bool = False) -> dict[int, Mark]:
    """The speakers' labels, by the place of their lines.

    Captions often name nobody, so in them one ordinary word before a colon proves nothing.
    """
    by_shape = _candidates(lines)
    filled = sum(bool(line.strip()) for line in lines)
    found = {shape: _labels(some, filled) for shape, some in by_shape.items()}
    layouts = [shape for shape in found if _is_layout(shape, found, filled)]
    main = max(layouts, key=lambda shape: (len(found[shape]), shape is Shape.COLON), default=None)
    if main is None:
        return {}
    (first, opening), *others = found[main].items()
    if in_captions and first and not others and opening.label.istitle() and opening.label.isalpha():
        return {}
    known = {mark.person for mark in found[main].values()}
    marks: dict[int, Mark] = {}
    # Captions mix "[Ana]" with "ANA:", and courts mix "Q." with "THE COURT:".
    for shape in [shape for shape in found if shape not in (Shape.DASH, Shape.ABOVE)]:
        uses = Counter(mark.person for mark in found[shape].values())
        for place, mark in found[shape].items():
            is_regular = uses[mark.person] > 1 or in_capitals(mark.label) or main is Shape.LISTED
            if mark.person in known or (
                shape in layouts and shape is not Shape.ANGLE and is_regular
            ):
                marks[place] = mark
    marks |= found[main]
    # "Ana (at the door)" is Ana, where she also speaks without it. An app's labels are exact.
    labels = set() if in_captions else {mark.label for mark in marks.values()}
    bare = {label: name for label in labels if (name := _ASIDE.sub("", label)) in labels}
    return {p: m._replace(label=bare.get(m.label, m.label)) for p, m in sorted(marks.items())}


def find_turns(text: str) -> list[TextTurn]:
    """Split text at its labels. Words before the first label are a turn with no speaker."""
    lines = text.split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    marks = find_labels(lines)
    heads = [((), 0), *((mark.speakers, starts[p] + mark.end) for p, mark in marks.items())]
    turns = []
    for (speakers, start), end in zip(heads, [*map(starts.__getitem__, marks), None], strict=True):
        words = text[start:end].rstrip()
        last = start + len(words)
        if speakers or words:
            turns.append(TextTurn(speakers, last - len(words.lstrip()), last))
    return turns


def _candidates(lines: Sequence[str]) -> dict[Shape, list[_Candidate]]:
    by_shape = defaultdict(list)
    for place, line in enumerate(lines):
        for mark in possible_marks(line):
            above = lines[place - 1].strip() if place else ""
            unfinished = "" if ends_sentence(above) or above.endswith(tuple(":-—)]")) else above
            rest = line[mark.end :].strip()
            words = rest or "".join(lines[place + 1 : place + 3]).strip()
            is_nick = mark.shape is Shape.ANGLE and " " not in mark.label
            kind = Kind.NAME if is_nick else kind_of(mark.label)
            is_sound = mark.shape in (Shape.BRACKET, Shape.ANGLE) and _SOUND.search(mark.label)
            # A wrapped line can start with "Mr. Roe." or "A.", however often they speak.
            is_wrapped = mark.shape is Shape.RECORD and unfinished != unfinished.upper()
            if not (kind is Kind.SENTENCE or is_sound or is_wrapped or introduces(line)):
                candidate = _Candidate(place, mark, kind, words, not rest, unfinished)
                by_shape[mark.shape].append(candidate)
    return by_shape


def _is_layout(shape: Shape, found: dict[Shape, dict[int, Mark]], filled: int) -> bool:
    """Whether a shape is the file's way to mark speakers. Only a colon needs no more proof."""
    marks = found[shape]
    people = Counter(mark.person for mark in marks.values())
    take_turns = len(marks) > len(people) > 1
    leads = take_turns and len(marks) > 2 * len(found.get(Shape.COLON, ()))
    is_usual = len(marks) * 2 > filled
    has_jobs = sum(mark.end > len(mark.label) for mark in marks.values()) > 1
    proofs = {
        Shape.COLON: bool(marks),
        Shape.LISTED: leads or len(marks) == filled,
        Shape.DASH: leads and is_usual,
        Shape.ABOVE: take_turns and has_jobs or "operator" in people and len(people) > 1,
        Shape.RECORD: people.keys() >= {"q", "a"} or take_turns and len(marks) * 100 > filled,
    }
    is_speaker = len(people) > 1 or all(map(is_anonymous, people))
    return proofs.get(shape, take_turns or is_usual and is_speaker)


def _labels(candidates: list[_Candidate], filled: int) -> dict[int, Mark]:
    """Those candidates of one shape that would be labels, if the shape were the file's."""
    uses = Counter(one.mark.person for one in candidates)
    regulars = [one for one in candidates if uses[one.mark.person] > 1 and one.kind is Kind.NAME]

    def is_habit(has_it: Callable[[_Candidate], bool]) -> bool:
        return len(regulars) > 1 and sum(map(has_it, regulars)) * 10 >= len(regulars) * 9

    stand_alone = is_habit(lambda one: one.stands_alone and bool(one.words))
    are_capitals = is_habit(lambda one: in_capitals(one.mark.label))
    follow_a_stop = is_habit(lambda one: not one.unfinished)
    is_dense = len(candidates) * 5 >= filled * 4
    is_rare = len(candidates) * _MAX_LINES_A_TURN < filled
    is_prose = is_rare and not regulars and candidates[0].place > 4
    has_nicks = any(one.mark.label.islower() and not one.unfinished for one in candidates)

    def is_label(one: _Candidate) -> bool:
        label, count = one.mark.label, uses[one.mark.person]
        takes_turns = count > 1 and count * 4 >= len(candidates) or count > 5
        is_talk = sounds_spoken(one.words) or reads_as_talk(one.words)
        if one.mark.shape is Shape.ABOVE:
            is_bare = one.mark.end == len(label)
            is_full = " " in label and (not is_bare or is_talk and not one.unfinished)
            is_person = is_full or is_bare and count > 1 or _IS_PERSON.match(label)
            return one.kind is Kind.NAME and bool(is_person) and not reads_as_talk(label)
        if one.mark.shape is Shape.ANGLE:
            return one.kind is Kind.NAME
        if stand_alone and not one.stands_alone and not (takes_turns and one.kind is Kind.NAME):
            return False
        if one.kind is Kind.HEADING:
            fits = stand_alone or are_capitals and in_capitals(label)
            is_main = count > 2 and count * 4 >= len(candidates) and len(uses) > 1
            return is_main or fits and sounds_spoken(one.words) and not one.unfinished
        if one.kind is Kind.PHRASE:
            return count > 1 and (is_dense or takes_turns and not one.unfinished)
        if one.kind is Kind.DESCRIPTION:
            return count > 1 or (is_dense or stand_alone) and (is_talk or " " in label)
        if is_dense or takes_turns or in_capitals(label) and not is_prose:
            return True
        is_wrapped = one.unfinished and (
            follow_a_stop
            or (label.islower() and not has_nicks)
            or (not regulars and len(one.unfinished) > _WRAPPED_WIDTH and ":" not in one.unfinished)
        )
        is_out_of_style = are_capitals and not stand_alone and not sounds_spoken(one.words)
        return not (is_wrapped and count < 3 or is_prose or is_out_of_style)

    return {one.place: one.mark for one in candidates if is_label(one)}
