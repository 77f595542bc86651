"""From the scored options to one name a speaker, in its fullest safe form."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ...people.sounds import likeness
from .candidates import Candidate
from .evidence import ALIKE, is_short_for
from .options import Findings, Option

LEAST_SCORE = 0.5
_LEAST_FOR_A_NAMESAKE = 0.75
_LEAST_FOR_A_SURNAME = 0.85


class Choice(NamedTuple):
    name: str
    score: float
    spellings: frozenset[str]


def choose_names(
    findings: Findings, scored: Iterable[tuple[Option, float]], taken: Collection[str] = ()
) -> dict[int, Choice]:
    """The surest speakers choose first. `taken` has the words of the other speakers' names."""
    chosen: dict[int, Choice] = {}
    for option, score in sorted(scored, key=lambda pair: -pair[1]):
        if score < LEAST_SCORE or option.speaker in chosen or option.name in taken:
            continue
        namesakes = {s: other.name for s, other in chosen.items() if option.name in other.spellings}
        if score >= _LEAST_FOR_A_NAMESAKE or all(_differ(findings, option, s) for s in namesakes):
            name, score = _fullest(findings, option, score, namesakes.values())
            chosen[option.speaker] = Choice(name, score, option.spellings)
    return chosen


def _differ(findings: Findings, option: Option, namesake: int) -> bool:
    """Whether the name is shared, and not just misplaced: by an introduction, or two surnames."""
    own, theirs = (
        {
            keys[-1]
            for keys, belief in findings.forms[speaker].items()
            if keys[0] in option.spellings and belief >= LEAST_SCORE
        }
        for speaker in (option.speaker, namesake)
    )
    return option.claim >= LEAST_SCORE or bool(own - theirs and theirs - own)


def _fullest(
    findings: Findings, option: Option, score: float, taken: Collection[str]
) -> tuple[str, float]:
    """A wrong surname spoils a right name, so one is added only where it is near certain."""
    candidates, name = findings.evidence.candidates, option.name
    forms = {
        keys: belief
        for keys, belief in findings.forms[option.speaker].items()
        if belief >= max(_LEAST_FOR_A_SURNAME, LEAST_SCORE / score)
        and keys[0] in option.spellings
        and (name == keys[-1] or likeness(name, keys[0]) >= ALIKE or is_short_for(name, keys[0]))
    }
    for keys in sorted(forms, key=lambda keys: (keys[0] != name, -forms[keys])):
        text = _commonest(found.text for found in candidates if found.keys == keys)
        if text not in taken:
            return text, score * forms[keys]
    return _commonest(_alone(found) for found in candidates if found.keys[0] == name), score


def _alone(found: Candidate) -> str:
    """A name without what follows it. "Mr Hale" needs its title, and "Mr Tom Hale" does not."""
    if len(found.keys) > 1:
        return found.text.split()[0]
    return f"{found.title} {found.text}".strip()


def _commonest(texts: Iterable[str]) -> str:
    return Counter(texts).most_common(1)[0][0]
