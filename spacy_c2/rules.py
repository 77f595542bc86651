"""The baseline: I is the speaker, you the last other speaker, he or she the last person named."""

from bisect import bisect_right

from spacy.tokens import Doc

from . import docs
from .cast import parse_cast
from .decode import GROUP, PERSON
from .gold import get_gold
from .scorer import Judged, JudgedDoc

_ENDEARMENTS = ("honey", "sweetie")


def judge_rules(reference: Doc) -> JudgedDoc:
    """Answer a reference's singular mentions by rule."""
    text, turns = reference.text, docs.get_turns(reference)
    starts = [turn.start_char for turn in turns]
    order = [next(iter(docs.turn_labels(turn)), "") for turn in turns]
    cast = [member.id for member in parse_cast(docs.get_cast(reference))]
    known = [name for name in dict.fromkeys([*order, *cast]) if name]
    marks = get_gold(reference).marks
    names = {text[mark.start : mark.end] for mark in marks if mark.is_name}
    clusters: dict[str, int] = {}
    judged, last_named = [], ""
    for mark in marks:
        if mark.kind in (None, GROUP):
            continue
        item = Judged(mark, text[mark.start : mark.end], None)
        turn, word = bisect_right(starts, mark.start) - 1, item.words.lower()
        if item.person == "first":
            who = order[turn]
        elif item.person == "second" or word in _ENDEARMENTS:
            others = (
                name for name in [*reversed(order[:turn]), *order[turn:]] if name != order[turn]
            )
            who = next(others, "")
        elif item.person == "third":
            who = last_named
        else:
            # In lower-case text only the labels can tell a name from a noun.
            may_be_name = item.words[0].isupper() or mark.is_name
            alike = (name for name in known if may_be_name and name[:3].lower() == word[:3])
            who = last_named = next(alike, word)
        name = who if who and (who in known or who in names or who.title() in text) else None
        answer = docs.Mention(0, 0, PERSON, name, cluster=clusters.setdefault(who, len(clusters)))
        judged.append(Judged(mark, item.words, answer))
    speakers = {name for turn in turns for name in docs.turn_labels(turn)}
    return JudgedDoc(judged, [], [], 0, set(cast), set(cast) | speakers, is_raw=False)
