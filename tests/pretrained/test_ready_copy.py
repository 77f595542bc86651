"""The copy of a shipped encoder in the user's cache."""

import pickle
import shutil
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
import spacy
from answers import EXAMPLE, everything, links
from huggingface_hub import constants
from safetensors import SafetensorError
from spacy.training import Example

import spacy_c2
from spacy_c2.models.encoder import ready
from spacy_c2.models.encoder.transformer import build_own_transformer, transformer_in
from spacy_c2.pretrained import base, loading, ready_copy

ODD_TEXT = f"Ana: I’m <pad> [SEP]\n\n  here… {'漢' * 600} " + "and you said he was out. " * 30


class Cache:
    """An empty cache for a tiny encoder, which counts the copies that are made."""

    def __init__(self, encoder, folder):
        self.model = build_own_transformer(str(encoder), 64, 16, precision="float32").initialize()
        self.doc, self.folder, self.made = spacy.blank("en")(ODD_TEXT), folder, 0
        (self.wanted,) = self.model.predict([self.doc])

    def make(self):
        self.made += 1
        time.sleep(0.02)  # lets other threads reach the lock
        return ready.take_apart(transformer_in(self.model))

    def use(self, digest="a"):
        encoder = ready_copy.open_copy("tiny", digest, self.make, "float32")
        numpy.testing.assert_array_equal(encoder(self.doc), self.wanted)
        return encoder

    def files(self):
        return [path for path in self.folder.rglob("*.*") if path.is_file()]


@pytest.fixture
def cache(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "cache"))
    return Cache(tiny_encoder, tmp_path / "cache")


def test_workers_that_start_together_make_one_copy(cache):
    with ThreadPoolExecutor(4) as workers:
        list(workers.map(cache.use, "aaaaaa"))
    assert cache.made == len(cache.files()) == 1


def test_a_new_copy_replaces_the_old_which_its_users_keep(cache):
    old = cache.use("a")
    cache.use("b")
    assert [path.stem for path in cache.files()] == ["b"]
    numpy.testing.assert_array_equal(old(cache.doc), cache.wanted)


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-9], lambda b: b[:-999] + bytes(999), lambda b: b""]
)
def test_a_damaged_copy_is_made_again(cache, damage):
    cache.use()
    (path,) = cache.files()
    path.write_bytes(damage(path.read_bytes()))
    cache.use()
    cache.use()
    assert cache.made == 2


def test_a_cache_that_cannot_be_made_only_costs_time(cache):
    cache.folder.touch()
    cache.use()
    assert cache.made == 1


def test_a_read_only_cache_is_used(cache, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    cache.use()
    monkeypatch.setattr(ready_copy, "FileLock", refuse)
    cache.use()
    assert cache.made == 1
    cache.use("b")
    assert cache.made == 2


def test_a_full_disk_is_left_as_it_was(cache, monkeypatch):
    def fill(tensors, path, metadata):
        path.write_bytes(b"half")
        raise SafetensorError("No space left on device")

    monkeypatch.setattr(ready_copy, "save_file", fill)
    cache.use()
    assert cache.made == 1 and not cache.files()


@pytest.mark.parametrize("suffix", [".json", ".safetensors"])
def test_changed_weights_get_a_copy_of_their_own(suffix, tmp_path, monkeypatch):
    for path in loading.FOLDER.glob("fast.*"):
        shutil.copy(path, tmp_path)
    monkeypatch.setattr(ready_copy, "open_copy", lambda name, digest, *_: digest)
    before = loading._ready_forward("fast", "float32").encoder
    monkeypatch.setattr(loading, "FOLDER", tmp_path)
    assert loading._ready_forward("fast", "float32").encoder == before
    with (tmp_path / f"fast{suffix}").open("ab") as file:
        file.write(b" ")
    assert loading._ready_forward("fast", "float32").encoder != before


@pytest.mark.parametrize("name", ["fast", "default"])
def test_the_copy_answers_as_the_whole_model_does(name):
    nlp = spacy_c2.load(name)
    text = ODD_TEXT.replace("漢" * 600, "漢" * 260)
    from_copy = everything(nlp(text))
    assert loading.is_ready(nlp.get_pipe("c2_coref_linker").model)
    nlp.initialize()
    assert not loading.is_pending(nlp.get_pipe("c2_coref_linker").model)
    assert everything(nlp(text)) == from_copy


def test_a_second_load_neither_checks_nor_merges(monkeypatch):
    wanted = everything(spacy_c2.load("fast")(EXAMPLE))
    monkeypatch.setattr(base, "find_pinned", None)
    assert everything(spacy_c2.load("fast")(EXAMPLE)) == wanted


def test_the_pickle_of_a_model_that_has_predicted_holds_its_encoder(monkeypatch):
    nlp = spacy_c2.load("fast")
    wanted, pickled = everything(nlp(EXAMPLE)), pickle.dumps(nlp)
    monkeypatch.setenv("SPACY_C2_ENCODERS", "gone")
    assert everything(pickle.loads(pickled)(EXAMPLE)) == wanted


def test_a_model_that_has_predicted_still_learns():
    nlp = spacy_c2.load("fast")
    example = Example(nlp.make_doc(EXAMPLE), nlp(EXAMPLE))
    assert nlp.update([example])["c2_coref_linker"] > 0


def test_the_encoder_is_let_go_after_a_long_doc_only(cache, monkeypatch):
    forward = ready.ReadyForward(cache.use)
    encoder = weakref.ref(forward.encoder)
    forward(None, [cache.doc], False)
    assert encoder() is not None
    monkeypatch.setattr(ready, "_LONG_DOC", 10)
    forward(None, [cache.doc], False)
    assert encoder() is None


def test_a_long_docs_vectors_take_half_the_room_and_give_the_same_links(monkeypatch):
    nlp, text = spacy_c2.load("fast"), f"{EXAMPLE}\n" * 12
    wanted = links(nlp(text))
    monkeypatch.setattr(ready, "_LONG_DOC", 10)
    tok2vec = nlp.get_pipe("c2_coref_linker").model.layers[0].layers[0]
    assert tok2vec.predict([nlp.make_doc(text)])[0].dtype == numpy.float16
    assert links(nlp(text)) == wanted
