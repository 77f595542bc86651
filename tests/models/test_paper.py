"""The published model on a frozen encoder."""

from pathlib import Path

import numpy
import pytest
import spacy
import torch
from spacy.cli.train import train
from spacy_transformers.layers import TransformerListener
from thinc.api import Model

from spacy_c2 import C2Error
from spacy_c2.models.architectures import build_paper_v2, head_shim
from spacy_c2.models.conversation import read_conversation
from spacy_c2.models.paper.network import PaperNetwork
from spacy_c2.models.paper.unnamed import without_names

CONFIG = Path(__file__).parents[2] / "configs/paper-frozen.cfg"
MODEL = "components.c2_coref_linker.model"


@pytest.fixture(scope="module")
def nlp(tiny_encoder, tiny_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    settings = {
        "paths.train": str(tiny_corpus),
        "paths.dev": str(tiny_corpus),
        "paths.cache": str(folder / "cache"),
        f"{MODEL}.width": 32,
        f"{MODEL}.input_dropout": 0.0,
        f"{MODEL}.tok2vec.name": str(tiny_encoder),
        f"{MODEL}.tok2vec.layers": [1],
        "training.max_steps": 60,
        "training.eval_frequency": 60,
        "training.optimizer.learn_rate.total_steps": 60,
        "training.optimizer.learn_rate.initial_rate": 0.005,
    }
    train(CONFIG, folder, overrides=settings)
    return spacy.load(folder / "model-last")


def resolve(nlp, text, *places):
    doc = nlp.make_doc(text)
    doc.spans["given_mentions"] = [doc[i : i + 1] for i in places]
    return nlp(doc)


def test_it_learns_its_closed_set(nlp):
    doc = resolve(nlp, "Maya: Did you call Tom?\nBen: I tried, but he was out.", 3, 5, 10, 14)
    assert [m._.character for m in doc.spans["mentions"]] == ["Ben", "Tom", "Ben", "Tom"]
    assert [span.text for span in doc.spans["coref_clusters_2"]] == ["Tom", "he"]


@pytest.mark.filterwarnings("ignore::spacy_c2.C2Warning")
def test_text_without_speakers_is_resolved(nlp):
    assert len(resolve(nlp, "Did you call Tom?", 1, 3).spans["mentions"]) == 2


def test_strangers_do_not_share_a_speaker_embedding(nlp):
    doc = nlp.make_doc("Zoe: Hello.\nBen: Hello.\nYuri: Hello.\nZoe: Hello.")
    head = head_shim(nlp.get_pipe("c2_coref_linker").model).head
    zoe, ben, yuri, zoe_again = head._speaker_rows(read_conversation(doc))
    assert zoe == zoe_again and len({zoe, ben, yuri}) == 3


def test_an_untrained_pair_scorer_prefers_a_like_mention():
    torch.manual_seed(0)
    network = PaperNetwork(32, speakers=1, classes=3, hidden=32, mlsa_layers=0, dropout=0.0)
    network.start_as_distance()
    mentions = torch.randn(10, 32)
    scores = network.score_antecedents(torch.cat([mentions, mentions]))
    assert scores[10:].argmax(1).tolist() == [10] * 10


def test_names_can_be_hidden_from_the_encoder():
    read = []

    def lengths(model, docs, is_train):
        read.extend(doc.text for doc in docs)
        return [numpy.array([[len(t)] for t in doc], "f") for doc in docs], lambda grads: grads

    doc = spacy.blank("en")("Maya: Call Tom\nBen: No")
    (vectors,), backprop = without_names(Model("lengths", lengths))([doc], True)
    assert read == ["Call Tom\nNo"]
    assert vectors[:, 0].tolist() == [0, 0, 4, 3, 1, 0, 0, 2]
    assert backprop([vectors])[0][:, 0].tolist() == [4, 3, 1, 2]


def test_names_cannot_be_hidden_from_a_shared_transformer():
    with pytest.raises(C2Error, match="shared transformer"):
        build_paper_v2(TransformerListener("transformer"), speaker_names=False)
