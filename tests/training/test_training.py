"""Training, and the traps of listeners and encoders, on a tiny random encoder."""

import pickle
import shutil

import numpy
import pytest
import spacy
import torch
from answers import ANSWER, EXAMPLE, everything, links
from spacy.tokens import DocBin
from spacy.training import Corpus, Example
from transformers import AutoModel

from spacy_c2 import C2Error
from spacy_c2.jobs.pipeline import open_pipeline
from spacy_c2.models.architectures import head_shim
from spacy_c2.models.encoder.transformer import (
    build_own_transformer,
    build_transformer,
    transformer_in,
)
from spacy_c2.training.examples import create_corpus

NAME = "c2_coref_linker"
MODEL = f"components.{NAME}.model"


def copy_of(nlp):
    return pickle.loads(pickle.dumps(nlp))


def encoder_of(nlp):
    return nlp.get_pipe("transformer").model.transformer


def test_training_learns_and_leaves_a_listener(trained):
    assert trained.pipe_names == ["transformer", NAME]
    assert trained.get_pipe("transformer").listening_components == [NAME]
    assert links(trained(EXAMPLE)) == ANSWER
    assert trained.meta["performance"]["who"] == 1


def test_encoder_learns_except_where_frozen(train, tiny_encoder):
    nlp = train(**{"components.transformer.model.frozen_layers": 1})
    before = AutoModel.from_pretrained(tiny_encoder).state_dict()
    changed = [k for k, v in encoder_of(nlp).state_dict().items() if not torch.equal(v, before[k])]
    assert changed and all(name.startswith("encoder.layer.1.") for name in changed)


def test_head_steps_further_than_the_encoder(trained, tiny_corpus):
    nlp = copy_of(trained)
    head = head_shim(nlp.get_pipe(NAME).model).head.network.span
    layer = encoder_of(nlp).encoder.layer[1].output.dense
    before = [module.weight.detach().clone() for module in (head, layer)]
    nlp.update(list(create_corpus(tiny_corpus)(nlp)), sgd=False)
    optimizer = spacy.registry.optimizers.get("Adam.v1")(0.001, L2=0.0)
    for _, pipe in nlp.pipeline:
        pipe.finish_update(optimizer)
    steps = [
        (m.weight - old).abs().max().item() for m, old in zip((head, layer), before, strict=True)
    ]
    assert steps[0] / steps[1] == pytest.approx(nlp.get_pipe(NAME).head_rate_scale, rel=0.05)


def test_empty_docs_in_predict_and_update(trained, tiny_corpus):
    nlp = copy_of(trained)
    assert links(nlp("")) == []
    assert [links(doc) for doc in nlp.pipe(["", EXAMPLE, " "])] == [[], ANSWER, []]
    empty = Example(nlp.make_doc(""), nlp.make_doc(""))
    assert nlp.update([empty])[NAME] == 0
    assert nlp.update([empty, *create_corpus(tiny_corpus)(nlp)])[NAME] > 0


def test_a_batch_without_mentions_still_reaches_the_encoder(trained):
    nlp = copy_of(trained)
    reference = nlp.make_doc("Rain again.")
    reference.spans["mentions"] = []
    assert nlp.update([Example(nlp.make_doc("Rain again."), reference)])["transformer"] > 0


def test_the_stock_corpus_reader_works_unless_it_drops_the_spans(trained, tiny_corpus):
    nlp = copy_of(trained)
    assert nlp.update(list(Corpus(tiny_corpus)(nlp)))[NAME] > 0
    references = list(DocBin().from_disk(tiny_corpus).get_docs(nlp.vocab))
    stripped = [Example(nlp.make_doc(doc.text), nlp.make_doc(doc.text)) for doc in references]
    with pytest.raises(C2Error, match="gold_preproc"):
        nlp.update(stripped)


def test_missing_transformer_is_an_error(trained):
    with trained.select_pipes(disable="transformer"), pytest.raises(C2Error, match="none has run"):
        trained(EXAMPLE)


def test_listener_in_a_blank_pipeline_is_explained(trained):
    nlp = spacy.blank("en")
    nlp.add_pipe(NAME, config={"model": trained.get_pipe_config(NAME)["model"]})
    with pytest.raises(C2Error, match="has no weights"):
        nlp(EXAMPLE)
    with pytest.raises(C2Error, match="none comes before it"):
        nlp.initialize()


