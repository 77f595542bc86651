"""From the heads' probabilities to links and clusters."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

import numpy
from numpy.typing import NDArray

from ..annotations.keys import GENERIC, GROUP, PERSON, UNKNOWN
from ..annotations.mentions import Attended

Floats = NDArray[numpy.float32]

# The linker's answers that are no character, in the order of its first columns.
NAMELESS = (PERSON, GENERIC, UNKNOWN, GROUP)
# Above a half, because "we" is too readily taken for everybody present.
_MEMBER_CUT = 0.65


@dataclass(frozen=True)
class Link:
    kind: str
    character: str | None = None
    score: float | None = None
    members: tuple[tuple[str, float], ...] = ()
    is_everybody: bool = False

    def above(self, threshold: float) -> "Link":
        """The link without the names that score below the threshold."""
        members = tuple(member for member in self.members if member[1] >= threshold)
        if self.score is not None and self.score < threshold:
            return Link(self.kind)
        return replace(self, members=members, is_everybody=self.is_everybody and bool(members))


@dataclass
class Resolution:
    """What a model says of one Doc."""

    spans: list[tuple[int, int]]
    links: list[Link]
    clusters: Sequence[int | None]
    attended: list[Attended] | None = None  # with a pointer, for each mention

    def only(self, spans: Container[tuple[int, int]]) -> "Resolution":
        kept = [index for index, span in enumerate(self.spans) if span in spans]
        return Resolution(
            [self.spans[index] for index in kept],
            [self.links[index] for index in kept],
            [self.clusters[index] for index in kept],
            self.attended and [self.attended[index] for index in kept],
        )


def choose_link(
    probabilities: Floats, characters: Sequence[str], membership: Floats | None = None
) -> Link:
    """The likeliest answer. `probabilities` covers NAMELESS and then `characters`."""
    best = int(probabilities.argmax())
    if best >= len(NAMELESS):
        return Link(PERSON, characters[best - len(NAMELESS)], rounded(probabilities[best]))
    if NAMELESS[best] != GROUP or membership is None:
        return Link(NAMELESS[best])
    members = numpy.flatnonzero(membership > _MEMBER_CUT).tolist()
    return Link(GROUP, members=tuple((characters[i], rounded(membership[i])) for i in members))


def follow_antecedents(antecedents: Floats) -> list[int | None]:
    """Clusters by the best antecedent alone. Column k is the mention k back, and 0 is none."""
    clusters: list[int | None] = []
    for index, back in enumerate(antecedents.argmax(axis=1)):
        clusters.append(clusters[index - back] if back else index)
    return clusters


def agreeing_clusters(links: Sequence[Link], antecedents: Floats) -> list[int | None]:
    """One cluster a character. The nameless join the likeliest cluster of their own sort."""
    clusters: list[int | None] = []
    named: dict[str, int] = {}
    sorts = [_sort_of(link) for link in links]
    for index, link in enumerate(links):
        if link.character is not None:
            clusters.append(named.setdefault(link.character, index))
        elif link.kind == GENERIC:
            clusters.append(None)
        else:
            votes: dict[int | None, float] = {index: antecedents[index, 0]}
            for back in numpy.flatnonzero(antecedents[index, 1 : index + 1] > 1e-3) + 1:
                if sorts[index - back] == sorts[index]:
                    cluster = clusters[index - back]
                    votes[cluster] = votes.get(cluster, 0.0) + antecedents[index, back]
            clusters.append(max(votes, key=votes.__getitem__))
    return clusters


def _sort_of(link: Link) -> object:
    if link.kind == GROUP:
        return frozenset(name for name, _ in link.members)
    return link.kind == GENERIC or link.character


def rounded(probability: float) -> float:
    # Further digits vary with the order of floating-point sums.
    return round(float(probability), 4)
