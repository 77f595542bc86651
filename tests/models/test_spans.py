"""The span-ranking model, its pointer and its loss."""

import math
import subprocess
import sys
from pathlib import Path

import numpy
import pytest
import spacy
import torch
from spacy.cli.train import train as run_training
from spacy.lang.en import English
from spacy.tokens import Doc, DocBin
from spacy.util import load_config, set_dot_to_object

import spacy_c2
from spacy_c2 import C2Error, C2Warning, writers
from spacy_c2.jobs.evaluation import compare_with_rules
from spacy_c2.models.encoder import frozen
from spacy_c2.models.layers.losses import diversity_loss
from spacy_c2.models.layers.pointer import PlacedPointer, Pointer
from spacy_c2.models.spans.head import MAX_TOKENS
from spacy_c2.models.spans.syntax import read_tree
from spacy_c2.models.spans.wording import repeats, stems
from spacy_c2.training.convert import read_labelled, write_docbin

MODEL = "components.c2_coref_linker.model"
WORDS = "The old mill lost its roof . Ana bought the mill , and she mended the roof ."
BRACKETS = "(1 _ 1) _ (2(1) 2) _ (3) _ (1 1) _ _ (3) _ (2 2) _"
TEXT = WORDS.replace(" .", ".").replace(" ,", ",")
CHAINS = [["The old mill", "its", "the mill"], ["its roof", "the roof"], ["Ana", "she"]]
HASHED = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "width": 32,
    "depth": 1,
    "embed_size": 200,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": True,
    "pretrained_vectors": None,
}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spans")
    rows = zip(WORDS.split(), BRACKETS.split(), strict=True)
    (folder / "a.conll").write_text("".join(f"{i}\t{w}\t{b}\n" for i, (w, b) in enumerate(rows)))
    write_docbin(read_labelled(English(), [folder / "a.conll"]), folder / "a.spacy")
    return folder / "a.spacy"


@pytest.fixture(scope="module")
def train_spans(corpus, tiny_encoder, tmp_path_factory):
    def train(steps, **changes):
        folder = tmp_path_factory.mktemp("training")
        config = load_config(Path(__file__).parents[2] / "configs" / "spans.cfg")
        settings = {
            "paths.train": str(corpus),
            "paths.dev": str(corpus),
            f"{MODEL}.tok2vec.name": str(tiny_encoder),
            f"{MODEL}.tok2vec.layers": [1, 2],
            f"{MODEL}.width": 32,
            f"{MODEL}.keep": 0.6,
            f"{MODEL}.dropout": 0.0,
            "training.max_steps": steps,
            "training.eval_frequency": steps,
            "training.optimizer.learn_rate.total_steps": steps,
            "training.optimizer.learn_rate.initial_rate": 0.01,
        }
        for name, value in (settings | changes).items():
            set_dot_to_object(config, name, value)
        config.to_disk(folder / "config.cfg")
        run_training(folder / "config.cfg", folder)
        return spacy.load(folder / "model-last")

    return train


@pytest.fixture(scope="module")
def ranker(train_spans):
    return train_spans(150)


def chains(doc):
    return [[m.text for m in group] for key, group in doc.spans.items() if key.startswith("coref")]


def test_it_learns_nested_mentions_from_raw_text(ranker, corpus):
    doc = ranker(TEXT)
    assert chains(doc) == [CHAINS[0], CHAINS[1], CHAINS[2]]
    assert {(m.label_, m._.character) for m in doc.spans["mentions"]} == {("MENTION", None)}
    scores = compare_with_rules(ranker, read_labelled(ranker, [corpus]), raw=True)
    assert list(scores) == ["model"] and scores["model"]["conll_f"] == 1


def test_attended_spans_are_eliminated_ones_and_survive_a_docbin(ranker):
    docbin = DocBin(docs=[ranker(TEXT)], store_user_data=True)
    (doc,) = DocBin().from_bytes(docbin.to_bytes()).get_docs(English().vocab)
    mentions = {(m.start, m.end) for m in doc.spans["mentions"]}
    for mention in doc.spans["mentions"]:
        spans, weights = zip(*mention._.attended_spans, strict=True)
        assert not mentions & {(span.start, span.end) for span in spans}
        assert list(weights) == sorted(weights, reverse=True) and sum(weights) <= 1.001


