"""Says who each label of a recording is, and on what grounds."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from ...errors import C2Warning
from ...people.cast import Member, name_key
from ...people.lexicon import ROLES
from ...people.roster import Roster
from ...readers.labels import split_label
from ...turns import Turn, is_anonymous
from .candidates import Candidate
from .choosing import choose_names
from .evidence import are_alike, gather_evidence
from .matching import match_last, match_members, name_words
from .model import load_model
from .options import Findings

_LEAST_GROUND = 0.3
_LEAST_GUESS = 0.1


@dataclass(frozen=True)
class Speaker:
    """member: Who they are, with their label as an alias. None if the label is all that is known.
    score: The probability that `member` is right. 1 where the user's cast says so.
    grounds: The places where their name is said, the most telling first.
    guesses: Without a member, the likeliest names and their probabilities.
    """

    label: str
    member: Member | None = None
    score: float = 1.0
    grounds: tuple[Candidate, ...] = ()
    guesses: tuple[tuple[str, float], ...] = ()


def identify_speakers(turns: Sequence[Turn], cast: Sequence[Member] = ()) -> list[Speaker]:
    """The speakers in order of appearance. Only labels that are not names get one."""
    cast = [member for member in cast if not is_bare_label(member)]
    with warnings.catch_warnings(action="ignore", category=C2Warning):  # linking gives them
        roster = Roster(cast, (label for turn in turns for label in turn.speakers))
    labels: dict[int, str] = {}
    for label in (label for turn in turns for label in turn.speakers):
        if (index := roster.speaker(label)) is not None:
            labels.setdefault(index, label.strip())
    speakers = [Speaker(label, cast[i] if i < len(cast) else None) for i, label in labels.items()]
    nameless = [n for n, s in enumerate(speakers) if not s.member and _is_nameless(s.label)]
    if not nameless:
        return speakers

    numbers: dict[int | None, int] = {index: number for number, index in enumerate(labels)}
    sole = [roster.speaker(t.speakers[0]) if len(t.speakers) == 1 else None for t in turns]
    names = [name for member in cast for name in member.names]
    names += [split_label(s.label).name for n, s in enumerate(speakers) if n not in nameless]
    known = {word for name in names for word in name_words(name)[:1]}
    model, texts = load_model(), [turn.text for turn in turns]
    findings = model.weigh(gather_evidence(texts, [*map(numbers.get, sole)], model.lexicon, known))
    scored = model.score([option for option in findings.options() if option.speaker in nameless])

    free = [
        m for i, m in enumerate(cast) if i not in labels and not any(map(is_anonymous, m.names))
    ]
    found = match_members(findings, nameless, free)
    taken = {word for name in names for word in name_words(name)}
    chosen = choose_names(
        findings, [pair for pair in scored if pair[0].speaker not in found], taken
    )
    found |= match_last(findings, set(nameless) - set(chosen), free, found)
    members = _new_members({n: chosen[n].name for n in sorted(chosen)}, cast)
    found |= {number: (member, chosen[number].score) for number, member in members.items()}
    for number in nameless:
        label = speakers[number].label
        if number in found:
            member, score = found[number]
            grounds = _grounds(findings, number, member.names)
            member = replace(member, aliases=(*member.aliases, label))
            speakers[number] = Speaker(label, member, score, grounds)
        else:
            own = [(o.name, p) for o, p in scored if o.speaker == number and p >= _LEAST_GUESS]
            guesses = sorted(own, key=lambda guess: -guess[1])[:2]
            grounds = _grounds(findings, number, [name for name, _ in guesses])
            speakers[number] = Speaker(label, None, 0.0, grounds, tuple(guesses))
    return speakers


def completed_cast(turns: Sequence[Turn], cast: Sequence[Member]) -> list[Member]:
    """The user's cast with the labels that match it, and then the other speakers who are named."""
    found = {s.member.id: s.member for s in identify_speakers(turns, cast) if s.member}
    labels = {name_key(name) for member in found.values() for name in member.names}
    kept = [m for m in cast if not (is_bare_label(m) and name_key(m.name) in labels)]
    return list(({member.id: member for member in kept} | found).values())


def is_bare_label(member: Member) -> bool:
    """Whether a cast entry only waits for a name, as `spacy-c2 cast` leaves it."""
    return {member.id, *member.names} == {member.name} and (
        is_anonymous(member.name) and not member.pronouns
    )


def _is_nameless(label: str) -> bool:
    """True for SPEAKER_00, and for a role such as "Host" or "Guest 2"."""
    words = [word for word in label.lower().split() if not word.isdigit()]
    return is_anonymous(label) or (bool(words) and ROLES.issuperset(words))


def _new_members(names: dict[int, str], cast: Sequence[Member]) -> dict[int, Member]:
    """Namesakes are "Justin 1" and "Justin 2"."""
    ids, uses = {member.id for member in cast}, Counter(names.values())
    members = {}
    for number, name in names.items():
        numbered = (f"{name} {n}" for n in count(1) if f"{name} {n}" not in ids)
        members[number] = Member(name, next(numbered) if uses[name] > 1 or name in ids else name)
        ids.add(members[number].id)
    return members


def _grounds(findings: Findings, speaker: int, names: Sequence[str]) -> tuple[Candidate, ...]:
    words = [word for name in names for word in name_words(name)]
    beliefs, candidates = findings.pairs[speaker], findings.evidence.candidates
    own = [i for i in beliefs if any(are_alike(candidates[i].keys[0], word) for word in words)]
    own.sort(key=lambda i: -beliefs[i])
    return tuple(candidates[i] for i in own if i == own[0] or beliefs[i] >= _LEAST_GROUND)
