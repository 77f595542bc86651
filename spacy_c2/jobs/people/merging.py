"""Which spellings are one person. A merge is made only where nothing speaks against it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from ...people.lexicon import ROLES
from ...people.names import Name, parse_name
from ...people.sounds import sound_of
from ...readers.labels import split_label
from ...readers.scoped_labels import is_scoped
from .kinship import Kinship, kinship, search_keys
from .spellings import Spelling

SEVERAL = "the name fits several people"
TOGETHER = "they speak in the same recording"
DETAILS = "their labels differ in company or role"
PRONOUNS = "their pronouns differ"
ALIKE = "the names are only alike"
_LEAST_HEARD = 2  # recordings


@dataclass(eq=False)
class Cluster:
    """One person's spellings, the fullest first, and those whom they may also be, with why not."""

    spellings: list[Spelling]
    doubts: dict["Cluster", str] = field(default_factory=dict)

    @property
    def name(self) -> Name:
        return self.spellings[0].name

    @property
    def names(self) -> set[Name]:
        """A first name that has joined a full one draws nobody else in. The user's aliases do."""
        names = {self.name, *(s.name for s in self.spellings if len(s.name.words) > 1)}
        aliases = member.aliases if (member := self.spellings[0].member) else ()
        return names | {parse_name(split_label(a).name) for a in aliases if not is_scoped(a)}

    @property
    def details(self) -> set[str]:
        return {word for spelling in self.spellings for word in spelling.details}

    @property
    def heard_as(self) -> Counter[str]:
        return sum((spelling.heard_as for spelling in self.spellings), Counter())

    @property
    def gender(self) -> int:
        return next((spelling.gender for spelling in self.spellings if spelling.gender), 0)

    @property
    def speaks(self) -> bool:
        return any(spelling.speaks_in for spelling in self.spellings)

    @property
    def is_known(self) -> bool:
        """False for somebody who is only talked about, and whose name may be misheard."""
        return self.speaks or self.spellings[0].member is not None

    def speaks_with(self, other: "Cluster") -> bool:
        pairs = ((a, b) for a in self.spellings for b in other.spellings)
        return any(not a.speaks_in.isdisjoint(b.speaks_in) for a, b in pairs)


def merge(spellings: Iterable[Spelling]) -> list[Cluster]:
    """Fuller names come first, so a short one meets all its rivals, in any order of recordings."""
    people: list[Cluster] = []
    index: dict[str, dict[Cluster, None]] = defaultdict(dict)
    clusters = sorted(_equal_spellings(spellings), key=_rank)
    first_names = {word for c in clusters if c.speaks for word in c.name.words[:1]}
    for new in clusters:
        first, owner = new.spellings[0], None
        if first.is_local or is_scoped(first.text):
            people.append(new)
            continue
        if not first.member:
            near = {old: None for key in sorted(_keys(new)) for old in index.get(key, ())}
            owner = _find_owner(new, near)
        if owner:
            owner.spellings += new.spellings
        else:
            people.append(owner := new)
        # "Thanks, Ana Ben" lacks a comma. It is not Ana's full name, nor a rival to it.
        is_two_people = len(owner.name.words) > 1 and first_names.issuperset(owner.name.words)
        for key in _keys(owner) if owner.is_known or not is_two_people else ():
            index[key][owner] = None
    return people


def _equal_spellings(spellings: Iterable[Spelling]) -> list[Cluster]:
    """Those that differ only in case, accents, punctuation, a device, or in stating pronouns."""
    spellings = sorted(spellings, key=lambda spelling: spelling.text)
    genders = defaultdict(set)
    for spelling in spellings:
        genders[spelling.name].add(spelling.gender)
    groups: dict[object, list[Spelling]] = defaultdict(list)
    for s in spellings:
        gender = s.gender if len(genders[s.name] - {0}) > 1 else 0
        is_apart = s.member or s.is_local or not s.name.words
        groups[s if is_apart else (s.name, s.details, gender)].append(s)
    return [Cluster(group) for group in groups.values()]


def _rank(cluster: Cluster) -> tuple[object, ...]:
    words = cluster.name.words
    return (
        not cluster.spellings[0].member,
        -sum(len(word) > 1 for word in words),
        -len(words),
        not cluster.is_known,
        not (cluster.details or cluster.gender),
        -len("".join(words)),
    )


def _keys(cluster: Cluster) -> set[str]:
    names = [name for name in cluster.names if name.words]
    sounds = {f"~{sound_of(name.words[0])[:2]}" for name in names}
    return sounds.union(cluster.details, cluster.heard_as, *map(search_keys, names))


def _find_owner(new: Cluster, near: Collection[Cluster]) -> Cluster | None:
    """The one person whom these spellings belong to. Without one, they get their doubts."""
    kin = {old: found for old in near if (found := _kinship(new, old))}
    fitting = _likeliest(new, kin)
    obstacles = {old: _obstacle(new, old, kin[old]) for old in fitting}
    rivals = [old for old in fitting if obstacles[old] != PRONOUNS]
    if len(rivals) == 1 and not obstacles[rivals[0]]:
        return rivals[0]
    heard = {} if fitting else _heard_for(new, near)
    alike = [old for old in kin | heard if old.is_known and not fitting]
    if len(alike) == 1 and heard.get(alike[0], 0) >= _LEAST_HEARD:
        return alike[0]
    new.doubts = {old: obstacles[old] or SEVERAL for old in fitting} | dict.fromkeys(alike, ALIKE)
    return None


def _heard_for(new: Cluster, near: Iterable[Cluster]) -> dict[Cluster, int]:
    """The speakers for whom a name that is only said has stood, and in how many recordings."""
    if new.is_known or len(new.name.words) != 1:
        return {}
    counts = {old: old.heard_as[new.name.words[0]] for old in near}
    return {old: count for old, count in counts.items() if count and new.gender * old.gender >= 0}


def _kinship(new: Cluster, old: Cluster) -> Kinship | None:
    found = {kinship(new.name, name) for name in old.names}
    if new.is_known and new.name.words == (*old.details,):  # "Dan (dancer)" and "dancer"
        found.add(Kinship.LIKE)
    return next((kind for kind in Kinship if kind in found), None)


def _likeliest(new: Cluster, kin: dict[Cluster, Kinship]) -> list[Cluster]:
    """Those whom the name fits, less any that weaker evidence puts forward."""
    fitting = [old for old in kin if kin[old] != Kinship.LIKE]
    is_full = len(new.name.words) > 1
    for is_likelier in (
        lambda old: is_full and kin[old] == Kinship.SAME,
        lambda old: not new.details.isdisjoint(old.details),
        lambda old: new.is_known and old.is_known,
        # A misheard form of somebody's name is no rival to them.
        lambda old: not any(why == ALIKE and who in kin for who, why in old.doubts.items()),
    ):
        fitting = list(filter(is_likelier, fitting)) or fitting
    return fitting


def _obstacle(new: Cluster, old: Cluster, kind: Kinship) -> str | None:
    if new.gender * old.gender < 0:
        return PRONOUNS
    if len(new.name.words) > 1 and kind == Kinship.SAME:
        # People change jobs, and join a call again under another label.
        differ = new.details and old.details and new.details.isdisjoint(old.details)
        return TOGETHER if differ and new.speaks_with(old) else None
    if new.speaks_with(old):
        return TOGETHER
    # "Sam | Acme" is seldom a Sam Roe who speaks, and never under that company.
    own, theirs = new.details - ROLES, old.details - ROLES
    is_telling = theirs or (old.speaks and len(new.name.words) == 1)
    return DETAILS if own and is_telling and own.isdisjoint(theirs) else None