def test_another_transformer_is_an_error(trained, train):
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", source=train())
    nlp.add_pipe(NAME, source=copy_of(trained))
    with pytest.raises(C2Error, match="another transformer"):
        nlp(EXAMPLE)


def test_retokenizing_after_the_transformer_is_an_error(trained):
    doc = trained.get_pipe("transformer")(trained.make_doc(EXAMPLE))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    with pytest.raises(C2Error, match="retokenized"):
        trained.get_pipe(NAME)(doc)


def test_replace_listeners_saves_and_reloads(trained, tmp_path):
    nlp = copy_of(trained)
    nlp.replace_listeners("transformer", NAME, ["model.tok2vec"])
    nlp.remove_pipe("transformer")
    assert links(nlp(EXAMPLE)) == ANSWER
    nlp.to_disk(tmp_path)
    assert links(spacy.load(tmp_path)(EXAMPLE)) == ANSWER


def test_a_folder_called_medium_is_not_taken_for_the_shipped_model(trained, tmp_path, monkeypatch):
    trained.to_disk(tmp_path / "medium")
    monkeypatch.chdir(tmp_path)
    assert open_pipeline("medium").pipe_names == ["transformer", NAME]


def test_loading_runs_no_pickle(trained, tmp_path, monkeypatch):
    trained.to_disk(tmp_path)
    for module, name in ((torch, "load"), (pickle, "load"), (pickle, "loads")):
        monkeypatch.setattr(module, name, lambda *_, **__: pytest.fail("pickle was used"))
    assert everything(spacy.load(tmp_path)(EXAMPLE)) == everything(trained(EXAMPLE))


def test_a_newer_format_is_refused(trained, tmp_path):
    trained.to_disk(tmp_path)
    cfg = tmp_path / NAME / "cfg"
    cfg.write_text(
        cfg.read_text().replace('"format":1', '"format":99').replace('"format": 1', '"format": 99')
    )
    with pytest.raises(C2Error, match="newer"):
        spacy.load(tmp_path)


def test_windows_cover_every_token_and_both_paths_agree(tiny_encoder):
    model = build_own_transformer(str(tiny_encoder), window=64, overlap=16)
    model.initialize()
    urls = " ".join(f"http://example.org/{n}" for n in range(40))
    doc = spacy.blank("en")(f"{urls} {'漢' * 600} and then he was out")
    (own,) = model.predict([doc])
    (stock,) = model.layers[1].predict(model.layers[0].predict([doc]))
    assert numpy.abs(own).sum(axis=1).all()
    numpy.testing.assert_allclose(own[:40], stock[:40], atol=1e-4)
    numpy.testing.assert_allclose(own[-5:], stock[-5:], atol=1e-4)


def test_a_bfloat16_checkpoint_loads_as_float32(tiny_encoder, tmp_path):
    shutil.copytree(tiny_encoder, tmp_path, dirs_exist_ok=True)
    AutoModel.from_pretrained(tiny_encoder).bfloat16().save_pretrained(tmp_path)
    model = build_own_transformer(str(tmp_path)).initialize()
    assert transformer_in(model).transformer.dtype == torch.float32


def test_an_encoder_without_its_vocabulary_is_refused(tiny_encoder, tmp_path):
    for name in ("config.json", "model.safetensors"):
        shutil.copy(tiny_encoder / name, tmp_path)
    with pytest.raises(C2Error, match="tokenizer"):
        build_transformer(str(tmp_path)).initialize()


def test_starting_from_weights_of_another_size_is_refused(train):
    with pytest.raises(C2Error, match="another encoder"):
        train(**{f"initialize.components.{NAME}.start_from": "fast"})


def given(nlp):
    doc = nlp.make_doc(EXAMPLE)
    doc.spans["given_mentions"] = [doc[i : i + 1] for i in (3, 5, 10, 14)]
    return nlp(doc)


def test_the_published_model_learns_its_closed_set(train):
    nlp = train("paper", steps=120)
    doc = given(nlp)
    assert links(doc) == ANSWER
    assert [span.text for span in doc.spans["coref_clusters_2"]] == ["Tom", "he"]
    with pytest.raises(C2Error, match="given_mentions"):
        nlp(EXAMPLE)


def test_the_published_heads_switch_off(train):
    doc = given(train("paper", **{f"{MODEL}.linking": False, f"{MODEL}.mlsa_layers": 0}))
    assert [name for _, name in links(doc)] == [None] * 4
    doc = given(train("paper", **{f"{MODEL}.coreference": False}))
    assert "coref_clusters_1" not in doc.spans
