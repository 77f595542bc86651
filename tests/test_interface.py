"""The Doc interface, with the shipped model."""

import os
import pickle
import subprocess
import sys

import pytest
import spacy
import torch
from answers import ANSWER, EXAMPLE, everything, links
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

import spacy_c2
from spacy_c2 import C2Error, C2Warning, Turn
from spacy_c2.jobs.folder.digests import model_digest
from spacy_c2.models.any_cast.groups import spelt_out
from spacy_c2.models.any_cast.mentions import MentionTable
from spacy_c2.models.conversation import read_conversation
from spacy_c2.pretrained import loading
from spacy_c2.pretrained.base import find_base


def configured(shipped, nlp=None, **config):
    """Another component, borrowing the loaded weights to save time."""
    shipped(EXAMPLE)
    nlp = nlp or spacy.blank("en")
    nlp.add_pipe("c2_coref_linker", config=config).model = shipped.get_pipe("c2_coref_linker").model
    return nlp


def with_cast(nlp, text, cast):
    doc = nlp.make_doc(text)
    doc._.cast = cast
    return nlp(doc)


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
    (tmp_path / "all-MiniLM-L12-v2").symlink_to(find_base(name, ["vocab.txt"]))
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


def test_doc_survives_every_route(shipped):
    doc = with_cast(
        shipped, EXAMPLE + "\nMaya: Tom and I met, and we ate.", [{"name": "Ben", "id": "b"}]
    )
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    copies = [
        next(DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)),
        Doc(shipped.vocab).from_bytes(doc.to_bytes()),
        pickle.loads(pickle.dumps(doc)),
        doc.copy(),
    ]
    assert [everything(copy) for copy in copies] == [everything(doc)] * 4
    bare = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes())
    assert links(next(bare.get_docs(shipped.vocab))) == links(doc)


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


def test_cast_ids_aliases_and_labels(shipped):
    cast = [
        {"name": "Ana Silva", "id": "a1"},
        {"name": "Robert Hale", "aliases": ["Bobby", "SPEAKER_01"]},
    ]
    doc = with_cast(shipped, "ANA: I agree, Bobby.\nSPEAKER_01: I know.", cast)
    assert links(doc) == [("I", "a1"), ("Bobby", "Robert Hale"), ("I", "Robert Hale")]
    assert [s._.speaker for s in doc.spans["mentions"]] == ["a1", "a1", "Robert Hale"]


def test_stated_pronouns_rule_out_a_link(shipped):
    doc = with_cast(shipped, EXAMPLE, [{"name": "Tom", "pronouns": "she/her"}])
    assert links(doc)[-1][1] != "Tom"


def test_bad_cast_is_refused(shipped):
    with pytest.raises(C2Error, match="list of names"):
        with_cast(shipped, EXAMPLE, "Ben")


def test_pretokenized_doc_with_its_own_turns_and_mentions(shipped):
    doc = Doc(shipped.vocab, words="Did you call Tom ? I tried , but he was out .".split())
    doc.spans["turns"] = [Span(doc, 5, 13, "Ben"), Span(doc, 0, 5, "Maya")]
    doc.spans["given_mentions"] = [doc[5:6], doc[1:2]]
    doc = shipped(doc)
    assert links(doc) == [("you", "Ben"), ("I", "Ben")]
    assert [turn.label_ for turn in doc.spans["turns"]] == ["Ben", "Maya"]
    assert [span._.speaker for span in doc.spans["mentions"]] == ["Maya", "Ben"]


def test_a_given_pronoun_finds_a_name_that_is_not_given(shipped):
    doc = shipped.make_doc(
        "Maya: Did you call Tom?\nBen: I tried, but he was out. His car is gone."
    )
    doc.spans["given_mentions"] = [doc[t.i : t.i + 1] for t in doc if t.text in ("he", "His")]
    doc = shipped(doc)
    assert links(doc) == [("he", "Tom"), ("His", "Tom")]
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["he", "His"]


@pytest.mark.parametrize(
    "setting, kind",
    [("caution", "PERSON"), ("generic_bias", "GENERIC"), ("unknown_bias", "UNKNOWN")],
)
def test_a_bias_tips_answers_to_its_nameless_kind(trained, setting, kind):
    nlp = spacy.load(trained.path, config={f"components.c2_coref_linker.model.{setting}": 99.0})
    doc = nlp(EXAMPLE)
    assert {(m.label_, m._.character) for m in doc.spans["mentions"]} == {(kind, None)}


def test_no_given_mentions_means_none(shipped):
    doc = shipped.make_doc(EXAMPLE)
    doc.spans["given_mentions"] = []
    assert links(shipped(doc)) == []


def test_prose_names_he_but_not_i(shipped):
    doc = shipped("I rang Marisol yesterday. She was out.")
    assert links(doc) == [("I", None), ("Marisol", "Marisol"), ("She", "Marisol")]
    assert [span._.speaker for span in doc.spans["mentions"]] == [None] * 3


@pytest.mark.parametrize("label", ["Unknown Speaker", "Ana and Raj"])
def test_placeholder_and_joint_turns_are_no_one_person(shipped, label):
    doc = shipped(f"{label}: I agree.\nLee: Good.\n{label}: I do not.")
    assert [(s._.character, s._.speaker) for s in doc.spans["mentions"]] == [(None, None)] * 2
    assert "coref_clusters_1" not in doc.spans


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


