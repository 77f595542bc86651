"""The baseline: I is the speaker, you the last other speaker, he or she the last person named."""

from bisect import bisect_right
from functools import cache
from itertools import chain

from spacy.tokens import Doc

from .. import annotations
from ..annotations.keys import GROUP, PERSON
from ..models.turns import get_turns
from .scorer import Judged, JudgedDoc, people_known, read_labels

_ENDEARMENTS = ("honey", "sweetie")


def judge_rules(reference: Doc) -> JudgedDoc:
    """Answer a reference's singular mentions by rule."""
    text = reference.text
    starts = [turn.start_char for turn in get_turns(reference)]
    marks, cast, speakers = read_labels(reference)
    order = [names[0] if names else "" for names in speakers]
    known = [name for name in dict.fromkeys([*order, *cast]) if name]
    is_capitalised_somewhere = cache(lambda word: word.title() in text)
    names = {text[mark.start : mark.end] for mark in marks if mark.is_name}
    clusters: dict[str, int] = {}
    judged, last_named = [], ""
    for mark in marks:
        if mark.kind == GROUP:
            continue
        item = Judged(mark, text[mark.start : mark.end], None)
        turn, word = bisect_right(starts, mark.start) - 1, item.words.lower()
        if item.person == "first":
            who = order[turn]
        elif item.person == "second" or word in _ENDEARMENTS:
            nearest_first = chain(range(turn - 1, -1, -1), range(turn, len(order)))
            who = next((order[t] for t in nearest_first if order[t] != order[turn]), "")
        elif item.person == "third":
            who = last_named
        else:
            # In lower-case text only the labels can tell a name from a noun.
            may_be_name = item.words[0].isupper() or mark.is_name
            alike = (name for name in known if may_be_name and name[:3].lower() == word[:3])
            who = last_named = next(alike, word)
        name = (
            who if who and (who in known or who in names or is_capitalised_somewhere(who)) else None
        )
        answer = annotations.Mention(
            0, 0, PERSON, name, cluster=clusters.setdefault(who, len(clusters))
        )
        judged.append(Judged(mark, item.words, answer))
    return JudgedDoc(judged, [], [], 0, set(cast), people_known(cast, speakers), is_raw=False)
