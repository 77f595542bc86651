"""Whether two names may be one person's, and whether the names alone settle it."""

from enum import Enum

from ...people.names import Fit, Name, fit
from ...people.sounds import full_forms, is_first_name, likeness

_ALIKE_ALONE, _ALIKE_IN_FULL = 0.9, 0.75
_GENERATIONS = frozenset("jr junior sr senior ii iii iv".split())


class Kinship(Enum):
    SAME = "the same name"
    FORM = "a form of the name"  # settles it, where there is no rival
    LIKE = "a like name"  # never settles it


def kinship(short: Name, full: Name) -> Kinship | None:
    if not short.words or not full.words or short.gender * full.gender < 0:
        return None
    how = fit(short, full)
    if how == Fit.SURNAME:  # Mrs. Hale may be Tom Hale's mother
        return Kinship.LIKE
    if short.words == full.words:
        return Kinship.SAME
    if how == Fit.PART:
        extra = set(full.words) - set(short.words)
        is_other = not _GENERATIONS.isdisjoint(extra) or _is_somebodys_first_name(short, full)
        return Kinship.LIKE if is_other else Kinship.FORM
    if _is_shortened(short.words, full.words) or _is_handle(short.words, full.words):
        return Kinship.FORM
    is_alike = how == Fit.LONGER or _is_nickname(short, full) or _sounds_alike(short, full)
    return Kinship.LIKE if is_alike else None


def search_keys(name: Name) -> set[str]:
    """Two names that are kin share one of these, unless they only sound alike."""
    words = name.words
    return {*words, *_handles(words), *(full_forms(words[0]) if words else ())}


def _is_somebodys_first_name(short: Name, full: Name) -> bool:
    """A bare "Thomas" is seldom Sam Thomas."""
    first = short.words[0]
    return first != full.words[0] and not short.title and is_first_name(first)


def _is_shortened(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """ "Nico C" for Nico Consigny, "T. Hale" for Tom Hale, or "Rob Hale" for Robert Hale."""
    if len(short) != 2 or len(full) < 2:
        return False
    if short[0] == full[0]:
        return short[1] == full[-1][0]
    # The table of nicknames also pairs names that two brothers may have, such as Ian and John.
    is_shorter = short[0][0] == full[0][0] and len(short[0]) < len(full[0])
    is_nickname = is_shorter and (len(short[0]) == 1 or full[0] in full_forms(short[0]))
    return short[1] == full[-1] and is_nickname


def _is_handle(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    return len(short) == 1 and short[0] in _handles(full) and not is_first_name(short[0])


def _handles(words: tuple[str, ...]) -> tuple[str, ...]:
    """ "tomhale" and "thale"."""
    if len(words) < 2:
        return ()
    return ("".join(words), words[0][0] + words[-1]) if len(words[-1]) > 3 else ("".join(words),)


def _is_nickname(short: Name, full: Name) -> bool:
    (one, *rest), other = short.words, full.words[0]
    is_paired = other in full_forms(one) or (bool(rest) and one in full_forms(other))
    return is_paired and rest in ([], [full.words[-1]])


def _sounds_alike(short: Name, full: Name) -> bool:
    if len(short.words) == 1:
        return likeness(short.words[0], full.words[0]) >= _ALIKE_ALONE
    pairs = (short.words[0], full.words[0]), (short.words[-1], full.words[-1])
    return len(full.words) > 1 and min(likeness(*pair) for pair in pairs) >= _ALIKE_IN_FULL
