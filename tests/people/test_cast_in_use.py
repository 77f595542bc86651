"""What a cast changes in the answers."""

import pytest
from answers import EXAMPLE, links, with_cast

from spacy_c2 import C2Error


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


@pytest.mark.parametrize("label", ["Unknown Speaker", "Ana and Raj"])
def test_placeholder_and_joint_turns_are_no_one_person(shipped, label):
    doc = shipped(f"{label}: I agree.\nLee: Good.\n{label}: I do not.")
    assert [(s._.character, s._.speaker) for s in doc.spans["mentions"]] == [(None, None)] * 2
    assert "coref_clusters_1" not in doc.spans


def test_an_alias_is_found_however_odd(shipped):
    cast = [{"name": "Ana Silva", "aliases": ["Spreadsheet"]}]
    doc = with_cast(shipped, "Raj: I sent it to Spreadsheet.", cast)
    assert links(doc)[-1] == ("Spreadsheet", "Ana Silva")
