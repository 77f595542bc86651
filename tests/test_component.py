"""The component in a pipeline, with the shipped model."""

import os
import subprocess
import sys

import pytest
import spacy
import torch
from answers import ANSWER, EXAMPLE, configured, everything, links
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_c2
from spacy_c2 import C2Warning


def test_example(shipped):
    doc = shipped(EXAMPLE)
    assert links(doc) == ANSWER
    assert [(t.label_, t.text) for t in doc.spans["turns"]] == [
        ("Maya", "Did you call Tom?"),
        ("Ben", "I tried, but he was out."),
    ]
    assert [s.text for s in doc.spans["coref_clusters_1"]] == ["you", "I"]
    assert [s.text for s in doc.spans["coref_clusters_2"]] == ["Tom", "he"]
    you = doc[3:4]
    assert (you._.character, you._.characters, you._.speaker) == ("Ben", ["Ben"], "Maya")
    assert 0.5 < you._.character_score <= 1
    assert (doc[2:3]._.character, doc[2:3]._.characters, doc[2:3]._.character_score) == (
        None,
        [],
        None,
    )


def test_batchmates_change_nothing(shipped):
    batch = list(shipped.pipe(["", EXAMPLE, " \n", "Ana: " + "I see. " * 300, ""]))
    assert everything(batch[1]) == everything(shipped(EXAMPLE))
    assert [len(batch[i].spans["mentions"]) for i in (0, 2, 4)] == [0, 0, 0]
    assert len(shipped("").spans["turns"]) == 0


def test_two_processes_after_the_parent_has_run():
    program = f"""
import spacy, torch
torch.set_num_threads(2)
nlp = spacy.blank("en")
nlp.add_pipe("c2_coref_linker")
torch.randn(500, 500) @ torch.randn(500, 500)
assert len(list(nlp.pipe(['Ana: I see.'] * 2, n_process=2))) == 2
nlp({EXAMPLE!r} * 20)
for doc in nlp.pipe([{EXAMPLE!r}] * 4, n_process=2, batch_size=1):
    assert [(m.text, m._.character) for m in doc.spans["mentions"]] == {ANSWER!r}
assert torch.get_num_threads() == 2
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=300)


def test_thread_count_is_left_alone(shipped):
    before = torch.get_num_threads()
    shipped(EXAMPLE)
    assert torch.get_num_threads() == before


def test_threshold_drops_names_and_keeps_clusters(shipped):
    text = "Ana: Lee met Tom and Raj.\nBo: He was late, and he was cross."
    loose = shipped(text)
    least = min(s._.character_score for s in loose.spans["mentions"] if s._.character)
    strict = configured(shipped, threshold=least + 1e-4)(text)
    for before, after in zip(loose.spans["mentions"], strict.spans["mentions"], strict=True):
        kept = (before._.character_score or 0) > least
        assert after._.character == (before._.character if kept else None)
        assert (after._.character_score is None) == (not kept)
    assert everything(strict)[1] == everything(loose)[1]


def test_other_language_warns():
    with pytest.warns(C2Warning, match="English only"):
        spacy.blank("de").add_pipe("c2_coref_linker")


def test_later_retokenizer_warns(shipped):
    nlp = configured(shipped)
    nlp.add_pipe("merge_entities")
    with pytest.warns(C2Warning, match="merge_entities runs after"):
        nlp(EXAMPLE)


def test_beside_an_english_pipeline(shipped):
    name = os.environ.get("SPACY_C2_ENGLISH") or "en_core_web_md"
    if not os.path.isdir(name) and not spacy.util.is_package(name):
        pytest.skip("en_core_web_md is not installed")
    nlp = configured(shipped, spacy.load(name))
    doc = nlp(EXAMPLE)
    assert links(doc) == ANSWER and doc.has_annotation("DEP")
    text = "Bram: Marisol lost her badge. Gideon phoned her."
    assert spacy_c2.rewrite(nlp(text), style="replace") == (
        "Bram: Marisol lost Marisol's badge. Gideon phoned Marisol."
    )


PIECES = [
    "Ana: ",
    "\nRaj: ",
    "\nAna and Raj:",
    "\n",
    " ",
    "I",
    " you ",
    "he ",
    " she",
    "Tom",
    " Mr. ",
    "we ",
    '"',
    ":",
]


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30).map("".join))
def test_any_text_gives_consistent_answers(shipped, text):
    doc = shipped(text)
    mentions = list(doc.spans["mentions"])
    assert all(a.end <= b.start for a, b in zip(mentions, mentions[1:], strict=False))
    for span in mentions:
        assert any(t.start <= span.start and span.end <= t.end for t in doc.spans["turns"])
        assert (span._.character is None) == (span._.character_score is None)
    clusters = [group for key, group in doc.spans.items() if key.startswith("coref_clusters")]
    assert all(len({span._.character for span in group}) == 1 for group in clusters)
    for group in clusters:
        if name := group[0]._.character:
            assert len(group) == sum(span._.character == name for span in mentions)
