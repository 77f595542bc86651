"""A program written against release 0.1.0: every call and flag that its docs offered.

It runs on that release and on this code, in the folder that make_fixtures.py fills.
Only Ray's flags are left to the tests of the engines.
"""

import csv
import io
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

import spacy
from spacy.tokens import Doc, DocBin, Span

import spacy_c2
import spacy_c2.docs
from spacy_c2 import C2Error, C2Warning, Turn, load, make_doc, read, render, rewrite, writers
from spacy_c2.cli import main as cli

TEXTS = [
    "Maya: Did you call Tom?\nBen: I tried, but he was out.",
    "Ana: Raj and I cooked. We ate.\nRaj: You never know. I liked your pie.",
]
REGISTERED = {
    "architectures": "Pretrained AnyCast Paper Spans FrozenTransformer TransformerModel "
    "Tok2VecTransformer",
    "readers": "Corpus VariedCorpus",
    "schedules": "warmup_share",
    "scorers": "scorer",
}
INPUT_FORMATS = """text otter vtt srt docx whisper whisperx aws deepgram assemblyai whatsapp csv tsv
jsonl convokit json fountain screenplay play""".split()
CORPUS_FORMATS = "markup emory gum litbank conll2012 ontogum corefud litbank-spans".split()
SUFFIXES = "table jsonl ndjson csv txt text md html htm conll spacy docbin".split()


def command(line, status=0):
    """Runs `spacy-c2` in this process, and gives its standard output."""
    out = io.TextIOWrapper(io.BytesIO(), encoding="utf8")
    with patch.object(sys, "argv", ["spacy-c2", *line.split()]), redirect_stdout(out):
        try:
            cli()
        except SystemExit as end:
            assert end.code == status, f"{line} ended with {end.code}"
    out.flush()
    return out.buffer.getvalue().decode("utf8", "replace")


def describe(doc):
    """All that the released interface tells of a Doc."""
    return {
        "text": doc.text,
        "cast": doc._.cast,
        "source": doc.user_data.get("c2_source"),
        "spans": {
            key: [[s.start, s.end, s.label_, s.kb_id_] for s in group]
            for key, group in doc.spans.items()
        },
        "mentions": [
            [m.text, m._.character, m._.characters, m._.speaker, m._.attended_spans]
            for m in doc.spans["mentions"]
        ],
        "scores": [m._.character_score for m in doc.spans["mentions"]],
    }


def answers(pipeline):
    """The paper's model finds no mentions of its own."""
    nlp = spacy.load(pipeline)
    docs = [nlp.make_doc(text) for text in TEXTS]
    for doc in docs if pipeline == "paper" else ():
        given = (token.i for token in doc if token.lower_ in ("i", "you", "your", "he", "tom"))
        doc.spans["given_mentions"] = [doc[i : i + 1] for i in given]
    return [describe(doc) for doc in nlp.pipe(docs)]