def test_renamed_outputs(shipped):
    doc = configured(shipped, spans_key="people", span_cluster_prefix="same")(EXAMPLE)
    assert set(doc.spans) == {"turns", "people", "same_1", "same_2"}
    assert links(doc, "people") == ANSWER
    assert "he [Tom]" in spacy_c2.rewrite(doc)


def test_second_run_replaces_the_first(shipped):
    doc = shipped(EXAMPLE)
    doc.spans["given_mentions"] = [doc[3:4]]
    assert set(shipped(doc).spans) == {"turns", "given_mentions", "mentions"}
    assert doc[5:6]._.character_score is None


def test_other_language_warns():
    with pytest.warns(C2Warning, match="English only"):
        spacy.blank("de").add_pipe("c2_coref_linker")


def merging():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": "Tom Hale"}])
    nlp.add_pipe("merge_entities")
    return nlp


def test_after_merge_entities_even_with_turns_set_before(shipped):
    nlp = configured(shipped, merging())
    turns = [Turn(("Maya",), "Did you call Tom Hale?"), Turn(("Ben",), "I tried, but he was out.")]
    wanted = [("you", "Ben"), ("Tom Hale", "Tom Hale"), ("I", "Ben"), ("he", "Tom Hale")]
    doc = spacy_c2.make_doc(nlp, turns)
    assert links(nlp(doc.text)) == wanted
    doc.spans["given_mentions"] = [doc[3:4], doc[5:7], doc[11:12], doc[15:16]]
    doc = nlp(doc)
    assert links(doc) == wanted
    assert [turn.text for turn in doc.spans["turns"]] == [turn.text for turn in turns]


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


def test_long_text_is_answered_to_its_end(shipped):
    urls = " ".join(f"https://example.org/{n}/x9f3k2?q={n}z" for n in range(60))
    doc = shipped(f"Ana: {urls} {'漢' * 700}\n" + f"{EXAMPLE}\n" * 120)
    assert len(doc.spans["mentions"]) == 480
    assert links(doc)[-4:] == ANSWER
    assert len([key for key in doc.spans if key.startswith("coref_clusters")]) == 2


def test_a_long_unbroken_run_reaches_the_tokenizer_in_pieces():
    nlp, lengths = spacy.blank("en"), []
    tokenizer = nlp.tokenizer
    nlp.tokenizer = lambda text: lengths.append(len(text)) or tokenizer(text)
    words = f"I saw {'[' * 5000} him"
    doc = spacy_c2.make_doc(nlp, [Turn(("Ana",), words)])
    assert doc.spans["turns"][0].text == words and max(lengths) < 200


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


def test_an_empty_turn_leaves_a_doc_that_copies(shipped):
    doc = shipped("Ana: \nRaj: I see.\nAna:")
    assert links(doc.copy()) == [("I", "Raj")]


def test_a_given_phrase_is_not_a_name(shipped):
    doc = shipped.make_doc("Ana: I met a friend of Tom and Raj.")
    doc.spans["given_mentions"] = [doc[4:8], doc[7:8], doc[7:10]]
    assert {name for _, name in links(shipped(doc))} <= {None, "Tom"}


def test_letters_numerals_and_closed_sentences(shipped):
    doc = shipped("Ana: Disk I/O was slow in World War I. Oh Lord. Marisol knows.")
    texts = [span.text for span in doc.spans["mentions"]]
    assert "I" not in texts and texts[-1] == "Marisol"


def test_an_alias_is_found_however_odd(shipped):
    cast = [{"name": "Ana Silva", "aliases": ["Spreadsheet"]}]
    doc = with_cast(shipped, "Raj: I sent it to Spreadsheet.", cast)
    assert links(doc)[-1] == ("Spreadsheet", "Ana Silva")


def test_groups_get_their_members_and_they_leaves_out_the_speaker(shipped):
    doc = shipped("Lee: Ivo and Ines left early. They had a train to catch.\nKit: Pity.")
    they = doc.spans["mentions"][2]
    assert (they.label_, they._.character, sorted(they._.characters)) == (
        "GROUP",
        None,
        ["Ines", "Ivo"],
    )


@pytest.mark.parametrize(
    "words, members",
    [
        ("Kim and I met up. We had lunch.", {"Ana", "Kim"}),
        ("So, me and Kim met up, and we had lunch.", {"Ana", "Kim"}),
        ("I rang Kim and I said that we are ready.", None),
        ("Lee, Kim and I met up. We had lunch.", None),
        ("Kim and my sister met up. We had lunch.", None),
        ("Kim and I met up. It rained. Now we can start.", None),
    ],
)
def test_a_group_that_is_spelt_out_has_nobody_else(words, members):
    conversation = read_conversation(spacy.blank("en")(f"Ana: {words}\nLee: Good."))
    marked = [t for t in conversation.doc[2:-4] if t.lower_ in "kim lee i me my we".split()]
    names = [t.text in ("Kim", "Lee") for t in marked]
    table = MentionTable(conversation, [(t.i, t.i + 1) for t in marked], names)
    found = spelt_out(table, len(marked) - 1)
    assert (found and {conversation.roster.characters[who].id for who in found}) == members
