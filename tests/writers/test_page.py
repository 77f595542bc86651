"""The page, in a real browser."""

import json
import shutil

import pytest
from awkward_docs import awkward_doc
from linked_docs import english, from_turns, linked, with_answers

from spacy_c2 import Turn, render
from spacy_c2.docs import Mention
from spacy_c2.readers import read_cast
from spacy_c2.writers import write_file

CALL = """Maya: Did {you|Ben|0.75} call {Tom|Tom}?
Ben: {I|Ben}'m trying, but {he|Tom|0.4} is out.
Kim: Lunch?
Maya and Ben: {We|Maya+Ben} ate with {her|1} and {her|1} son, as {you|GENERIC} do."""
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def page(browser):
    page = browser.new_page(offline=True)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    yield page
    page.close()
    assert not errors


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_a_label_says_who_and_how_sure_without_colour(page):
    page.set_content(render(linked(CALL)))
    labels = ["Ben 75%", "Tom 40%", "unnamed #3", "unnamed #3"]
    assert texts(page, "mark small:visible") == labels
    page.check(".label-all")
    quiet = ["Ben", "Maya, Ben", "nobody in particular"]
    assert texts(page, ".quiet small:visible") == quiet
    lines = page.locator(".turn mark:not(.none)").evaluate_all(
        "marks => marks.map(mark => getComputedStyle(mark).borderBottomStyle)"
    )
    assert lines[:4] == ["dashed", "solid", "solid", "dotted"]


def test_who_talks_about_whom_leaves_out_you_and_we(page):
    page.set_content(render(linked(CALL)))
    assert texts(page, "dt") == ["Ben →", "Maya →"]
    assert texts(page, "dd") == ["unnamed #3 ×2 Tom ×1 "] * 2
    page.click("dd button:has-text('Tom')")
    assert texts(page, ".status") == ["Ben → Tom: 1 of 1 mention"]


def test_following_a_person(page):
    page.set_content(render(linked(CALL)))
    page.click(".people button:text-is('Ben')")
    page.keyboard.press("n")
    assert texts(page, ".status") == ["Ben: 2 of 3 mentions"]
    assert texts(page, ".current") == ["I'mBen"]
    page.check(".only")
    assert page.locator(".turn:visible").count() == 3
    page.keyboard.press("Escape")
    assert page.locator(".turn:visible").count() == 4 and not texts(page, ".followed")


def test_everybody_is_nobodys_mention(page):
    page.set_content(render(linked("Al: {We|*all} met {you|Bo}.\nBo: Yes.")))
    assert texts(page, ".people td:nth-last-child(2)") == ["1", ""]
    page.click(".people button:text-is('Bo')")
    assert texts(page, ".followed") == ["youBo"]


def test_markup_stays_text(page):
    name = "\"'><img src=x><b>"
    words = "I typed </script><script>console.log(1)</script> &amp; <!--"
    page.set_content(
        render(from_turns([Turn((name,), words)], {"I": name}), title=f"</title>{name}")
    )
    page.click(".turn mark")
    page.click(".follow")
    page.click(".edit")
    assert page.locator("img").count() == 0 and page.title() == f"</title>{name}"
    assert texts(page, ".turn p") == [f"I{name}{words[1:]}"]
    assert texts(page, ".status") == [f"{name}: 1 of 1 mention"]


def test_overlapping_mentions_keep_the_text_whole(page):
    mentions = [Mention(*span, "MENTION") for span in [(0, 3), (0, 1), (2, 4), (4, 5)]]
    page.set_content(render(with_answers(english()("my old friend from school"), mentions)))
    assert texts(page, ".turn p") == ["my old friend from school"]
    assert texts(page, ".turn mark") == ["my old friend", "my", "friend", "school"]


