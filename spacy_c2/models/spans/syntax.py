"""A span's place in a dependency parse: its category, path, degree and siblings."""

from dataclasses import dataclass

import numpy
from spacy.tokens import Doc

from ..arrays import Ints, ints, stack
from .network import HEAD_FEATURES


@dataclass
class Tree:
    parents: Ints  # [tokens], -1 for a root
    subtrees: Ints  # [tokens, 2], start and end
    features: Ints  # [tokens, HEAD_FEATURES], where 0 is kept for "no parse"

    def describe_spans(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
        """Each span's head, its tokens that hang from outside, and the edges that its head's
        subtree shares with it."""
        heads, roots = starts.copy(), numpy.zeros_like(starts)
        sizes = self.subtrees[:, 1] - self.subtrees[:, 0]
        for offset in range(int((ends - starts).max())):
            tokens = numpy.minimum(starts + offset, ends - 1)
            parents = self.parents[tokens]
            is_root = (starts + offset < ends) & ((parents < starts) | (parents >= ends))
            heads = numpy.where(is_root & (sizes[tokens] > sizes[heads]), tokens, heads)
            roots += is_root
        whole = 1 + 2 * (self.subtrees[heads, 0] == starts) + (self.subtrees[heads, 1] == ends)
        return heads, roots.clip(max=3), whole


def read_tree(doc: Doc) -> Tree:
    def hashed(attribute: str, feature: str) -> Ints:
        return 1 + (doc.to_array(attribute) % (HEAD_FEATURES[feature] - 1)).astype(numpy.int64)

    index = numpy.arange(len(doc))
    parents = ints(token.head.i for token in doc)
    is_root = parents == index
    degree = numpy.bincount(parents[~is_root], minlength=len(doc))
    order = numpy.lexsort((index, parents, is_root))
    left = numpy.zeros_like(index)
    dependents = order[~is_root[order]]
    left[dependents] = index[: len(dependents)] - (degree.cumsum() - degree)[parents[dependents]]
    right = numpy.where(is_root, 0, degree[parents] - left - 1)
    features = stack(
        HEAD_FEATURES,
        category=hashed("POS", "category"),
        relation=hashed("DEP", "relation"),
        parent_relation=hashed("DEP", "parent_relation")[parents],
        degree=1 + degree.clip(max=5),
        left_siblings=1 + left.clip(max=3),
        right_siblings=1 + right.clip(max=3),
    )
    subtrees = numpy.array([(t.left_edge.i, t.right_edge.i + 1) for t in doc], dtype=numpy.int64)
    return Tree(numpy.where(is_root, -1, parents), subtrees, features)
