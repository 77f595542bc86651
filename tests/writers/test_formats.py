import csv
import io
import json
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from linked_docs import english, from_turns, linked, with_answers
from markdown_it import MarkdownIt
from spacy.tokens import DocBin

from spacy_c2 import C2Error, Turn
from spacy_c2.docs import Mention, get_mentions, speaker_of, time_of
from spacy_c2.turns import Cue
from spacy_c2.writers import FORMATS, format_for, suffix_for, write, write_file
from spacy_c2.writers.escaping import as_markdown

CALL = "Maya: Did {you|Ben} call {Tom|Tom}?\nBen: {I|Ben|0.5} did. {We|Ben+Tom} saw {her|1}."
FIELDS = "source turn speaker time start end text kind cluster character characters score".split()
FIELDS += ["everybody"]


def output(format, *results, **options):
    stream = io.BytesIO()
    write(iter(results), format, stream, **options)
    return stream.getvalue()


def timed_doc():
    turns = [Turn(("Zoë",), "Hi. I left.", 3, (Cue(0, 3), Cue(4, 3725.5))), Turn(("Raj",), "")]
    return from_turns(turns, {"I": "Zoë"})


def test_a_row_has_the_time_of_its_cue_and_offsets_in_its_turn():
    row = json.loads(output("jsonl", ("a.vtt", timed_doc())))
    assert list(row) == FIELDS
    assert [*row.values()] == [
        "a.vtt",
        0,
        "Zoë",
        3725.5,
        4,
        5,
        "I",
        "PERSON",
        None,
        "Zoë",
        ["Zoë"],
        0.97,
        False,
    ]


def test_a_row_is_one_line_whatever_its_source_is_called():
    source = "a\u2028b\n\udcff"
    lines = output("jsonl", (source, linked(CALL))).decode().splitlines()
    assert [json.loads(line)["source"] for line in lines] == [source] * 5


