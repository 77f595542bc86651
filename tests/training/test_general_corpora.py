"""Corpora that mark every noun phrase."""

import os

import pytest
import spacy
from spacy.lang.en import English
from spacy.training import Example

from spacy_c2 import C2Error
from spacy_c2.scoring.scorer import score_examples
from spacy_c2.training.convert import add_parses, read_labelled
from spacy_c2.training.examples import make_example

CONLL = """#begin document (bc/show/00/show_0001); part 000
bc/show/00/show_0001 0 0 My    PRP$ (TOP* - - - Ana_Diaz * (7|(3)
bc/show/00/show_0001 0 1 van   NN   *     - - - Ana_Diaz * 7)
bc/show/00/show_0001 0 2 died  VBD  *     - - - Ana_Diaz * -
bc/show/00/show_0001 0 3 /.    .    *)    - - - Ana_Diaz * -

bc/show/00/show_0001 0 0 Sell  VB   (TOP* - - - Raj      * -
bc/show/00/show_0001 0 1 it    PRP  *)    - - - Raj      * (7)

#end document
#begin document (bc/show/00/show_0001); part 001
bc/show/00/show_0001 1 0 Bye   UH   (TOP*) - - - - * -
#end document
"""
COREFUD = """# newdoc id = GUM_vlog_van
# global.Entity = eid-etype-head
# speaker = Ana
1 My _ PRON _ _ 2 nmod _ Entity=(e7-object-2(e3-person-1)
2 van _ NOUN _ _ 3 nsubj _ Entity=e7)
3 died _ VERB _ _ 0 root _ _

# speaker = Raj
1-2 It's _ _ _ _ _ _ _ _
1 It _ PRON _ _ 3 nsubj _ Entity=(e7[1/2]-object-1)
2 's _ AUX _ _ 3 cop _ _
2.1 you _ PRON _ _ _ _ _ Entity=(e3-person-1)
3 scrap _ NOUN _ _ 0 root _ Entity=(e7[2/2]-object-1)
"""


def read(tmp_path, name, text, format=None):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_labelled(English(), [tmp_path / name], format)


def tabbed(text):
    return "\n".join(row if row[:1] == "#" else row.replace(" ", "\t") for row in text.split("\n"))


def texts(doc, key):
    return [span.text for span in doc.spans[key]]


@pytest.mark.parametrize("saved", [CONLL.encode(), CONLL.replace("\n", "\r\n").encode("utf-16")])
def test_conll_2012(tmp_path, saved):
    doc, second = read(tmp_path, "show.v4_gold_conll", saved)
    assert (doc.text, second.text, doc.user_data["genre"]) == ("My van died. Sell it", "Bye", "bc")
    assert [turn.label_ for turn in doc.spans["turns"]] == ["Ana Diaz", "Raj"]
    assert texts(doc, "mentions") == ["My", "My van", "it"]
    assert texts(doc, "coref_clusters_1") == ["My van", "it"]


def test_ontogum_brackets_run_together(tmp_path):
    rows = "# begin document \n0\this\t(1(12)\n1\t\t_\n2\t#\t1)(3)\n3\the\t(12)\n# end document\n"
    (doc,) = read(tmp_path, "GUM_bio_x.conll", rows)
    assert texts(doc, "mentions") == ["his", "his #", "#", "he"]
    assert (texts(doc, "coref_clusters_1"), doc.user_data["genre"]) == (["his", "he"], "bio")


def test_corefud_is_told_from_gum_and_keeps_its_parse(tmp_path):
    (doc,) = read(tmp_path, "en.conllu", tabbed(COREFUD))
    assert texts(doc, "mentions") == ["My", "My van", "It"]
    assert texts(doc, "coref_clusters_1") == ["My van", "It"]
    assert [turn.label_ for turn in doc.spans["turns"]] == ["Ana", "Raj"]
    given = make_example(doc).predicted
    assert [token.head.i for token in given] == [1, 2, 2, 5, 5, 5]
    assert given.user_data["genre"] == "vlog"


def test_litbank_spans(tmp_path):
    (tmp_path / "a.txt").write_text("The old mill stood .\nIt fell .\n")
    rows = "MENTION\tT1\t0\t0\t0\t2\tx\tFAC\tNOM\nMENTION\tT2\t1\t0\t1\t0\tx\tFAC\tPRON\n"
    (doc,) = read(tmp_path, "a.ann", f"{rows}COREF\tT1\tm-0\nCOREF\tT2\tm-0\n", "litbank-spans")
    assert texts(doc, "coref_clusters_1") == ["The old mill", "It"]


@pytest.mark.parametrize(
    "name, text, cause",
    [
        ("a.conll", "0\ta\t(1\n1\tb\t_\n", "line 2: a mention of 1 never closes"),
        ("a.conll", "0\ta\t1)\n", "line 1: a mention of 1 closes and never opened"),
        ("a.conll", "just some words here\n", "line 1: the last of"),
        ("a.conll", CONLL.replace("van ", "[WORD] "), "line 3: the word is missing"),
        ("a.conllu", COREFUD, "line 4: CoNLL-U has ten"),
        ("a.conllu", tabbed(COREFUD.replace("2 nmod", "99 nmod")), "head lies outside"),
    ],
)
def test_broken_files_name_the_line(tmp_path, name, text, cause):
    with pytest.raises(C2Error, match=cause):
        read(tmp_path, name, text)


def test_scores_want_exact_boundaries_and_ignore_singletons(tmp_path):
    def labelled(*brackets):
        return read(tmp_path, "a.conll", "".join(f"0\tw\t{b}\n" for b in brackets))[0]

    gold = labelled("(1", "1)", "(1)", "(1)", "(2)")
    scores = score_examples([Example(labelled("_", "(1)", "(1)", "(1)", "_"), gold)])
    assert (scores["muc_f"], scores["mention_r"]) == (0.5, pytest.approx(2 / 3))
    assert scores["conll_f"] == pytest.approx((1 / 2 + 4 / 9 + 2 / 3) / 3)


def test_a_parser_parses_the_corpus_tokens(tmp_path):
    if not os.environ.get("SPACY_C2_ENGLISH"):
        pytest.skip("SPACY_C2_ENGLISH is not set")
    docs = read(tmp_path, "a.conll", CONLL)
    add_parses(spacy.load(os.environ["SPACY_C2_ENGLISH"]), docs)
    assert [token.dep_ for token in docs[0][:3]] == ["poss", "nsubj", "ROOT"]
    assert texts(docs[0], "coref_clusters_1") == ["My van", "it"]


def test_the_real_files_keep_every_mention(data):
    path = data / "gum" / "ontogum" / "GUM_news_iodine.conll"
    (doc,) = read_labelled(English(), [path])
    columns = (row.split("\t")[-1] for row in path.read_text(encoding="utf8").splitlines())
    assert len(doc.spans["mentions"]) == sum(column.count("(") for column in columns)


def test_a_parse_with_a_cycle_does_not_stop_gum(tmp_path):
    (doc,) = read(tmp_path, "a.conllu", tabbed("1 he _ PRON _ _ 1 dep _ Entity=(1-person-x)\n"))
    assert texts(doc, "mentions") == ["he"]
