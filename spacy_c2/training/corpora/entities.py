"""Turns general coreference chains into this package's labels, by rule."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...annotations.gold import Mark
from ...annotations.keys import GENERIC, GROUP, PERSON
from ...people.lexicon import Form
from ...people.names import parse_name

_PLURAL_FORMS = (Form.WE, Form.THEY)


@dataclass(frozen=True)
class ChainMention:
    """A pronoun, a name or a head noun of some chain, in the line of that index."""

    chain: str
    line: int
    start: int
    end: int
    text: str
    form: Form
    is_plural: bool


def label_chains(
    mentions: Sequence[ChainMention],
    speakers: Mapping[str, str],
    members: Mapping[str, Sequence[str]],
) -> list[Mark]:
    """One mark a mention. `speakers` and `members` say who a chain is, and which it includes."""
    chains: dict[str, list[ChainMention]] = {}
    for mention in mentions:
        chains.setdefault(mention.chain, []).append(mention)
    kinds = {key: PERSON if key in speakers else _kind(chain) for key, chain in chains.items()}
    names = {key: _name(chain) for key, chain in chains.items() if kinds[key] == PERSON}
    names |= speakers
    marks = []
    for m in mentions:
        kind, name = kinds[m.chain], names.get(m.chain)
        if kind == GROUP and m.form == Form.NAME:
            kind = None
        known = [names.get(chain) for chain in members.get(m.chain, ())]
        marks.append(
            Mark(
                m.start,
                m.end,
                kind,
                character=name,
                members=tuple(name for name in known if name) if kind == GROUP else (),
                entity=None if kind == GENERIC else name or f"?{m.chain}",
                is_name=m.form == Form.NAME and kind == PERSON,
                all_members=bool(known),
                findable=m.form != Form.NOUN,
            )
        )
    return marks


def _kind(chain: Sequence[ChainMention]) -> str | None:
    forms = {mention.form for mention in chain}
    plurals = sum(mention.is_plural or mention.form in _PLURAL_FORMS for mention in chain)
    if forms == {Form.NOUN}:
        return None  # nothing says whether it is somebody in particular
    if 2 * plurals > len(chain):
        return GROUP
    if forms & {Form.NAME, Form.FIRST, Form.HE, Form.SHE}:
        return PERSON
    return GENERIC if forms == {Form.SECOND} else None


def _name(chain: Sequence[ChainMention]) -> str | None:
    names = Counter(mention.text for mention in chain if mention.form == Form.NAME)
    return max(names, key=lambda name: (len(parse_name(name).words), names[name]), default=None)
