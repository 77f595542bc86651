import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_c2.errors import C2Error
from spacy_c2.people.cast import parse_cast
from spacy_c2.readers import FORMATS, read, read_cast, turn_to_json
from spacy_c2.turns import find_turns

pytestmark = pytest.mark.filterwarnings("ignore::spacy_c2.errors.C2Warning")
quick = settings(derandomize=True, database=None, deadline=None, max_examples=100)

FRAGMENTS = [
    *["\n", "\n\n", " ", "   ", "\t", ",", ":", ".", '"', "[", "]", "(", ")", "**", "- ", "1"],
    *["Ana", "BEN", "Ana: ", "I was out.", "0:01", "<v Ana>", "WEBVTT\n", "INT. A\n", "ACT I\n"],
    *["00:00:01,000 --> 00:00:02,000\n", "[25.03.24, 10:00:00] ", "speaker,time,text\n", "name"],
]
KEYS = (
    "text speaker speakers start time cues results items channels alternatives words word segments "
    "utterances content speaker_labels start_time name aliases id"
).split()
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=2), max_size=30).map("".join)
values = st.recursive(
    st.none() | st.integers() | st.floats() | texts,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4)
    ),
    max_leaves=8,
)
files = st.binary() | (texts | values.map(json.dumps)).map(str.encode)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("properties") / "file"


@quick
@given(data=files, input_format=st.none() | st.sampled_from(FORMATS))
def test_any_bytes_give_turns_or_our_error(path, data, input_format):
    path.write_bytes(data)
    try:
        turns = read(path, input_format=input_format)
    except C2Error as error:
        assert "\n" not in str(error)
        return
    for turn in turns:
        assert turn.text and turn.text == turn.text.strip() and all(turn.speakers)
        assert all(0 <= cue.start < len(turn.text) for cue in turn.cues)
    path.write_text("\n".join(json.dumps(turn_to_json(turn), allow_nan=False) for turn in turns))
    assert read(path) == turns


@quick
@given(data=files)
def test_any_bytes_give_a_cast_or_our_error(path, data):
    path.write_bytes(data)
    cast = []
    with suppress(C2Error):
        cast = read_cast(path)
    assert len(parse_cast(cast)) == len(cast)


WORDS = "I you she Tom Yes. No, late? 10:30 (Sadly) it's: name text ACT".split()
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)
labels = st.sampled_from(["Ana", "Dr. Ben Roe", "SPEAKER_00", "Ana and Raj", "cleo"])


@quick
@given(lines=st.lists(st.tuples(labels, sentences), min_size=1, max_size=8))
def test_plain_text_is_read_as_the_component_reads_it(path, lines):
    text = "\n".join(f"{label}: {words}" for label, words in lines)
    path.write_text(text)
    expected = [(turn.speakers, text[turn.start : turn.end]) for turn in find_turns(text)]
    assert [(turn.speakers, turn.text) for turn in read(path)] == expected
