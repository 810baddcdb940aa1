"""From a catalogue or a product to a file that can be sent, driven through a real browser."""

import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.studio.conftest import press, type_at_end

pytestmark = pytest.mark.long


def downloaded(page, label, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=label, exact=True).click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def test_a_catalogue_is_searched_compared_and_sent(visit, examples, tmp_path):
    shutil.copy(examples / "laptops.cpn", tmp_path)
    rows = "Kestrel 99,ask,1,16,14,9,blue\nWren Flex 15,900,9,16,14,9,blue\n"
    (tmp_path / "laptops.csv").write_text((examples / "laptops.csv").read_text("utf-8") + rows)
    page = visit("laptops.cpn", "--items", "laptops.csv")
    expect(page.locator(".finalist")).to_have_count(5)
    expect(page.locator(".body:visible")).to_contain_text("which nothing beats, has 5 of 29")
    expect(page.locator(".body:visible")).to_contain_text("The id is repeated in 2 rows")

    page.get_by_role("checkbox", name="Kestrel 14", exact=True).click()
    page.get_by_label("Find an item").fill("kestrel 9")
    expect(page.locator(".q-table tbody tr")).to_have_text([re.compile("set aside: .* 'ask'")])
    page.get_by_role("checkbox", name="Kestrel 99").click()
    expect(page.locator(".why")).to_contain_text("Kestrel 99 was set aside")
    page.get_by_label("Find an item").fill("osprey air")
    page.get_by_role("checkbox", name="Osprey Air", exact=True).click()
    expect(page.get_by_text("Two items are ticked already")).to_be_visible()
    page.get_by_label("Untick Kestrel 99").click()
    page.get_by_role("checkbox", name="Osprey Air", exact=True).click()
    offer = page.locator(".offer", has_text="priority price > {weight, battery}")
    expect(offer).to_contain_text(re.compile(r"Kestrel 14 drops to layer \d"))
    page.locator(".offer button").first.dblclick(delay=40)
    expect(page.locator(".why")).to_contain_text("Kestrel 14 is better than Osprey Air")
    expect(page.locator(".cm-line", has_text="prefer (price")).to_have_count(1)
    press(page, "Clear")
    expect(page.locator(".why")).to_contain_text("Tick two items")

    page.locator(".givens input").fill("price < 1000")
    page.keyboard.press("Enter")
    expect(page.locator(".finalist").first).to_contain_text("Heron Work 15")
    report = downloaded(page, "Report", tmp_path).read_text("utf-8")
    assert ("Heron Work 15" in report, "1000" in report, "Kestrel 14" in report) == (
        True,
        True,
        False,
    )
    table = pd.read_excel(downloaded(page, "Excel", tmp_path), engine="calamine")
    assert (len(table), table.dropna(subset="layer")["price"].max() < 1000) == (42, True)
    type_at_end(page, "\nrequire prise <= 900\n")
    expect(page.locator(".notice:visible")).to_contain_text("These answers leave out")
    expect(page.locator(".body.stale:visible")).to_have_count(0)
    page.get_by_role("button", name="Report").click()
    expect(page.get_by_text(re.compile("Not downloaded: this result"))).to_be_visible()


def test_a_product_is_configured_and_its_best_outcomes_are_sent(visit, write, tmp_path):
    rules = "allow (engine, gearbox): (petrol, *), (electric, auto)\n"
    rules += "total cost: 1174.5 if gearbox = auto\nlabels a, b, c, d\n"
    write("car.cpn", f"var engine: petrol, electric\nvar gearbox: manual, auto\n{rules}")
    write("sales.csv", "engine,gearbox\n" + "petrol,manual\n" * 9 + "electric,auto\n")
    page = visit("car.cpn", "--history", "sales.csv", width=400)
    press(page, "Configure", "tab")
    expect(page.locator(".summary")).to_contain_text("48 feasible outcomes; cost from 0 to 1174.50")
    expect(page.locator(".control .suggested")).to_have_text(
        [re.compile(r"(petrol|manual)\d+%")] * 2
    )
    page.get_by_role("button", name="electric").dblclick(delay=40)
    expect(page.locator(".control .closed")).to_have_text(["manual"])
    expect(page.locator(".summary")).to_contain_text("16 feasible outcomes; cost 1174.50")
    page.locator(".control .closed").click()
    expect(page.locator(".control .refusal")).to_contain_text("allow (engine, gearbox)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    press(page, "Give up engine = electric")
    expect(page.locator(".control .chosen")).to_have_text(["manual"])
    expect(page.locator(".control .forced")).to_have_text(["petrol"])
    press(page, "Clear the choices")
    expect(page.locator(".control .chosen")).to_have_count(0)

    page.set_viewport_size({"width": 1400, "height": 700})
    press(page, "Best", "tab")
    page.get_by_role("button", name="Find more").click()
    expect(page.locator(".optimum:visible")).to_have_count(20)
    expect(page.locator(".optimum:visible").nth(9)).to_be_in_viewport()
    assert "Option 20" in downloaded(page, "Markdown", tmp_path).read_text("utf-8")
    assert len(pd.read_csv(downloaded(page, "CSV", tmp_path)).drop_duplicates()) == 20


def test_an_interview_gives_reasons_and_can_be_finished_and_kept(visit, examples, tmp_path):
    shutil.copy(examples / "laptops.csv", tmp_path)
    page = visit("--items", "laptops.csv", width=400)
    press(page, "Interview", "tab")
    page.locator("button.option").first.dblclick(delay=200)
    expect(page.locator(".pick .reasons")).to_contain_text("For it, beside")
    expect(page.get_by_text("Question 2")).to_be_visible()
    page.locator("button.option").last.focus()
    page.keyboard.press("b")
    expect(page.get_by_text("Question 3")).to_be_visible()
    page.keyboard.press("a")
    expect(page.get_by_text("Question 4")).to_be_visible()
    pick = page.locator(".pick .strong").inner_text()
    press(page, "Finish")
    expect(page.locator(".short-list")).to_contain_text(f"1. {pick.partition(': ')[2]}")
    expect(page.locator("button.option")).to_have_count(0)
    press(page, "Add the answers to the model")
    expect(page.locator(".problems")).to_contain_text("3 comparisons")
    press(page, "Go on with the questions")
    expect(page.get_by_text("Question 1")).to_be_visible()
    expect(page.locator(".pick .strong")).to_have_text(pick)
