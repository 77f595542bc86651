"""A task that only an eliminated span can solve.

Each "one" is Ana after "red" and Tom after "blue". A word's vector holds nothing of its
neighbours, and a colour is never a mention, so only the pointer can bring it to the ranking.
"""

from random import Random

import pytest
import torch
from spacy.lang.en import English

from spacy_c2.annotations.gold import get_gold
from spacy_c2.models.conversation import read_conversation
from spacy_c2.models.spans.shortlist_head import ShortlistHead
from spacy_c2.training.corpora.chains import Chains, chains_to_doc

OWNERS = {"red": "Ana", "blue": "Tom"}
FILLERS = ["big", "old", "new"]
WORDS = [*OWNERS, *OWNERS.values(), *FILLERS, "one", "."]
VECTORS = torch.eye(len(WORDS))
ANAPHORS, STEPS = 8, 150
NLP = English()


def make_task(random):
    words = random.sample(list(OWNERS.values()), 2)
    entities = {(at, at + 1): name for at, name in enumerate(words)}
    for colour in random.sample(list(OWNERS) * (ANAPHORS // 2), ANAPHORS):
        words += [".", *random.sample([colour, random.choice(FILLERS)], 2), "one"]
        entities[len(words) - 1, len(words)] = OWNERS[colour]
    doc = chains_to_doc(NLP, Chains(words, entities=entities))
    return read_conversation(doc), VECTORS[[WORDS.index(word) for word in words]], entities


def trained(pointer):
    torch.manual_seed(0)
    sizes = {"width": 32, "max_span_width": 2, "keep": 0.29, "antecedents": 9, "pointer_spans": 8}
    off = dict.fromkeys(["has_parses", "characters", "lstm", "syntax", "extra_loss"], False)
    settings = {"dropout": 0.0, "link_bias": 0.0, "is_input_frozen": True, "pointer": pointer}
    head = ShortlistHead(len(WORDS), [], **sizes, **off, **settings)
    optimizer, random = torch.optim.Adam(head.parameters(), 0.005, fused=True), Random(0)
    for _ in range(STEPS):
        conversation, vectors, _ = make_task(random)
        optimizer.zero_grad()
        head.loss(conversation, get_gold(conversation.doc), vectors).backward()
        optimizer.step()
    return head.eval()


@torch.no_grad()
def shares_right(head, given):
    """Of new anaphors: those with the right owner, and those that attend most to their colour."""
    random, linked, attending = Random(1), 0, 0
    for _ in range(10):
        conversation, vectors, entities = make_task(random)
        conversation.given = sorted(entities) if given else None
        found, words = head.resolve(conversation, vectors), conversation.words
        owners = {found.clusters[row]: words[s] for row, (s, _) in enumerate(found.spans) if s < 2}
        for row, span in enumerate(found.spans):
            if span in entities and span[0] >= 2:
                linked += owners.get(found.clusters[row]) == entities[span]
                for start, end, _ in found.attended[row][:1] if found.attended else ():
                    colours = [OWNERS.get(word) for word in words[start:end]]
                    attending += span[0] - 3 <= start < span[0] and entities[span] in colours
    return linked / (10 * ANAPHORS), attending / (10 * ANAPHORS)


@pytest.fixture(scope="module")
def with_pointer():
    return trained(pointer=True)


@pytest.mark.parametrize("given", [False, True])
def test_the_pointer_finds_the_span_that_decides(with_pointer, given):
    linked, attending = shares_right(with_pointer, given)
    assert linked > 0.9 and attending > 0.8


def test_without_the_pointer_the_task_cannot_be_solved():
    assert shares_right(trained(pointer=False), given=True)[0] < 0.7
