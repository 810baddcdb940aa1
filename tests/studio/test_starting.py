"""From the welcome page to a saved model, in a real browser."""

import pytest
import xlsxwriter
from playwright.sync_api import expect

from logicpref.base import limits
from tests.studio.conftest import press

pytestmark = pytest.mark.long


def upload(page, path):
    page.wait_for_function("window.socket?.connected")
    page.locator("input[type=file]").set_input_files(path)


def prefer(page, *labels):
    for label in labels:
        page.locator(".preferring").get_by_role("button", name=label, exact=True).click()


def test_a_workbook_is_ranked_by_clicks_and_outlasts_a_kill(visit, studio, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "Tents & <co>.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "Prices of 2026")
        sheet = book.add_worksheet("Range")
        rows = ["name price colour", "Dome 1174.5 grey", "Ridge 900 red", "Tunnel 1300 blue"]
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row.split())
    with (tmp_path / "large.csv").open("wb") as large:
        large.truncate(limits.UPLOAD.most + 1)

    page = visit()
    upload(page, tmp_path / "large.csv")
    expect(page.locator(".refusal")).to_contain_text("more than 50 MB")
    upload(page, tmp_path / "Tents & <co>.xlsx")
    press(page, "About")
    expect(page.locator(".refusal")).to_contain_text("the sheet 'About' has no header")
    press(page, "Range")
    rules = page.locator(".cm-line:has(.word-keyword:text-is('prefer'))")
    prefer(page, "price", "higher", "lower", "colour", "grey", "red")
    expect(rules).to_have_text(["prefer price: lower", "prefer colour: grey > red > blue"])
    expect(page.locator(".q-table")).to_contain_text("1174.50")

    field, givens = (
        page.get_by_role("combobox", name="Given"),
        page.locator(".givens .q-chip__content"),
    )
    field.fill("price < 500")
    field.press("Enter")
    field.fill("price <= $1,200")
    field.press("Tab")
    expect(givens).to_have_text(["price <= $1200"])
    expect(field).not_to_be_focused()
    field.fill("pink")
    field.press("Enter")
    expect(page.locator(".givens .bad")).to_contain_text("no value is called 'pink'")
    expect(field).to_have_value("pink")
    field.fill("grey")
    field.press("Enter")
    field.fill("pri")
    page.get_by_role("option", name="price >=").click()
    page.keyboard.type("100\n")
    expect(givens).to_have_text(["price <= $1200", "colour = grey", "price >= 100"])

    studio.kill()
    page = visit()
    press(page, "Tents & co", "link")
    expect(page.locator(".givens .q-chip")).to_have_count(3)
    expect(page.locator(".file.unsaved")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download")
    assert "\nprefer price: lower\n" in download.value.path().read_text()

    press(page, "All models", "link")
    page.get_by_label("Its name").fill("tea")
    page.keyboard.press("Enter")
    expect(page.locator(".cm-content")).to_be_focused()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Read about the language").click()
    expect(opened.value.get_by_role("heading", name="Rules", exact=True)).to_be_visible()
    for key in ("S", "\u044b"):  # with Caps Lock, and on a Russian keyboard
        page.locator(".cm-content").press("#")
        expect(page.locator(".file.unsaved")).to_be_visible()
        page.dispatch_event("body", "keydown", {"key": key, "code": "KeyS", "ctrlKey": True})
        expect(page.locator(".file.unsaved")).to_have_count(0)
