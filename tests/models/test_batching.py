"""Docs whose chunks are scored together get what each gets alone."""

import pytest
import spacy
import torch
from answers import EXAMPLE

from spacy_c2.annotations.gold import get_gold
from spacy_c2.models.any_cast import batching
from spacy_c2.models.architectures import head_shim
from spacy_c2.models.conversation import read_conversation
from spacy_c2.pretrained.loading import load_model
from spacy_c2.training.convert import read_labelled

LABELLED = [
    "Maya: Did {you|Ben} call {Tom}?\nBen: I tried, but {he|Tom} was out.",
    "Ana: {Raj} and I cooked. {We|Ana+Raj} ate.\nRaj: {You|*} never know.\nLee: {We|*all} go.\n"
    * 40,
    "Kim: Nobody is mentioned.\nLou: {You|*} see.",
    "It rained, and {you|*} got wet.",
    "Bea: Thank {you|Omar}, {Omar}.\nOmar: {She|?boss} told {us|Omar+} so.",
]


@pytest.fixture(scope="module")
def model():
    return load_model("fast")[0]


def test_answers_are_the_same(fast, monkeypatch):
    texts = [EXAMPLE, "No people here.", f"{EXAMPLE}\nLee: Shall we all go?\n" * 60, "I ran."]

    def answers():
        mentions = [m for doc in fast.pipe(texts) for m in doc.spans["mentions"]]
        scores = [m._.character_score or 0 for m in mentions]
        return [(m.text, m.label_, m._.characters) for m in mentions], scores

    alone, scores = answers()
    monkeypatch.setattr(batching, "docs_at_once", lambda _: 3)
    assert answers() == (alone, pytest.approx(scores, abs=1e-3))


def test_losses_and_gradients_are_the_same(model, monkeypatch, tmp_path):
    (tmp_path / "talk.txt").write_text("\n---\n".join(LABELLED))
    docs = read_labelled(spacy.blank("en"), [tmp_path / "talk.txt"])
    head, arrays = head_shim(model).head.eval(), model.layers[0].predict(docs)

    def learn():
        vectors = [torch.tensor(array, requires_grad=True) for array in arrays]
        labelled = zip(map(read_conversation, docs), map(get_gold, docs), vectors, strict=True)
        losses = torch.stack(head.losses(list(labelled)))
        losses.sum().backward()
        return losses.detach(), [tokens.grad for tokens in vectors]

    alone = learn()
    monkeypatch.setattr(batching, "docs_at_once", lambda _: 4)
    torch.testing.assert_close(learn(), alone, atol=1e-3, rtol=1e-3)