def read_csv(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_csv_has_one_header_and_a_byte_order_mark():
    data = output("csv", ("a", linked(CALL)), ("b", linked(CALL)))
    table = read_csv(data)
    assert data.startswith(b"\xef\xbb\xbfsource,")
    assert table[0] == FIELDS and len(table) == 11
    assert table[4] == [
        "a",
        "1",
        "Ben",
        "",
        "7",
        "9",
        "We",
        "GROUP",
        "",
        "",
        "Ben; Tom",
        "",
        "false",
    ]


@pytest.mark.parametrize("name", ["=1+1", "+44 20", "-2", "@ana", " =1", "\t=1", "a;=1", "a\n=1"])
def test_no_cell_is_a_formula(name):
    data = output("csv", (name, from_turns([Turn((name,), "I did")], {"I": name})))
    for separator in ",;":
        table = csv.reader(io.StringIO(data.decode(), newline=""), delimiter=separator)
        assert not any(cell.strip().startswith(tuple("=+-@")) for row in table for cell in row)


def test_the_table_lines_up():
    assert output("table", ("call.txt", linked(CALL))).decode().splitlines() == [
        "call.txt",
        "turn  speaker                mention               score  who",
        "   0  Maya               Did [you] call Tom?        0.97  Ben",
        "   0  Maya      Did you call [Tom]?                 0.97  Tom",
        "   1  Ben                    [I] did. We saw her.   0.50  Ben",
        "   1  Ben             I did. [We] saw her.                (group) Ben, Tom",
        "   1  Ben      I did. We saw [her].                       (unnamed)",
    ]


def test_the_table_counts_wide_letters_twice_and_prints_no_control_character():
    turns = [Turn(("王伟",), "\x1b[2J I \u202ex\nran", 61), Turn(("Anna",), "\x1b[2J I ran", 62)]
    table = output("table", ("a\x07", from_turns(turns, {"I": "Ana\x9b"}))).decode()
    assert table.replace("\n", "").isprintable()
    wide, narrow = table.splitlines()[2:]
    assert "1:01" in wide and wide.index("[I]") + 2 == narrow.index("[I]")


def test_the_table_tidies_names_and_rows_keep_ids():
    labels = ["Akash | ECH", "Sam (he/him)", "Sam | Besu", "u7"]
    doc = from_turns([Turn((label,), "I did") for label in labels], {"I": labels[0]})
    doc._.cast = [{"id": "u7", "name": "Roe, Ben"}]
    rows = [re.split(" {2,}", row) for row in output("table", ("a", doc)).decode().splitlines()[2:]]
    assert [row[2] for row in rows] == ["Akash", "Sam (he/him)", "Sam | Besu", "Roe, Ben"]
    assert {row[-1] for row in rows} == {"Akash"}
    row = json.loads(output("jsonl", ("a", doc)).splitlines()[0])
    assert row["speaker"] == row["character"] == "Akash | ECH"


def test_everybody_is_a_word_and_a_field():
    result = ("a", linked("Ana: {We|*all} can.\nBen: Yes.\nKim: Yes."))
    assert output("table", result).endswith(b"  everybody\n")
    assert output("text", result).startswith(b"Ana: We [everybody] can.")
    assert output("text", result, threshold=0.99).startswith(b"Ana: We can.")
    assert read_csv(output("csv", result))[1][-3:] == ["Ana; Ben; Kim", "", "true"]
    assert json.loads(output("jsonl", result))["everybody"] is True


def test_a_name_with_a_semicolon_is_one_person_in_csv():
    cell = read_csv(output("csv", ("a", linked('Ana: {We|Roe; Ben+"Al" Li+Ana} can.'))))[1][10]
    people = next(csv.reader([cell], delimiter=";", skipinitialspace=True))
    assert people == ["Roe; Ben", '"Al" Li', "Ana"]


@pytest.mark.parametrize("format", sorted(set(FORMATS) - {"docbin"}))
def test_no_format_passes_on_a_control_character(format):
    name = "A\x1b[2J\x9b\x07"
    result = (name, from_turns([Turn((name,), f"I saw {name}")], {"I": name}))
    assert not re.search("[\x1b\x9b\x07]", output(format, result, result).decode())


def test_only_a_markdown_file_is_escaped(tmp_path):
    doc = linked("SPEAKER_00: {I|Ana} typed <b> and *x*, R&D - 2 < 3.")
    for name in ("a.md", "a.txt"):
        write_file([("a", doc)], "text", tmp_path / name)
    escaped = r"SPEAKER_00: I [Ana] typed &lt;b> and \*x\*, R&D - 2 < 3."
    assert (tmp_path / "a.md").read_text() == escaped
    assert (tmp_path / "a.txt").read_text() == "SPEAKER_00: I [Ana] typed <b> and *x*, R&D - 2 < 3."


SIGNS = [*"*_`~\\<>[]()!#-+=|:.& \n\t", "a", "1", "<b>", "&lt;", "\n\n", "    ", "--", "[a]", "1."]


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(st.lists(st.sampled_from(SIGNS), max_size=12).map("".join))
def test_markdown_shows_the_text_and_nothing_else(text):
    blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(as_markdown(text))
    assert {block.type for block in blocks} <= {"paragraph_open", "inline", "paragraph_close"}
    parts = [part for block in blocks for part in block.children or ()]
    assert {part.type for part in parts} <= {"text", "softbreak", "hardbreak"}
    assert "".join("".join(part.content for part in parts).split()) == "".join(text.split())


def test_text_has_headings_only_for_several_sources():
    doc = linked("Ana: {I|Ana|0.6} left.")
    assert output("text", ("a", doc), threshold=0.7) == b"Ana: I left."
    both = output("text", ("a", doc), ("b", doc), style="replace")
    assert both == b"==> a <==\nAna: Ana left.\n\n==> b <==\nAna: Ana left.\n"


def test_conll_has_a_block_a_turn_and_a_cluster_for_every_mention():
    lines = (
        output("conll", ("my (1).txt", linked(CALL)), ("my (1).txt", linked("")))
        .decode()
        .splitlines()
    )
    assert [line for line in lines if line.startswith("#")] == [
        "#begin document (my_1_.txt); part 000",
        "#end document",
        "#begin document (my_1_.txt); part 001",
        "#end document",
    ]
    assert lines[2].split() == "my_1_.txt 0 1 you - - - - - Maya * (1)".split()
    last_column = " ".join(line.split()[-1] if line else "/" for line in lines[1:-3])
    assert last_column == "- (1) - (2) - / (1) - - (3) - (4) - /"


def test_conll_nests_brackets():
    spans = [(0, 3), (0, 1), (1, 3)]
    doc = with_answers(english()("my old friend"), [Mention(*span, "MENTION") for span in spans])
    lines = output("conll", ("a", doc)).decode().splitlines()
    assert [line.split()[-1] for line in lines[1:4]] == ["(1|(2)", "(3", "3)|1)"]


def test_docbin_keeps_every_answer_and_drops_the_activations():
    docs = [linked(CALL), timed_doc(), linked("")]
    activations = ("._.", "trf_data", None, None)
    docs[0].user_data[activations] = object()
    data = output("docbin", *zip("abc", docs, strict=True))
    loaded = list(DocBin().from_bytes(data).get_docs(english().vocab))
    assert [get_mentions(doc) for doc in loaded] == [get_mentions(doc) for doc in docs]
    assert [doc.user_data["c2_source"] for doc in loaded] == ["a", "b", "c"]
    mention = loaded[1].spans["mentions"][0]
    assert (speaker_of(mention), time_of(mention)) == ("Zoë", 3725.5)
    assert activations in docs[0].user_data and activations not in loaded[0].user_data


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_takes_odd_docs(format):
    in_label = linked("{Ana|Ana}: Hi.\nAna and Raj: {We|Ana+Raj} do.\nUnknown: {I|1} do.\nRaj:")
    output(format)
    assert output(format, ("a", linked("")), ("\udcff", linked(" \n")), ("c", in_label))
    assert format_for(f"out{suffix_for(format).upper()}") == format


def test_unknown_formats_are_refused_with_the_known_ones():
    with pytest.raises(C2Error, match=r"\.jsonl, \.csv"):
        format_for("out.xlsx")
    with pytest.raises(C2Error, match="jsonl, csv"):
        output("rows")


def test_importing_the_package_loads_no_spacy():
    code = (
        "import sys, spacy_c2.writers; sys.exit('spacy' in sys.modules or 'torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
