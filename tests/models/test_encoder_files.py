"""Where encoders come from, and that each of their files is checked."""

import json
import shutil

import huggingface_hub
import pytest

import spacy_c2
from spacy_c2 import C2Error
from spacy_c2.models.encoder import files
from spacy_c2.models.encoder.transformer import build_transformer
from spacy_c2.pretrained.loading import FOLDER

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
PIN = files.pins()[SMALL]


@pytest.fixture
def own_copy(tmp_path, monkeypatch):
    copy = tmp_path / "all-MiniLM-L6-v2"
    copy.mkdir()
    for file in PIN["sha256"]:
        (copy / file).symlink_to(files.find_pinned(SMALL) / file)
    monkeypatch.setenv(files.FOLDER_VARIABLE, str(tmp_path))
    return copy


def test_every_shipped_encoder_is_pinned():
    names = {json.loads(path.read_text())["encoder"]["name"] for path in FOLDER.glob("*.json")}
    assert names == set(files.pins())


def test_only_the_pinned_revision_is_asked_for(monkeypatch):
    asked = []

    def download(name, file, revision):
        asked.append((file, revision))
        return f"snapshot/{file}"

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    files.find_pinned(SMALL)
    assert asked == [(file, PIN["revision"]) for file in PIN["sha256"]]


def test_cached_files_need_no_request(monkeypatch):
    folder, requests = files.find_pinned(SMALL), []
    monkeypatch.setattr(
        type(huggingface_hub.get_session()), "send", lambda *a, **_: requests.append(a)
    )
    assert files.find_pinned(SMALL) == folder and not requests


@pytest.mark.parametrize("file", PIN["sha256"])
def test_a_change_to_any_file_is_refused_even_after_a_good_run(own_copy, file):
    if file == "config.json":
        assert spacy_c2.load("fast")("Ana: I see.").spans["mentions"]
    (own_copy / file).unlink()
    (own_copy / file).write_text("{}")
    with pytest.raises(C2Error, match=f"is not the file {file}"):
        spacy_c2.load("fast")("Ana: I see.")
    with pytest.raises(C2Error, match=f"is not the file {file}"):
        build_transformer(SMALL).initialize()


def test_training_takes_an_encoder_from_the_users_folder(tiny_encoder, tmp_path, monkeypatch):
    shutil.copytree(tiny_encoder, tmp_path / "tiny")
    monkeypatch.setenv(files.FOLDER_VARIABLE, str(tmp_path))
    assert files.find_for_training("somebody/other") == "somebody/other"
    model = build_transformer("somebody/tiny").initialize()
    assert model.get_dim("nO") == 32
    assert str(tmp_path).encode() not in model.to_bytes()