def test_given_mentions_are_kept_exactly(ranker):
    doc = ranker.make_doc(TEXT)
    doc.spans["given_mentions"] = [doc[0:3], doc[3:4], doc[9:11]]
    mentions = ranker(doc).spans["mentions"]
    assert [m.text for m in mentions] == ["The old mill", "lost", "the mill"]
    assert all(m._.attended_spans for m in mentions)


@pytest.mark.parametrize("places", [[], [(1, 2)], [(0, 41)]])
def test_given_mentions_need_not_be_candidates(ranker, places):
    doc = ranker.make_doc(", " * 41)
    doc.spans["given_mentions"] = [doc[start:end] for start, end in places]
    assert [(m.start, m.end) for m in ranker(doc).spans["mentions"]] == places


@pytest.mark.parametrize("text", ["", " ", ",", "a", "Ana: \nRaj: hm", "😀 " * 40])
def test_odd_texts(ranker, text):
    assert all(len(chain) > 1 for chain in chains(ranker(text)))


def test_every_output_takes_nested_mentions(ranker, tmp_path):
    doc = ranker(TEXT)
    for format in writers.FORMATS:
        writers.write_file([("a", doc)], format, tmp_path / format)
    (again,) = read_labelled(English(), [tmp_path / "conll"], "conll2012")
    assert sorted(chains(again)) == sorted(CHAINS)
    assert spacy_c2.rewrite(doc) == TEXT


def test_a_doc_past_the_limit_is_refused(train_spans):
    nlp = train_spans(1, **{f"{MODEL}.tok2vec": HASHED})
    with pytest.raises(C2Error, match="limit is 50,000"):
        nlp(Doc(nlp.vocab, words=["a"] * (MAX_TOKENS + 1)))


def test_the_base_learns_on_a_stock_tok2vec(train_spans):
    off = {f"{MODEL}.{switch}": False for switch in ("syntax", "pointer", "extra_loss")}
    doc = train_spans(150, **{f"{MODEL}.tok2vec": HASHED}, **off)(TEXT)
    assert chains(doc) == CHAINS
    assert doc.spans["mentions"][0]._.attended_spans == []


def test_the_first_version_still_learns(train_spans):
    model = {"@architectures": "spacy_c2.Spans.v1", "tok2vec": HASHED, "width": 32, "keep": 0.6}
    assert chains(train_spans(150, **{MODEL: model | {"dropout": 0.0}})(TEXT)) == CHAINS


def test_link_bias_can_be_set_on_loading(ranker, tmp_path):
    ranker.to_disk(tmp_path)
    assert chains(spacy.load(tmp_path, config={f"{MODEL}.link_bias": -100.0})(TEXT)) == []


def test_a_model_trained_with_parses_misses_them(train_spans, corpus, tmp_path):
    (doc,) = read_labelled(English(), [corpus])
    for token in doc:
        token.head, token.dep_ = doc[0], "dep"
    write_docbin([doc], tmp_path / "parsed.spacy")
    paths = dict.fromkeys(["paths.train", "paths.dev"], str(tmp_path / "parsed.spacy"))
    nlp = train_spans(2, **paths)
    with pytest.warns(C2Warning, match="parser"):
        nlp(TEXT)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_ten_thousand_tokens_run_in_two_gibibytes(train_spans, tmp_path):
    train_spans(1, **{f"{MODEL}.width": 256, f"{MODEL}.keep": 0.3}).to_disk(tmp_path)
    # With no full stop, every span up to the widest is a candidate.
    program = (
        "import re, sys, spacy; spacy.load(sys.argv[1])('the call was out ' * 2500);"
        "print(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1])"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, tmp_path], capture_output=True, check=True
    )
    assert int(done.stdout) < 2 * 1024**2


@pytest.mark.parametrize("window", [1, 4, 7, 100])
def test_the_chunked_pointer_equals_the_literal_formula(window):
    torch.manual_seed(window)
    pointer, starts = Pointer(6, window, hidden=5), torch.randint(40, (90,)).sort().values
    spans, kept = torch.randn(90, 6), torch.randperm(90)[:15].sort().values
    is_eliminated = ~torch.isin(torch.arange(90), kept)
    refined, attention = pointer(spans[kept], starts[kept], spans, starts, is_eliminated)
    w1, w2, v = pointer.key.weight, pointer.query.weight, pointer.value
    for row, i in enumerate(kept.tolist()):
        near = [t for t in range(90) if abs(starts[t] - starts[i]) <= window]
        u = torch.stack([v @ torch.tanh(w1 @ spans[t] + w2 @ spans[i]) for t in near])
        alpha = u.exp() / u.exp().sum()
        context = sum(a * spans[t] for a, t in zip(alpha, near, strict=True))
        f = torch.sigmoid(pointer.gate.weight @ torch.cat([spans[i], context]) + pointer.gate.bias)
        assert torch.allclose(refined[row], f * spans[i] + (1 - f) * context, atol=1e-5)
        if is_eliminated[near].any():
            assert attention.spans[row, 0] == near[(alpha * is_eliminated[near]).argmax()]


