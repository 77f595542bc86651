"""The quicker twin of the encoder, and the two shipped models."""

import pytest
import spacy
import torch
from answers import ANSWER, EXAMPLE, everything, links
from transformers import AutoModel

import spacy_c2
from spacy_c2 import C2Error
from spacy_c2.models.encoder import linears, quick

IDS = torch.arange(5, 45)[None]


@pytest.fixture
def encoder(tiny_encoder):
    return AutoModel.from_pretrained(tiny_encoder).eval()


@torch.no_grad()
def distance(encoder, precision):
    windows = [IDS[0], IDS[0, 7:20]]
    alone = torch.cat([encoder(input_ids=ids[None]).last_hidden_state[0] for ids in windows])
    return (quick.runner(encoder, precision)(windows) - alone).abs().max()


@pytest.mark.parametrize(
    "precision, most", [("plain", 0), ("float32", 1e-5), ("bfloat16", 0.003), ("int8", 0.003)]
)
def test_the_twin_agrees_with_its_encoder(encoder, precision, most):
    assert distance(encoder, precision) <= most


def test_a_cpu_without_the_short_formats_gets_float32(encoder, monkeypatch):
    monkeypatch.setattr(quick, "has_bfloat16", lambda: False)
    monkeypatch.setattr(quick, "has_int8", lambda: False)
    assert distance(encoder, "int8") <= 1e-5


def test_a_pytorch_that_cannot_pack_gets_its_public_float32(encoder, monkeypatch):
    monkeypatch.setattr(linears, "_is_right", linears._is_right.__wrapped__)
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX512")
    monkeypatch.setattr(quick, "has_bfloat16", lambda: True)
    monkeypatch.setattr(torch.ops, "mkldnn", None)
    assert quick.choose_format("bfloat16") == "float32"
    assert distance(encoder, "bfloat16") <= 1e-5


def test_the_twin_follows_training(encoder):
    distance(encoder, "float32")
    encoder.encoder.layer[1].output.dense.weight.detach().numpy()[:] *= 9
    assert distance(encoder, "float32") <= 1e-5


def test_an_unknown_precision_is_refused():
    with pytest.raises(C2Error, match="Choose from int8"):
        spacy_c2.load(precision="int4")


def test_the_fast_model_answers_saves_and_ignores_batchmates(fast, tmp_path):
    alone = fast(EXAMPLE)
    assert links(alone) == ANSWER
    fast.to_disk(tmp_path)
    _, among, _ = spacy.load(tmp_path).pipe(["Ana: I saw her. " * 300, EXAMPLE, ""])
    assert everything(among) == everything(alone)


def test_people_stay_themselves_across_every_window(fast):
    filler = "Ana: I think you are right.\nRaj: I know you do.\n"
    calls = "Ana: Did you call Tom?\nRaj: Yes, and he was out. Bea was in, and she says hello.\n"
    doc = fast(calls + "".join(filler * (40 + n) + calls for n in range(8)))
    people = {(m.text, m._.character) for m in doc.spans["mentions"] if m.text not in ("I", "you")}
    assert people == {("Tom", "Tom"), ("he", "Tom"), ("Bea", "Bea"), ("she", "Bea")}
    clusters = [group for key, group in doc.spans.items() if key.startswith("coref_clusters")]
    names = sorted(name for group in clusters for name in {m._.character for m in group})
    assert names == ["Ana", "Bea", "Raj", "Tom"]