def test_in_a_notebook_it_works_and_styles_nothing_else(page):
    page.set_content("<mark>outside</mark>" + render(linked(CALL))._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator(".people button:text-is('Tom')").click()
    assert texts(frame, ".status") == ["Tom: 1 of 2 mentions"]
    assert page.locator("mark").evaluate("m => getComputedStyle(m).borderBottomStyle") == "none"


def test_several_sources_share_a_page_but_no_people(page, tmp_path):
    write_file([("a", linked(CALL)), ("b", linked(CALL))], "html", tmp_path / "out.html")
    page.set_content((tmp_path / "out.html").read_text(encoding="utf-8"))
    page.locator(".people button:text-is('Tom')").last.click()
    assert texts(page, "nav option") == ["a", "b"]
    assert texts(page, ".status") == ["Click to correct.", "Tom: 1 of 2 mentions"]


def test_the_controls_stay_in_reach_on_a_long_transcript(page):
    turns = [
        Turn((f"Guest {n % 40}",), f"So G{n % 37} said " + "more " * 20, n * 8) for n in range(900)
    ]
    page.set_content(render(from_turns(turns, {f"G{n}": f"Guest {n}" for n in range(37)})))
    page.fill("input[type=search]", "guest 36")
    page.click(".people .person:visible")
    page.click(".previous")
    for selector in (".current", ".next", ".people .person:visible"):
        assert 0 <= page.locator(selector).bounding_box()["y"] < page.viewport_size["height"]
    assert page.evaluate("scrollY") > 10_000


@pytest.fixture
def show(page, tmp_path):
    """Opens a Doc's page as a file, as a user does."""

    def show(doc):
        write_file([("call.vtt", doc)], "html", tmp_path / "call.html")
        page.goto((tmp_path / "call.html").as_uri())

    return show


@pytest.fixture
def save(page, tmp_path):
    def save(what):
        with page.expect_download() as started:
            page.click(f"text=Save {what}")
        path = tmp_path / started.value.suggested_filename
        started.value.save_as(path)
        return path

    return save


def correct(page, words, *choices):
    page.locator(".turn mark", has_text=words).first.click()
    for choice in choices:
        page.click(f"dialog[open] button:text-is('{choice}')")


def rename(page, old, new):
    page.get_by_label(f"Rename or merge {old}").click()
    page.keyboard.type(f"{new}\n")


def test_names_are_tidy_and_the_unnamed_are_described(page):
    turns = [Turn(("Akash | ECH",), "Hi."), Turn(("Bo",), "Do you?")]
    page.set_content(render(from_turns(turns, {"you": "Akash | ECH"})))
    assert texts(page, ".who, .people .person, mark small") == ["Akash", "Bo"] * 2 + ["Akash"]
    page.set_content(render(linked("Al: {My|Al} {vet|1} saw {you|*all}. {She|1} did.")))
    assert texts(page, "mark small:visible") == ["everybody", "Al's vet"]


def test_corrections_by_mouse_survive_a_reload_and_can_be_undone(page, show, save):
    show(linked(CALL))
    before = save("markup").read_text()
    correct(page, "you", "Kim")
    correct(page, "Tom", "Not a person")
    correct(page, "We", "Everybody")
    correct(page, "her", "A group…", "unnamed #3", "Kim", "Maya", "and others", "Done")
    correct(page, "Lunch", "Somebody unnamed")
    page.reload()
    assert texts(page, ".turn .corrected small")[:2] == ["Kim", "not a person"]
    assert save("markup").read_text().splitlines()[2:] == [
        "Maya: Did {you|Kim} call Tom?",
        "Ben: {I|Ben}'m trying, but {he|Tom} is out.",
        "Kim: {Lunch|?5}?",
        "Maya & Ben: {We|*all} ate with {her|Kim+Maya+} and {her|?4} son, as {you|*} do.",
    ]
    for _ in range(5):
        page.click(".undo")
    page.reload()
    assert save("markup").read_text() == before


def test_corrections_by_keyboard(page, show):
    show(linked(CALL))
    page.keyboard.type("j\nki\n")
    page.keyboard.press("ArrowRight")
    page.keyboard.type("j\nTim Roe\nj\nnobody\n")
    corrected = ["Kim", "Tim Roe", "nobody in particular"]
    assert texts(page, ".corrected small") == corrected
    page.keyboard.press("Control+z")
    assert texts(page, ".corrected small") == corrected[:2]
    page.keyboard.press("Control+Shift+Z")
    assert texts(page, ".corrected small") == corrected


def test_renaming_and_merging_make_a_cast(page, show, save):
    doc = linked("S0: {Tom|Tom}? {Tim|Tim}?\nS1: {I|S1} am.\nS2: {I|S2} too.\nS3: No.")
    doc._.cast = [{"name": "Bea", "id": "u7", "aliases": ["B"], "pronouns": "she"}]
    show(doc)
    rename(page, "S0", 'Ana "Al": #1')
    rename(page, "S1", "tom")
    page.get_by_label("Rename or merge Tom").click()
    page.select_option("dialog[open] select", label="S2")
    page.click(".merge")
    assert texts(page, ".who") == ['Ana "Al": #1', "Tom", "Tom", "S3"]
    cast = save("cast")
    assert cast.name == "call.cast.yml" and read_cast(cast) == [
        {"name": "Tom", "aliases": ["S2", "S1"]},
        {"name": 'Ana "Al": #1', "aliases": ["S0"]},
        {"name": "S3"},
        *doc._.cast,
    ]
    assert "Tom: {I|Tom} too." in save("markup").read_text()


def test_the_page_saves_the_markup_that_the_command_writes(show, save, tmp_path):
    for doc in (awkward_doc(), linked(CALL + " {They|+} and {they|+} saw {us|Kim+}, {he|UNKNOWN}")):
        show(doc)
        write_file([("call.vtt", doc)], "markup", tmp_path / "expected")
        assert save("markup").read_bytes() == (tmp_path / "expected").read_bytes()
        assert read_cast(save("cast"))


def test_a_correction_is_learned(page, save, run, trained, train, tmp_path, capfd):
    def answers(model):
        capfd.readouterr()  # what training printed
        status, out, _ = run("link", "talk.txt", "--model", model, "--format", "jsonl")
        assert status == 0
        return {r["text"]: r["character"] or r["kind"] for r in map(json.loads, out.splitlines())}

    trained.to_disk(tmp_path / "before")
    assert answers("before") == {"you": "Ben", "Tom": "Tom", "I": "Ben", "he": "Tom"}
    assert run("link", "talk.txt", "--model", "before", "--output", "talk.html")[0] == 0
    page.goto((tmp_path / "talk.html").as_uri())
    correct(page, "you", "Nobody in particular")
    rename(page, "Ben", "Ben Adler")
    save("cast")
    status, _, err = run("convert", save("markup").name, "--output", "corrected.spacy")
    assert status == 0 and "warning" not in err
    corpus = dict.fromkeys(("paths.train", "paths.dev"), str(tmp_path / "corrected.spacy"))
    train(steps=80, **corpus).to_disk(tmp_path / "after")
    assert answers("after") == {"you": "GENERIC", "Tom": "Tom", "I": "Ben Adler", "he": "Tom"}
