"""Matches speakers to a list of names, such as a meeting's attendees."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from math import prod

from ...people.cast import Member
from ...people.lexicon import TITLES
from ...people.sounds import likeness
from .choosing import LEAST_SCORE
from .evidence import is_short_for
from .options import Findings
from .words import split_words

# How much likelier a listed name is than one that is only said.
_LISTED_ODDS = 12.0
_LEAST_DOUBT = 0.1
# Looser than between two names in the text, as a list has few names to confuse.
_MISHEARD = 0.72


def name_words(name: str) -> list[str]:
    keys = [word.key for word in split_words(name)]
    return [key for key in keys if len(key) > 1 and key[0].isalpha() and key not in TITLES]


def match_members(
    findings: Findings, speakers: Collection[int], members: Sequence[Member]
) -> dict[int, tuple[Member, float]]:
    """A member and a probability for each speaker who fits one. The surest choose first."""
    words = {m: [parts for name in m.names if (parts := name_words(name))] for m in members}
    heard = {name for speaker in speakers for name in findings.names[speaker]}
    owners = {name: _owners(name, words) for name in heard}
    matched: dict[int, tuple[Member, float]] = {}
    while True:
        taken = {member for member, _ in matched.values()}
        options = [
            (score, speaker, member)
            for speaker in speakers
            if speaker not in matched
            for member, score in _scores(findings, speaker, owners, words, taken).items()
        ]
        if not options or (best := max(options, key=lambda option: option[0]))[0] <= LEAST_SCORE:
            return matched
        matched[best[1]] = best[2], best[0]


def match_last(
    findings: Findings,
    speakers: Collection[int],
    members: Sequence[Member],
    matched: dict[int, tuple[Member, float]],
) -> dict[int, tuple[Member, float]]:
    """The one member left is the one speaker left, unless they may be only talked about."""
    taken = {member for member, _ in matched.values()}
    speakers, members = set(speakers) - set(matched), [m for m in members if m not in taken]
    if len(speakers) != 1 or len(members) != 1 or not matched:
        return {}
    words = {members[0]: [parts for name in members[0].names if (parts := name_words(name))]}
    score = _LISTED_ODDS / (_LISTED_ODDS + 1) * prod(score for _, score in matched.values())
    is_said = any(_owners(name, words, least=1) for name in findings.evidence.entries)
    return {} if is_said or score < LEAST_SCORE else {speakers.pop(): (members[0], score)}


def _owners(
    said: str, words: dict[Member, list[list[str]]], least: float = _MISHEARD
) -> list[Member]:
    """The members whom a word fits best."""

    def fit(name: list[str]) -> float:
        if said in name:
            return 1.1 if said == name[0] else 1.05
        return 1.0 if is_short_for(said, name[0]) else likeness(said, name[0])

    fits = {member: max(map(fit, names), default=0) for member, names in words.items()}
    best = max([least, *fits.values()])
    return [member for member in fits if fits[member] == best]


def _scores(
    findings: Findings,
    speaker: int,
    owners: dict[str, list[Member]],
    words: dict[Member, list[list[str]]],
    taken: Collection[Member],
) -> dict[Member, float]:
    odds: dict[Member, float] = defaultdict(float)
    unlisted = 1.0
    for name, belief in findings.names[speaker].items():
        free = [member for member in owners[name] if member not in taken]
        # A surname tells two Justins apart, and both from a third.
        for keys, is_theirs in findings.forms[speaker].items():
            if keys[0] == name and is_theirs > LEAST_SCORE:
                same = [member for member in free if _may_end_in(keys[-1], words[member])]
                free = same if same or is_theirs > 0.9 else free
        for member in free:
            odds[member] += _LISTED_ODDS * belief / len(free)
        unlisted -= belief if free else 0
    total = sum(odds.values()) + max(unlisted, _LEAST_DOUBT)
    return {member: own / total for member, own in odds.items()}


def _may_end_in(surname: str, names: list[list[str]]) -> bool:
    surnames = [word for name in names for word in name[1:]]
    return not surnames or any(likeness(surname, word) >= 0.6 for word in surnames)
