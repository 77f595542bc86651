"""Whom a "we" can include, once its speaker has spelt the group out."""

from ...people.lexicon import Form
from ..conversation import NOBODY
from .mentions import MentionTable

# After any other word, a name may end one clause and "and I" begin the next.
_OPENS_SUBJECT = frozenset("so but well yeah oh then when while because since that if".split())
_LOOK_BACK = 8  # mentions


def spelt_out(table: MentionTable, index: int) -> set[int] | None:
    """The people in a "Raj and I" that this or the sentence before has for its subject."""
    if table.form[index] != Form.WE or table.speaker[index] == NOBODY or table.quoted[index]:
        return None
    for second in range(index - 1, max(index - _LOOK_BACK, 0), -1):
        first = second - 1
        is_near = table.sentence[index] - table.sentence[first] <= 1
        if not is_near or table.turn[first] != table.turn[index] or table.quoted[first]:
            break
        if _is_pair(table, first, second):
            named = (*table.fits.get(first, ()), *table.fits.get(second, ()))
            return {int(table.speaker[index]), *named}
    return None


def _is_pair(table: MentionTable, first: int, second: int) -> bool:
    words = table.conversation.words
    start, end = table.spans[first]
    before = [word.lower() for word in words[max(start - 2, 0) : start] if word != ","]
    return (
        {table.form[first], table.form[second]} == {Form.NAME, Form.FIRST}
        and words[end : table.start[second]] == ["and"]
        and words[table.start[second]].lower() != "my"
        and words[table.spans[second, 1] : table.spans[second, 1] + 1] not in (["and"], ["'s"])
        and (
            start == table.turn_bounds[table.turn[first], 0]
            or words[start - 1][0] in ".?!"
            or bool(before and before[-1] in _OPENS_SUBJECT)
        )
    )
