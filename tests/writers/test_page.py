"""The page, in a real browser."""

import shutil

import pytest
from linked_docs import english, from_turns, linked, with_answers

from spacy_c2 import Turn, render
from spacy_c2.docs import Mention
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
    labels = ["Ben 75%", "Ben", "Tom 40%", "Maya, Ben", "unnamed #3", "unnamed #3"]
    assert texts(page, "mark small") == labels
    lines = page.locator(".turn mark").evaluate_all(
        "marks => marks.map(mark => getComputedStyle(mark).borderBottomStyle)"
    )
    assert lines[:4] == ["dashed", "solid", "solid", "dotted"]


def test_who_talks_about_whom_leaves_out_oneself(page):
    page.set_content(render(linked(CALL)))
    assert texts(page, "dt") == ["Ben →", "Maya →"]
    assert texts(page, "dd") == ["unnamed #3 ×2 Tom ×1 Maya ×1", "Ben ×2 unnamed #3 ×2 Tom ×1"]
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


def test_markup_stays_text(page):
    name = "\"'><img src=x><b>"
    words = "I typed </script><script>console.log(1)</script> &amp; <!--"
    page.set_content(
        render(from_turns([Turn((name,), words)], {"I": name}), title=f"</title>{name}")
    )
    page.click(".turn mark")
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
    assert texts(page, ".status") == ["Choose a person to follow.", "Tom: 1 of 2 mentions"]


def test_the_controls_stay_in_reach_on_a_long_transcript(page):
    turns = [
        Turn((f"Guest {n % 40}",), f"So G{n % 37} said " + "more " * 20, n * 8) for n in range(900)
    ]
    page.set_content(render(from_turns(turns, {f"G{n}": f"Guest {n}" for n in range(37)})))
    page.fill("input[type=search]", "guest 36")
    page.click(".people button:visible")
    page.click(".previous")
    for selector in (".current", ".next", ".people button:visible"):
        assert 0 <= page.locator(selector).bounding_box()["y"] < page.viewport_size["height"]
    assert page.evaluate("scrollY") > 10_000
