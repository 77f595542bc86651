"""Gives the people of a scene other names, so that a model learns roles and not names."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files
from random import Random

from ..people.cast import parse_cast
from ..people.lexicon import FEMALE, MALE, ROLES, TITLES
from ..people.names import Fit, fit, parse_name
from ..turns import is_anonymous, is_placeholder
from .scenes import Line, Scene

_CAPITALISED = re.compile(r"\b[^\W\da-z_][^\W\d_]+")
_NOT_NAMES = {*ROLES, *TITLES, *"the no on all jr sr".split()}
_ANONYMOUS_STYLES = ("SPEAKER_{:02}", "Speaker {}", "spk_{}", "{}")


@cache
def name_pools() -> dict[int, list[str]]:
    """First names by gender, and surnames under 0."""
    rows = files(__package__).joinpath("names.txt").read_text(encoding="utf8").split("\n\n")
    return dict(zip((MALE, FEMALE, 0), (row.split() for row in rows), strict=True))


def renamed(scene: Scene, random: Random) -> Scene:
    """Everybody gets a new name of the same gender, in labels, speech and cast alike."""
    pools = {key: random.sample(pool, len(pool)) for key, pool in name_pools().items()}
    said = [
        (line.text[mark.start : mark.end], mark.entity or "")
        for line in scene.lines
        for mark in line.marks
        if mark.is_name
    ]
    people = [(s, s) for line in scene.lines for s in line.speakers if not is_placeholder(s)]
    people += [(entity, entity) for _, entity in said]
    people += [(member.name, member.id) for member in parse_cast(scene.cast)]
    new: dict[str, str] = {}
    for name, entity in people + said:
        words = [] if is_anonymous(name) else _name_words(name)
        owner = _name_words(entity)[:1]
        for place, word in enumerate(words):
            if word in new:
                continue
            if (
                owner
                and owner[0] in new
                and fit(parse_name(word), parse_name(owner[0]))
                in (
                    Fit.LIKE,
                    Fit.SHORT,
                )
            ):
                new[word] = new[owner[0]][: random.choice((3, 4))]
                continue
            is_surname = place > 0 or (len(words) == 1 and bool(parse_name(name).title))
            gender = scene.genders.get(entity) or random.choice((MALE, FEMALE, MALE, FEMALE, 0))
            pool = pools[0 if is_surname else gender]
            new[word] = pool.pop() if pool else word

    def swap(name: str) -> str:
        return _CAPITALISED.sub(lambda match: new.get(match[0], match[0]), name)

    lines = tuple(_with_names_swapped(line, new) for line in scene.lines)
    # Aliases and pronouns belong to the old names, and are left behind.
    cast = {swap(member.id).casefold(): swap(member.id) for member in parse_cast(scene.cast)}
    return _mapped(replace(scene, lines=lines, cast=tuple(cast.values())), swap)


def anonymised(scene: Scene, random: Random) -> Scene:
    """Speakers are labelled as a speech recogniser would label them."""
    style, speakers = random.choice(_ANONYMOUS_STYLES), _speakers(scene)
    random.shuffle(speakers)
    return _relabelled(scene, {name: style.format(n) for n, name in enumerate(speakers)})


def with_first_names(scene: Scene) -> Scene:
    """Speakers are labelled by first name, where that tells them apart."""
    speakers = _speakers(scene)
    firsts = [name.split()[0] for name in speakers]
    unique = {
        name: first
        for name, first in zip(speakers, firsts, strict=True)
        if firsts.count(first) == 1 and _name_words(first) == [first]
    }
    return _relabelled(scene, unique)


def with_capital_labels(scene: Scene) -> Scene:
    """Speakers are labelled as in a screenplay."""
    return _relabelled(scene, {name: name.upper() for name in _speakers(scene)})


def with_made_up_cast(scene: Scene, random: Random) -> Scene:
    """A cast of some who are named in the scene, and some who have no part in it."""
    named = {m.character for line in scene.lines for m in line.marks if m.is_name and m.character}
    pools = name_pools()
    strangers = [
        f"{random.choice(pools[random.choice((MALE, FEMALE))])} {random.choice(pools[0])}"
        for _ in range(random.randint(1, 8))
    ]
    listed = [name for name in sorted(named) if random.random() < 0.6] + strangers
    return replace(scene, cast=tuple({name.casefold(): name for name in listed}.values()))


def _speakers(scene: Scene) -> list[str]:
    return sorted({s for line in scene.lines for s in line.speakers if not is_placeholder(s)})


def _name_words(name: str) -> list[str]:
    return [word for word in _CAPITALISED.findall(name) if word.lower() not in _NOT_NAMES]


def _with_names_swapped(line: Line, new: Mapping[str, str]) -> Line:
    nouns = {mark.start for mark in line.marks if mark.kind and not mark.is_name}
    found = (match for match in _CAPITALISED.finditer(line.text) if match.start() not in nouns)
    return line.edited([(*match.span(), new[match[0]]) for match in found if match[0] in new])


def _relabelled(scene: Scene, labels: Mapping[str, str]) -> Scene:
    cast = [
        e for e, m in zip(scene.cast, parse_cast(scene.cast), strict=False) if m.id not in labels
    ]
    return _mapped(replace(scene, cast=tuple(cast)), lambda name: labels.get(name, name))


def _mapped(scene: Scene, rename: Callable[[str], str]) -> Scene:
    lines = []
    for line in scene.lines:
        marks = tuple(
            replace(
                mark,
                character=mark.character and rename(mark.character),
                entity=mark.entity and rename(mark.entity),
                members=tuple(map(rename, mark.members)),
            )
            for mark in line.marks
        )
        lines.append(Line(tuple(map(rename, line.speakers)), line.text, marks))
    return Scene(tuple(lines), scene.cast, {rename(k): v for k, v in scene.genders.items()})