def refusal(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except C2Error as error:
        return str(error)
    return ""


def use_the_library():
    assert issubclass(C2Error, ValueError) and issubclass(C2Warning, UserWarning)
    assert {"load", "make_doc", "read", "render", "rewrite", "Turn"} <= set(spacy_c2.__all__)
    for kind, names in REGISTERED.items():
        assert all(spacy.registry.has(kind, f"spacy_c2.{name}.v1") for name in names.split())
    for name in ("default", "medium", "fast"):
        for precision in ("int8", "bfloat16", "float32", "plain"):
            assert load(name=name, precision=precision).pipe_names == ["c2_coref_linker"]
    assert load().pipe_names == ["c2_coref_linker"] and refusal(load, "huge")
    settings = {"cast": ["Tom Hale"], "threshold": 0.1, "head_rate_scale": 2.0}
    settings |= {"spans_key": "people", "span_cluster_prefix": "same"}
    nlp = spacy.blank("en")
    nlp.add_pipe("c2_coref_linker", config={"model": {"name": "fast"}, **settings})
    doc = nlp(TEXTS[0])
    assert doc.spans["people"][-1]._.character == "Tom Hale" and "same_1" in doc.spans

    nlp = spacy.load("any_cast")
    turns = read(path="calls/2024/lunch.vtt", input_format="vtt")
    assert turns == read(Path("turns.jsonl"))
    turn = turns[0]
    assert turn == Turn(speakers=turn.speakers, text=turn.text, time=turn.time, cues=turn.cues)
    assert Turn(("Ana",), "Hi", 1.5, ()).time == 1.5
    for name in INPUT_FORMATS:
        assert "no format" not in refusal(read, "calls/monday.txt", input_format=name)
    doc = make_doc(nlp=nlp, turns=iter(turns))
    doc._.cast = ["Raj", {"name": "Ana", "id": "a", "aliases": ["SPEAKER_00"], "pronouns": "she"}]
    seen = {"cast": describe(nlp(doc))}

    doc = Doc(nlp.vocab, words="Did you call Tom ? I tried .".split())
    doc.spans["turns"] = [Span(doc, 0, 5, "Maya"), Span(doc, 5, 8, "Ben")]
    doc.spans["given_mentions"] = [doc[1:2], doc[5:6]]
    seen["given"] = describe(nlp(doc))

    nlp.replace_listeners("transformer", "c2_coref_linker", ["model.tok2vec"])
    nlp.remove_pipe("transformer")
    nlp.to_disk("alone")
    doc = spacy.load("alone")(TEXTS[0])
    seen["rewritten"] = [rewrite(doc), rewrite(doc=doc, style="replace", threshold=0.5)]
    assert "Weekly" in render(doc, title="Weekly") and "Tom" in render(doc)._repr_html_()
    for format in ("table", "jsonl", "csv", "text", "html", "conll", "docbin"):
        stream, path = io.BytesIO(), f"written{writers.suffix_for(format)}"
        writers.write([("a", doc)], format, stream, style="replace", threshold=0.5)
        writers.write_file(results=[("a", doc)], format=format, path=path)
        assert stream.getvalue() and writers.format_for(path) == format in writers.FORMATS
    assert {"annotate", "replace"} <= set(writers.STYLES)
    (copy,) = DocBin().from_disk("written.spacy").get_docs(spacy.blank("en").vocab)
    assert describe(copy) == describe(doc) | {"source": "a"}
    return seen | {"conll": Path("written.conll").read_text()}


def use_the_command():
    link = "link calls/monday.txt --model any_cast"
    for suffix in SUFFIXES:
        command(f"{link} -o one.{suffix}")
        assert Path(f"one.{suffix}").stat().st_size
    with open("one.csv", encoding="utf-8-sig") as file:
        columns = next(csv.reader(file))
    options = "--cast casts/entries.yml --threshold 0.2 --input-format text --gpu-id -1"
    with patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXTS[0].encode()))):
        piped = command("link - --model any_cast --format text")
    rows = command("link calls/2024/lunch.vtt --model any_cast --format jsonl").splitlines()
    command("link calls --output again --model any_cast --workers 1 --engine local --format text")
    command("link calls --output again --ray-address auto --engine local", status=1)
    command("link calls/monday.txt --no-such-flag", status=2)

    for format in CORPUS_FORMATS:
        assert format in command("convert --help").replace("-\n", "-").replace(" ", "")
    command("convert marked.txt -o a.spacy --format markup --seasons 1,2 --lower")
    command("convert corpus.spacy --output b.spacy --cast casts/lines.txt")
    command("convert marked.txt -o c.spacy --parser any_cast", status=1)  # it has no parser
    evaluate = "evaluate marked.txt --model any_cast"
    command(f"{evaluate} --raw --lower --format markup --cast casts/lines.txt --gpu-id -1 -o a")
    assert "rules" in command("evaluate corpus.spacy --model any_cast --output scores.json")
    scores = json.loads(Path("scores.json").read_text())
    return {
        "text": [piped, command(f"{link} {options} --format text --style replace")],
        "folder": Path("again/2024/lunch.vtt.txt").read_text(),
        "turns": json.loads(command("read calls/2024/lunch.vtt --input-format vtt").split("\n")[0]),
        "columns": dict(enumerate(columns)),
        "rows": [json.loads(row) for row in rows],
        "measures": {system: dict.fromkeys(values, True) for system, values in scores.items()},
    }


def main():
    """What the program saw, as JSON values."""
    return json.loads(json.dumps(use_the_library() | use_the_command()))
