"""What stays in view while the text changes or the page is reloaded, in a real browser."""

import random
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.studio.conftest import press, type_at_end

pytestmark = pytest.mark.long

SCALE = "svg => svg.getBoundingClientRect().width / svg.viewBox.baseVal.width"


def test_an_open_proof_keeps_its_query_its_step_and_the_cursor(visit, examples, tmp_path):
    shutil.copy(examples / "bike.cpn", tmp_path)
    page = visit("bike.cpn")
    expect(page.locator(".drawing .node")).to_have_count(32)
    drawing = page.locator(".drawing svg")
    assert drawing.evaluate(SCALE) > 0.79
    press(page, "Show the whole net")
    expect(drawing).to_be_in_viewport(ratio=0.99)

    page.get_by_role("button", name="budget > electric").click()
    expect(page.locator(".cm-line.lit").first).to_be_visible()
    type_at_end(page, "")
    page.keyboard.insert_text("query budget > commuter expect entailed")
    expect(page.locator(".query .verdict.bad")).to_contain_text("against the expectation")
    expect(page.locator(".cm-activeLine")).to_be_in_viewport()

    page.get_by_role("button", name="commuter > budget").click()
    press(page, "Next")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".counter")).to_contain_text("Step 2 ")
    page.locator(".cm-content").press("Control+Home")
    page.keyboard.insert_text("query electric > budget\n")
    expect(page.locator(".query")).to_have_count(5)
    expect(page.locator(".query.chosen > button")).to_contain_text("commuter > budget")
    expect(page.locator(".counter")).to_contain_text("Step 2 ")

    page.keyboard.press("Control+A")
    page.keyboard.insert_text("var a: x, y\nprefer a: x > y\nquery (x) > (y)")
    expect(page.locator(".query")).to_have_count(1)
    page.locator(".query > button").click()
    press(page, "Next")
    expect(page.locator(".cm-line.lit")).to_have_count(1)
    type_at_end(page, " oops")
    expect(page.locator(".cm-line.lit, .drawing .node.unsure")).to_have_count(0)

    # A second tab has no conflict while its text is that of the file, whoever wrote it.
    second = page.context.new_page()
    second.goto(page.url)
    (tmp_path / "bike.cpn").write_text("var a: x, y\nprefer a: x > y\nquery (x) > (y) oops!")
    expect(second.locator(".conflict")).to_be_visible()
    type_at_end(page, "!")
    expect(second.locator(".conflict")).to_be_hidden()


def test_searches_show_their_solutions_early_and_keep_their_case(visit, write):
    """The exact search on all the random comparisons would take far longer than any test may."""
    rng, labels = random.Random(0), [f"x{at}" for at in range(120)]
    sides = (", ".join(rng.sample(labels, 60)) for _ in range(600))
    noise = "".join(f"compare {{{one}}} > {{{other}}}\n" for one, other in zip(sides, sides))
    write(
        "a.cpn",
        f"labels {', '.join(labels)}\nfeature day: good, bad\n{noise}"
        "case easy (day = good)\ncase stuck (day = bad)\n"
        "compare {x7} > {} in easy\ncompare {x1} > {} in stuck\n"
        "require x2 if day = bad\nforbid x2 if day = bad\n",
    )
    page = visit("a.cpn", "--timeout", "inf")
    press(page, "Search", "tab")
    expect(page.locator(".option")).to_contain_text(["log-likelihood", "Searching..."])
    for case in ("stuck", "easy"):
        page.locator(".case .q-select").click()
        page.get_by_role("option", name=f"the case {case}").click()
        expect(page.locator(".refusal" if case == "stuck" else ".conclusion")).to_be_visible()
    expect(page).to_have_url(re.compile("case=easy"))
    page.reload()
    expect(page.locator(".case")).to_contain_text("the case easy")
    expect(page.locator(".option").last).to_contain_text("x7yes")
    expect(page.locator(".conclusion")).to_contain_text("Beta is at its cap")
    expect(page.locator(".conclusion")).not_to_contain_text(re.compile("max.beta"))
