"""What to call the people of a Doc, whose IDs may be labels such as "Akash | ECH"."""

from collections import Counter
from collections.abc import Mapping

from spacy.tokens import Doc

from ..annotations import TURNS, Mention, get_cast, get_mentions, speaker_of
from ..people.cast import name_key, parse_cast
from ..people.lexicon import ROLES, is_title
from ..readers.labels import split_label
from ..turns import is_anonymous
from .english import STARTS_A_NOUN
from .escaping import printable

EVERYBODY = "everybody"


def tidy_names(doc: Doc) -> dict[str, str]:
    """By ID, each speaker's and character's name. Namesakes keep what tells them apart."""
    turns = doc.spans.get(TURNS, ())
    speakers = [speaker for turn in turns if len(turn) and (speaker := speaker_of(turn))]
    mentioned = [id for mention in get_mentions(doc) for id in mention.characters]
    labels = {turn.label_ for turn in turns}
    given = {m.id: m.name for m in parse_cast(get_cast(doc))}
    full = {id: given.get(id, id) for id in (*speakers, *mentioned)}
    tidy = {
        id: name if id in given and name not in labels else split_label(name).name
        for id, name in full.items()
    }
    uses = Counter(map(name_key, tidy.values()))
    return {id: printable(n if uses[name_key(n)] == 1 else full[id]) for id, n in tidy.items()}


def short_names(doc: Doc) -> dict[str, str]:
    """By ID, the first name where it is in nobody else's name, and else the tidy name."""
    names = tidy_names(doc)
    uses = Counter(word for name in names.values() for word in set(name_key(name).split()))
    firsts = {id: _first_name(name) for id, name in names.items()}
    return {id: first if uses[name_key(first)] == 1 else names[id] for id, first in firsts.items()}


def name_above(mention: Mention, threshold: float, names: Mapping[str, str]) -> str:
    """Who is meant, as far as the scores reach the threshold. An ID not in `names` is its name."""
    scored = [(mention.character, mention.score)] if mention.character else mention.members
    sure = [names.get(id, id) for id, score in scored if score is None or score >= threshold]
    if sure and mention.is_everybody:
        return EVERYBODY
    # "We [Ana]" would say that Ana is the whole group.
    others = " and others" if len(sure) == 1 and not mention.character else ""
    return ", ".join(printable(name).strip() for name in sure) + others


def _first_name(name: str) -> str:
    """A name without one stays whole: "Lady Bracknell", "Speaker 2", "J. Roe", "the vet"."""
    words = name.split()
    if len(words) > 2 and is_title(words[0]):
        words = words[1:]
    if len(words) < 2 or is_anonymous(name) or is_title(words[0]):
        return name
    is_described = any(
        word in ROLES or word in STARTS_A_NOUN or word.endswith(("'s", "’s")) or word[0].isdigit()
        for word in map(str.lower, words)
    )
    first = words[0]
    return name if is_described or len(first) < 2 or not first[-1].isalpha() else first
