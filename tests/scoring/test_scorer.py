import json
import subprocess
import sys

import pytest
from spacy.lang.en import English
from spacy.training import Example

from spacy_c2 import docs
from spacy_c2.jobs.evaluation import compare_with_rules
from spacy_c2.scoring.scorer import score_examples
from spacy_c2.training.convert import read_labelled


def test_scores_of_a_worked_example(tmp_path):
    (tmp_path / "a.txt").write_text(
        "Maya: Did {you|Ben} call {Tom}?\nBen: I tried, but {he|Tom} was out."
    )
    nlp = English()
    (reference,) = read_labelled(nlp, [tmp_path / "a.txt"])
    doc = nlp(reference.text)
    answers = [(3, "Maya", 0), (5, "Tom", 1), (10, "Ben", 2), (14, "Tom", 1), (11, "Ben", 2)]
    mentions = [docs.Mention(i, i + 1, "PERSON", name, 0.8, cluster=n) for i, name, n in answers]
    docs.set_mentions(doc, sorted(mentions, key=lambda mention: mention.start))
    scores = score_examples([Example(doc, reference)])
    wanted = {
        "who": 3 / 4,
        "who_second": 0,
        "third_f": 1,
        "muc_r": 1 / 2,
        "b3_r": 3 / 4,
        "mention_p": 4 / 5,
        "link_p": 1 / 3,
        "link_r": 1 / 2,
        "ece": 0.8 - 1 / 2,
    }
    assert {key: scores[key] for key in wanted} == pytest.approx(wanted)


@pytest.mark.parametrize("mode", ["--rules", "--raw", None])
def test_agrees_with_the_referee(fast, data, tmp_path, mode):
    corpus = json.loads((data / "friends/character-identification-dev.json").read_text("utf8"))
    (tmp_path / "dev.json").write_text(json.dumps({"episodes": corpus["episodes"][::4]}))
    cast = data / "friends/cast.json"
    command = [sys.executable, data.parent / "referee.py", tmp_path / "dev.json", "--cast", cast]
    fast.to_disk(tmp_path / "model")
    command += ["--model", tmp_path / "model"]
    run = subprocess.run(command + [mode] * bool(mode), capture_output=True, text=True, check=True)
    wanted = json.loads(run.stdout.splitlines()[-1])
    references = read_labelled(fast, [tmp_path / "dev.json"], cast=json.loads(cast.read_text()))
    scores = compare_with_rules(fast, references, raw=mode == "--raw")
    ours = scores["rules" if mode == "--rules" else "model"]
    found = {key: 100 * ours.get(key, ours.get(f"{key}_f")) for key in wanted}
    assert found == pytest.approx(wanted, abs=0.1)


def test_labels_count_as_their_cast_members(tmp_path):
    (tmp_path / "a.txt").write_text("# cast: Ana Silva\nAna: I agree.\nRaj: {You|Ana} would.")
    nlp = English()
    (reference,) = read_labelled(nlp, [tmp_path / "a.txt"])
    doc = nlp(reference.text)
    docs.set_mentions(doc, [docs.Mention(i, i + 1, "PERSON", "Ana Silva", 1.0) for i in (2, 8)])
    assert score_examples([Example(doc, reference)])["who"] == 1
