"""What release 0.1.0 stored opens whole, and a program written against it sees the same."""

import json
import tarfile
from pathlib import Path

import pytest
import released_program
import spacy
from spacy.tokens import DocBin

from spacy_c2.annotations.gold import get_gold
from spacy_c2.readers import read_cast
from spacy_c2.training.convert import read_labelled

HERE = Path(__file__).parent
PINNED = json.loads((HERE / "pinned.json").read_text())


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    with tarfile.open(HERE / "stored.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


def check(found, pinned, place=""):
    """Equal, but a mapping may have gained keys, and a score may differ with the processor."""
    if isinstance(pinned, dict) and not place.endswith("/spans"):
        for key in pinned:
            check(found[key], pinned[key], f"{place}/{key}")
    elif isinstance(pinned, list):
        assert len(found) == len(pinned), place
        for index, pair in enumerate(zip(found, pinned, strict=True)):
            check(*pair, f"{place}/{index}")
    else:
        wanted = pytest.approx(pinned, abs=0.002) if isinstance(pinned, float) else pinned
        assert found == wanted, place


def docs_in(path):
    return list(DocBin().from_disk(path).get_docs(spacy.blank("en").vocab))


@pytest.mark.parametrize("pipeline", PINNED["answers"])
def test_a_saved_pipeline_gives_its_answers(pipeline):
    check(released_program.answers(pipeline), PINNED["answers"][pipeline])


@pytest.mark.parametrize("path", PINNED["docbins"])
def test_a_docbin_opens_whole(path):
    check(list(map(released_program.describe, docs_in(path))), PINNED["docbins"][path])


def test_markup_still_means_what_it_was_converted_to():
    fresh = read_labelled(spacy.blank("en"), [Path("marked.txt")])
    assert list(map(get_gold, fresh)) == list(map(get_gold, docs_in("corpus.spacy")))


def test_a_saved_pipeline_trains_on_a_converted_corpus():
    nlp = spacy.load("any_cast")
    examples = list(spacy.registry.readers.get("spacy_c2.Corpus.v1")(Path("corpus.spacy"))(nlp))
    assert nlp.update(examples, sgd=nlp.resume_training())["c2_coref_linker"] > 0


def test_cast_files_give_the_same_people():
    assert {path: read_cast(path) for path in PINNED["casts"]} == PINNED["casts"]


def test_a_folder_job_knows_its_old_outputs_from_edited_ones():
    Path("calls/monday.txt").write_text("Zoe: I tried.")
    edited = Path("outputs/2024/lunch.vtt.jsonl")
    edited.write_text("mine")
    released_program.command("link calls --model any_cast --output outputs", status=3)
    assert '"speaker": "Zoe"' in Path("outputs/monday.txt.jsonl").read_text()
    assert edited.read_text() == "mine"


@pytest.mark.filterwarnings("ignore:.*names no speakers")
def test_a_released_program_sees_the_same():
    check(released_program.main(), PINNED["program"])
