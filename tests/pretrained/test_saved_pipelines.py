"""A shipped model, saved, copied and without a network."""

import pickle

import pytest
import spacy
from answers import ANSWER, EXAMPLE, everything, links

import spacy_c2
from spacy_c2 import C2Warning
from spacy_c2.jobs.folder.digests import model_digest
from spacy_c2.models.encoder.files import find_pinned
from spacy_c2.pretrained import loading


def test_saved_pipeline_needs_neither_shipped_weights_nor_network(shipped, tmp_path, monkeypatch):
    shipped.to_disk(tmp_path / "nlp")
    monkeypatch.setattr(loading, "FOLDER", tmp_path / "gone")
    monkeypatch.setenv("SPACY_C2_ENCODERS", str(tmp_path / "gone"))
    loaded = spacy.load(tmp_path / "nlp")
    assert everything(loaded(EXAMPLE)) == everything(shipped(EXAMPLE))
    strict = spacy.load(tmp_path / "nlp", config={"components.c2_coref_linker.cast": ["Tom Hale"]})
    assert links(strict(EXAMPLE))[-1] == ("he", "Tom Hale")


def test_a_machine_with_the_smaller_encoder_alone_still_answers(tmp_path, monkeypatch):
    name = "sentence-transformers/all-MiniLM-L12-v2"
    (tmp_path / "all-MiniLM-L12-v2").symlink_to(find_pinned(name))
    assert model_digest("default") != model_digest("medium")
    monkeypatch.setenv("SPACY_C2_ENCODERS", str(tmp_path))
    assert model_digest("default") == model_digest("medium")
    with pytest.warns(C2Warning, match="roberta-base.*the medium model answers"):
        assert links(spacy_c2.load()(EXAMPLE)) == ANSWER


def test_pipeline_survives_bytes_and_pickle(shipped):
    wanted = everything(shipped(EXAMPLE))
    assert everything(spacy_c2.load().from_bytes(shipped.to_bytes())(EXAMPLE)) == wanted
    assert everything(pickle.loads(pickle.dumps(shipped))(EXAMPLE)) == wanted


def test_second_pipeline_and_initialize_keep_the_weights(shipped):
    second = spacy_c2.load("default")
    second.initialize()
    assert everything(second(EXAMPLE)) == everything(shipped(EXAMPLE))
