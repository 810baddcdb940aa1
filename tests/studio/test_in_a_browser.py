"""The studio's editor and each of its tabs, driven through a real browser."""

import re
import shutil

import pytest
from playwright.sync_api import expect

import logicpref as lp
from logicpref.model.domain.quoting import quote
from tests.conftest import endless
from tests.studio.conftest import press, type_at_end


def paste_over_all(page, text):
    page.locator(".cm-content:visible").click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(text)


def test_writing_a_model(visit, examples, tmp_path):
    file = tmp_path / "dinner.cpn"
    original = (examples / "dinner.cpn").read_text("utf-8")
    file.write_bytes(original.replace("\n", "\r\n").encode())
    page = visit("dinner.cpn")
    expect(page.locator(".editor .verdict")).to_have_text(["entailed", *["not entailed"] * 2])
    expect(page.locator(".drawing .node")).to_have_count(3)
    expect(page.locator(".word-keyword").first).to_have_text("var")

    page.locator(".query > button").first.press("Enter")
    press(page, "Next")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".step .chip.changed")).to_have_text("winewhite")
    expect(page.locator(".cm-line.lit")).to_have_text("prefer wine: red > white if main = meat")

    type_at_end(page, 'outcome "\U0001f377" = usual with (wine = whte')
    expect(page.locator(".is-error")).to_have_text("whte")
    page.get_by_role("button", name="Change to white").dblclick(delay=60)
    expect(page.locator(".problems")).to_contain_text("No problems")
    type_at_end(page, "\nforbid si")
    expect(page.locator(".cm-tooltip-autocomplete li")).to_have_text(["sidevariable"])
    page.locator(".cm-tooltip-autocomplete li").click()
    page.keyboard.type(" = none")
    added = 'outcome "\U0001f377" = usual with (wine = white)\nforbid side = none'
    expect(page.locator(".problems")).to_contain_text("2 constraints")  # the server has it all

    page.reload()
    expect(page.locator(".cm-line").last).to_have_text("forbid side = none")
    expect(page.locator(".file.unsaved")).to_be_visible()
    page.get_by_role("tab", name="Best").press("Control+s")
    expect(page.locator(".file.unsaved")).to_have_count(0)
    assert file.read_bytes().decode() == (original + added).replace("\n", "\r\n")

    file.write_text("var tea: green, black\n")
    expect(page.locator(".cm-line").first).to_have_text("var tea: green, black")
    type_at_end(page, "# mine")
    expect(page.locator(".file.unsaved")).to_be_visible()
    file.write_text("var theirs: a, b\n")
    press(page, "Save")
    expect(page.get_by_text("Not saved: dinner.cpn has changed on disk.")).to_be_visible()
    assert file.read_text() == "var theirs: a, b\n"
    press(page, "Overwrite it")
    expect(page.locator(".file.unsaved")).to_have_count(0)
    assert file.read_text() == "var tea: green, black\n# mine"
    assert [each.name for each in tmp_path.iterdir()] == ["dinner.cpn"]


