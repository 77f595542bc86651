"""`spacy-c2 people`, on a folder that is linked already."""

import csv
import io
import json
import shutil

import pytest
import torch
from marked_calls import write_linked

from spacy_c2.readers import cast_for

ODD = "=<img src=x onerror=console.log`1`>"
CALLS = {
    "a.jsonl": "Ana Silva | Acme: {Ben|Ben}, did {you|Ben} see {Tom|Tom}?\n"
    "Ben: <b>{He|Tom}</b> left.",
    "may/b.jsonl": f"ana: {{Ben|Ben}} is away.\n{ODD}: Good.\nBenn: Yes.",
}
OPTIONS = ("--linked", "linked", "--model", "fast")


@pytest.fixture
def people(run, tmp_path):
    write_linked(tmp_path / "calls", tmp_path / "linked", CALLS)
    return lambda *arguments: run("people", "calls", *OPTIONS, *arguments)


def test_rows_come_from_the_finished_work(people):
    status, out, err = people("--format", "jsonl")
    assert status == 0 and "0 linked, 2 already done" in err and "Doubtful merges" in err
    rows = {row["id"]: row for row in map(json.loads, out.splitlines())}
    assert rows["Ana Silva"]["aliases"] == ["Ana Silva | Acme", "ana"]
    assert rows["Ben"] == {
        "id": "Ben",
        "name": "Ben",
        "aliases": [],
        "sources": ["a.jsonl", "may/b.jsonl"],
        "words": 2,
        "addressed": 2,
        "talked_about": 1,
    }


def test_the_table_lists_doubts_and_the_csv_holds_no_formula(people, tmp_path):
    table = people()[1]
    assert table.splitlines()[2].split() == ["Ben", "2", "2", "2", "1"]
    assert "Ben: Benn (the names are only alike)" in table
    assert people("--output", "people.csv")[:2] == (0, "")
    rows = csv.DictReader(io.StringIO((tmp_path / "people.csv").read_text("utf-8-sig")))
    assert {row["id"] for row in rows} == {"Ana Silva", "Ben", "Benn", "Tom", f"'{ODD}"}


def test_what_is_left_out_as_a_thing_is_named(run, tmp_path):
    call = "Ana: I asked {Zorla|Zorla}. We run Zorla, test Zorla and ship Zorla."
    write_linked(tmp_path / "calls", tmp_path / "linked", {"a.jsonl": call})
    for format in ("table", "html"):
        out = run("people", "calls", *OPTIONS, "--format", format)[1]
        assert out.index("Left out") < out.index("Zorla")


@pytest.fixture
def engines(monkeypatch):
    """The numbers of workers asked for. Linking stays in this process, which has spaCy loaded."""
    asked = []

    def engine(load, tasks, *, workers):
        asked.append(workers)
        yield from map(load(torch.get_num_threads()), tasks)

    monkeypatch.setattr("spacy_c2.jobs.folder.engines.run_locally", engine)
    return asked


def test_named_speakers_are_merged_and_namesakes_are_not(run, tmp_path, engines):
    laura = "{}: Hi, I'm Laura Vance, and I run the garden.\n{}: I planted it last spring.\n"
    sams = "SPEAKER_00: Hi, I'm Sam.\nSPEAKER_01: Hi, I'm Sam too.\nSPEAKER_00: Nice to meet you.\n"
    labels = "SPEAKER_00", "SPEAKER_01"
    calls = {"a": laura.format(*labels), "b": laura.format(*labels[::-1]), "c": sams, "d": sams}
    (tmp_path / "calls").mkdir()
    for name, text in calls.items():
        (tmp_path / "calls" / f"{name}.txt").write_text(text)
    options = ("--name-speakers", "--workers", "2", "--format", "jsonl")
    status, out, err = run("people", "calls", *OPTIONS, *options)
    assert (status, engines) == (0, [2]) and "--name-speakers" not in err
    laura, *others = map(json.loads, out.splitlines())
    assert laura["id"] == "Laura Vance"
    assert laura["aliases"] == ["a.txt::SPEAKER_00", "b.txt::SPEAKER_01"]
    assert [len(row["sources"]) for row in others] == [1] * 6
    status, out, err = run("cast", "calls", *OPTIONS, "--name-speakers")
    assert status == 0 and "4 already done" in err and "b.txt::SPEAKER_01 is a guess" in out