def test_the_placed_pointer_equals_the_literal_formula():
    torch.manual_seed(0)
    pointer, spans, kept = PlacedPointer(6, reach=3), torch.randn(12, 6), torch.tensor([0, 5, 10])
    pointer.places.table.data.zero_()
    bounds = torch.arange(12)[:, None] + torch.tensor([0, 1])
    for refined, i in zip(pointer(spans, bounds, kept)[0], kept.tolist(), strict=True):
        near = spans[[t for t in range(12) if 0 < abs(t - i) <= 3]]
        u = torch.tanh(pointer.key(near) + pointer.query(spans[i])) @ (3 * pointer.value)
        context = u.softmax(0) @ near
        f = pointer.gate(torch.cat([spans[i], context])).sigmoid()
        assert torch.allclose(refined, f * spans[i] + (1 - f) * context, atol=1e-5)


def test_stems_and_their_repeats():
    found = stems("Arriving at the mill , she arrived : an arrival".split())
    assert found.tolist() == [1, 0, 0, 2, 0, 0, 1, 0, 0, 1]
    assert repeats(found)[found > 0].tolist() == [3, 1, 5, 7]


def test_the_extra_loss_has_its_value_and_a_floor():
    scores = torch.tensor([[1.0, 2.0, 5.0], [6.0, 1.0, 1.0]]).log()
    same_entity = torch.tensor([[False, True], [False, False]])
    expected = math.log(1 + (3 / 8) / 0.25) + math.log(1 + (2 / 8) / 0.25)
    assert diversity_loss(scores, same_entity).item() == pytest.approx(expected)
    assert diversity_loss(1000 * scores, same_entity).item() == 0


def test_syntactic_features():
    words, heads = "the old mill lost its roof".split(), [2, 2, 3, 3, 5, 3]
    tree = read_tree(Doc(English().vocab, words=words, heads=heads, deps=["dep"] * 6))
    found, roots, whole = tree.describe_spans(numpy.array([0, 1, 0]), numpy.array([3, 3, 2]))
    assert (found[:2].tolist(), roots.tolist(), whole[:2].tolist()) == ([2, 2], [1, 1, 2], [4, 2])
    degrees, left, right = (tree.features[:, -3:] - 1).T.tolist()
    assert (degrees, left, right) == ([0, 0, 2, 2, 0, 1], [0, 1, 0, 0, 0, 1], [1, 0, 1, 0, 0, 0])


def test_the_cache_spares_the_encoder_and_tells_settings_apart(tiny_encoder, tmp_path, monkeypatch):
    def vectors(layers, cache):
        layer = frozen.build_frozen_transformer(str(tiny_encoder), layers, cache=cache)
        return layer.initialize().predict([English()(TEXT)])[0]

    fresh, lower = vectors([2], None), vectors([1], str(tmp_path))
    assert (vectors([2], str(tmp_path)) == fresh).all() and (lower != fresh).any()
    with pytest.raises(C2Error, match="has 2 layers"):
        vectors([3], None)
    cached = set(tmp_path.iterdir())
    loaded = frozen.build_frozen_transformer(str(tiny_encoder), [2], cache=str(tmp_path))
    assert loaded.predict([English()("Private words")])[0].any()
    assert set(tmp_path.iterdir()) == cached
    monkeypatch.setattr(frozen, "_encode", None)
    assert (vectors([2], str(tmp_path)) == fresh).all()


def test_the_additions_are_switches_of_the_default_model_too(train):
    nlp = train(**{f"{MODEL}.pointer": True, f"{MODEL}.extra_loss": True})
    doc = nlp.make_doc("Ana: Did you call Tom today?")
    doc.spans["given_mentions"] = [doc[3:4], doc[5:6]]
    attended = [span.text for span, _ in nlp(doc)[3:4]._.attended_spans]
    assert len(attended) == 3 and not {"you", "Tom"} & set(attended)