def test_a_catalogue_and_an_interview_in_a_narrow_window(visit, examples, tmp_path):
    for name in ("laptops.cpn", "laptops.csv"):
        shutil.copy(examples / name, tmp_path)
    page = visit("laptops.cpn", "--items", "laptops.csv", width=400)
    expect(page.locator("td.layer.top")).to_have_count(5)
    page.get_by_role("checkbox", name="Kestrel 14", exact=True).press("Space")
    page.get_by_role("checkbox", name="Heron Work 15", exact=True).press("Space")
    expect(page.locator(".why")).to_contain_text("Kestrel 14 and Heron Work 15 are incomparable")
    press(page, "Add")
    expect(page.locator(".why")).to_contain_text("Kestrel 14 is better than Heron Work 15")
    assert page.evaluate("document.documentElement.scrollWidth") <= 400

    press(page, "Interview", "tab")
    expect(page.get_by_text("Question 1")).to_be_visible()
    page.keyboard.press("B")  # as with Caps Lock
    expect(page.get_by_text("Question 2")).to_be_visible()
    page.locator("button.option").first.press("Enter")
    expect(page.get_by_text("Question 3")).to_be_visible()
    page.keyboard.press("u")
    expect(page.get_by_text("Question 2")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    page.reload()
    press(page, "Add the answers to the model")
    expect(page.locator(".problems")).to_contain_text("1 comparison")

    press(page, "Catalogue", "tab")
    page.locator(".givens input").fill("price < 1000")
    page.keyboard.press("Enter")
    expect(page.locator(".finalist").first).not_to_contain_text("Kestrel 14")
    press(page, "Remove price < 1000")
    expect(page.locator(".finalist").first).to_contain_text("Kestrel 14")

    with (tmp_path / "laptops.csv").open("a") as items:
        items.write("Dream,1,0.1,32,14,99,blue\n")
    expect(page.locator("tr:has(td.layer.top)")).to_have_text([re.compile("Dream")])


def test_the_examples(visit):
    page = visit()
    page.get_by_role("link", name="Desktop").press("Enter")
    expect(page.locator(".ending")).to_contain_text("2 undominated outcomes; the list is complete")
    expect(page.locator(".chip.total")).to_contain_text([re.compile(r"cost\d+\.50")])
    page.locator(".givens input").fill("basic")
    page.get_by_role("option", name="cpu = basic").click()
    expect(page.locator(".optimum .chip").first).to_have_text("cpubasic")
    with page.expect_download() as download:
        press(page, "Download")
    assert "total cost" in download.value.path().read_text()

    press(page, "All models", "link")
    page.get_by_role("link", name="Recipes").click()
    expect(page.locator(".conclusion")).to_contain_text("Hill climbing stopped 0.165 short")


@pytest.mark.long
def test_long_work_can_be_stopped_and_is_never_shown_late(visit, tmp_path):
    """The first query would take far longer than any test may."""
    lp.dump(endless(), tmp_path / "hard.cpn")
    page = visit("hard.cpn", "--timeout", "inf")
    expect(page.locator(".query .verdict")).to_have_text("solving...")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(".query .verdict")).to_have_text("unknown")
    page.get_by_role("button", name="Run again").click()
    expect(page.locator(".query .verdict")).to_have_text("solving...")
    paste_over_all(page, "var a: x, y\nprefer a: x > y\nquery (x) > (y)")
    expect(page.locator(".query .verdict")).to_have_text("entailed")
    expect(page.locator(".activity.busy")).to_have_count(0)


@pytest.mark.long
def test_names_stay_text_and_mermaid_draws_them(visit, write):
    name = '<img src=x> direction LR `${1}` {{ 2 }} "</script>" #3; &amp; *a* $$b$$'
    x = quote(name)
    rules = (
        f"prefer {x}: {x} > b\nprefer y: p > q if {x} = {x}\nprefer z: p > q\npriority {x} > z\n"
    )
    outcomes = f"outcome {x} = ({x}, p, p)\noutcome low = (b, q, q)\nquery {x} > low\n"
    write("first.cpn", f"var {x}: {x}, b\nvar y: p, q\nvar z: p, q\n")
    write("second.cpn", f"{rules}{outcomes}compare {x} > low\n")
    page = visit("first.cpn", "second.cpn")
    expect(page.locator(".drawing .node b").first).to_have_text(name)
    expect(page.locator(".drawing .node")).to_have_count(4)  # with the legend
    expect(page.locator(".drawing .flowchart-link")).to_have_count(2)
    for tab, place in [("Best", ".optimum"), ("Catalogue", ".q-table"), ("Search", ".option")]:
        press(page, tab, "tab")
        expect(page.locator(f"{place}:visible").first).to_contain_text(name)
    press(page, "second.cpn")
    expect(page.locator(".file.chosen")).to_have_text("second.cpn")
    type_at_end(page, "prefer y: q > p if z = ")
    expect(page.locator(".notice:visible")).to_have_text(re.compile("leave out second.cpn:9"))
    expect(page.locator("img[src=x]")).to_have_count(0)