def test_one_persons_passages(people):
    assert "turn 1  about  Ben: <b>[He]</b> left." in people("--person", "tom")[1]
    rows = map(json.loads, people("--person", "Ben", "--format", "jsonl")[1].splitlines())
    assert [(r["source"], r["speaker"], r["relation"], r["mentions"]) for r in rows] == [
        ("a.jsonl", "Ana Silva", "to", ["Ben", "you"]),
        ("may/b.jsonl", "Ana Silva", "about", ["Ben"]),
    ]


def test_files_and_folders_can_be_mixed(people, run):
    assert run("people", "calls/may", "calls/a.jsonl", *OPTIONS) == people()


def test_a_file_that_has_gone_bad_does_not_count_by_its_old_output(people, tmp_path):
    (tmp_path / "calls/a.jsonl").write_text("")
    status, out, err = people()
    assert status == 3 and "skipped" in err and "Benn" in out and "Tom" not in out


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["--output", "calls/a.jsonl"], "would destroy an input"),
        (["--output", "linked/a.jsonl.jsonl"], "would destroy an input"),
        (["--output", "people.pdf"], "does not tell the format"),
        (["--output", "no/people.csv"], "Create its folder"),
        (["--format", "conll"], "no format 'conll' for people"),
        (["--linked", "talk.txt"], "is a file"),
        (["--linked", "calls"], "among the inputs"),
        (["--person", "Zed"], "Nobody called 'Zed'"),
        (["nowhere"], "no file or folder 'nowhere'"),
    ],
)
def test_a_mistake_gets_one_line(people, arguments, message):
    status, out, err = people(*arguments)
    assert (status, out) == (1, "") and message in err.splitlines()[-1]


def test_a_scoped_label_holds_in_its_own_recording(tmp_path):
    cast = [
        {"name": "Ana", "aliases": ["a.vtt::SPEAKER_00", "b.vtt::Kit"]},
        {"name": "Ben", "aliases": ["may/a.vtt::SPEAKER_00", "Kit"]},
        {"name": "b.vtt::Host"},
    ]
    assert cast_for(tmp_path / "a.vtt", cast) == [
        {"name": "Ana", "aliases": ["SPEAKER_00"]},
        {"name": "Ben", "aliases": ["Kit"]},
    ]
    assert cast_for(tmp_path / "may/a.vtt", cast) == [
        {"name": "Ana"},
        {"name": "Ben", "aliases": ["SPEAKER_00", "Kit"]},
    ]
    assert cast_for(tmp_path / "b.vtt", cast) == [
        {"name": "Ana", "aliases": ["Kit"]},
        {"name": "Ben"},
        {"name": "Host", "id": "b.vtt::Host"},
    ]


def test_the_page_finds_sorts_and_follows_people(people):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page, errors = browser.new_page(offline=True, viewport={"width": 360, "height": 700}), []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.set_content(people("--format", "html")[1])
        names = page.locator(".entry:visible > summary bdi")
        assert ODD in names.all_text_contents()
        page.click("button:text('Talked about')")
        assert names.first.text_content() == "Tom"
        page.fill("input", "TOM")
        assert names.all_text_contents() == ["Tom"]
        names.click()
        assert "Ben: <b>He</b> left." in page.locator(".entry[open]").inner_text()
        page.click(".entry[open] a:text('Ben')")
        assert page.locator(".entry[open]").count() == 2 and names.count() == 5
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert not errors
