"""Links that follow from other links, and so are settled once all have been made."""

from collections import defaultdict
from collections.abc import Iterator

from ...annotations import keys
from ...people.lexicon import Form
from ..decode import Link, rounded
from .mentions import MentionTable

_REACH = 150  # mentions to each side, since a long sitting has one minister after another
_SURE = 0.8
_CALL_TO_YOU = 8  # tokens


def settle(table: MentionTable, links: list[Link]) -> list[Link]:
    changes = dict(_doubtful_titles(table, links))
    if table.conversation.given is None:  # given mentions are mostly singular
        changes.update(_called_pairs(table, links))
    return [changes.get(index, link) for index, link in enumerate(links)]


def _doubtful_titles(table: MentionTable, links: list[Link]) -> Iterator[tuple[int, Link]]:
    """A doubtful "Chair" or "Minister" is whoever the others nearby are."""
    words, characters = table.conversation.words, table.conversation.roster.characters
    titles: dict[int, list[int]] = defaultdict(list)
    for index, link in enumerate(links):
        is_title = table.form[index] == Form.NOUN and words[table.spans[index, 1] - 1].istitle()
        if is_title and link.kind == keys.PERSON:
            titles[int(table.word[index])].append(index)
    for places in titles.values():
        for index in (at for at in places if (links[at].score or 0) < _SURE):
            near = [links[at] for at in places if abs(at - index) <= _REACH]
            votes: dict[str, float] = defaultdict(float)
            for link in near:
                if link.character and link.score:
                    votes[link.character] += link.score / len(near)
            speakers = [characters[who].id for who in table.speakers[table.turn[index]]]
            best = max(votes, key=votes.__getitem__, default=None)
            if best and best not in (links[index].character, *speakers):
                yield index, Link(keys.PERSON, best, rounded(votes[best]))


def _called_pairs(table: MentionTable, links: list[Link]) -> Iterator[tuple[int, Link]]:
    """Each "you" in "Ana and Raj, do you agree?" is both of them."""
    for first in range(len(table) - 2):
        if not _calls_two(table, first):
            continue
        pair = links[first : first + 2]
        members = {link.character: link.score for link in pair if link.character and link.score}
        for index in range(first + 2, len(table)):
            is_you = table.form[index] == Form.SECOND
            if len(members) < 2 or not is_you or table.sentence[index] != table.sentence[first]:
                break
            yield index, Link(keys.GROUP, members=tuple(members.items()))


def _calls_two(table: MentionTable, first: int) -> bool:
    words, second = table.conversation.words, first + 1
    if first not in table.fits or second not in table.fits:
        return False
    between = words[table.spans[first, 1] : table.start[second]]
    after = words[table.spans[second, 1] : table.start[second + 1]]
    return (
        between in (["and"], ["or"])
        and after[:1] == [","]
        and len(after) <= _CALL_TO_YOU
        and not table.speaking.isdisjoint([*table.fits[first], *table.fits[second]])
    )
