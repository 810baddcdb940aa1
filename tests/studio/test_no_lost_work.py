"""Browser tests that no work is lost with large files, kills, several tabs or reverting."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from logicpref.base import limits
from tests.studio.conftest import press, type_at_end

TEXT = "var a: x, y\n"
LAPTOPS = ("laptops.cpn", "--items", "laptops.csv")
# Each of these takes up more room in JSON or in UTF-16, or is escaped in the page.
AWKWARD_LINE = "# " + '"\\\U0001f377\t\x01<&amp;`${x}\u2028' * 6 + "\n"
PASTE = """(editor, json) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", JSON.parse(json));
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""


@pytest.fixture
def laptops(examples, tmp_path):
    for name in ("laptops.cpn", "laptops.csv"):
        shutil.copy(examples / name, tmp_path)
    return tmp_path / "laptops.cpn"


def paste_at_end(page, text):
    type_at_end(page, "")
    page.locator(".cm-content:visible").evaluate(PASTE, json.dumps(text))


def another_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


def last_line(page):
    return page.locator(".cm-line").last


def save(page):
    page.keyboard.press("Control+s")
    expect(page.get_by_text("Saved a.cpn.")).to_be_visible()


def open_interview(page, question):
    press(page, "Interview", "tab")
    expect(page.get_by_text(f"Question {question}")).to_be_visible()


def answer(page, next_question):
    page.locator("button.option").first.click()
    expect(page.get_by_text(f"Question {next_question}")).to_be_visible()


@pytest.mark.long
def test_a_file_at_the_size_limit_is_edited_and_saved(visit, write):
    half = AWKWARD_LINE * (limits.EDITED.most // 2 // len(AWKWARD_LINE))
    file = write("a.cpn", TEXT + half + "#" * 1_000)
    pasted = "\n" + half[len(AWKWARD_LINE) * 20 :]
    pasted += "#" * (limits.EDITED.most - len(TEXT + half + pasted) - 1_000 - len(" end"))
    page = visit("a.cpn")
    paste_at_end(page, pasted)
    page.keyboard.type(" end!")
    expect(page.get_by_text("Not inserted: the text would have 2,000,001")).to_be_visible()
    save(page)
    is_exact = file.read_bytes().decode() == TEXT + half + "#" * 1_000 + pasted + " end"
    assert is_exact  # pytest would take minutes to show a difference


@pytest.mark.long
def test_typing_givens_and_answers_survive_a_kill_and_a_closed_tab(visit, studio, laptops):
    page = visit(*LAPTOPS)
    type_at_end(page, "# mine")
    expect(page.locator(".word-comment").last).to_have_text("# mine")  # the server has it
    open_interview(page, 1)
    answer(page, 2)
    page.locator(".givens input").fill("price < 1500")
    page.keyboard.press("Enter")
    expect(another_tab(page).locator(".givens .q-chip")).to_contain_text("price < 1500")
    studio.kill()

    expect(page.locator(".offline")).to_contain_text("nothing can be changed or saved")
    type_at_end(page, " and lost")
    expect(last_line(page)).to_have_text("# mine")
    page.close()

    page = visit(*LAPTOPS)
    expect(last_line(page)).to_have_text("# mine")
    expect(page.locator(".file.unsaved")).to_be_visible()
    expect(page.locator(".givens .q-chip")).to_contain_text("price < 1500")
    open_interview(page, 2)
    assert "# mine" not in laptops.read_text()
    assert [note.count("is kept") for note in studio.interrupt()] == [1, 1]


@pytest.mark.long
def test_all_tabs_follow_one_interview(visit, laptops):
    older = visit(*LAPTOPS)
    open_interview(older, 1)
    answer(older, 2)
    newer = another_tab(older)
    open_interview(newer, 2)
    answer(newer, 3)
    answer(newer, 4)
    expect(older.get_by_text("Question 4")).to_be_visible()

    press(newer, "Start again")
    expect(older.get_by_text("Question 1")).to_be_visible()
    newer.reload()
    open_interview(newer, 1)
    expect(newer.locator(".panel .set-aside")).to_contain_text("3 answers")
    press(newer, "Restore")
    expect(older.get_by_text("Question 4")).to_be_visible()

    press(older, "Add the answers to the model")
    for tab in (older, newer):
        expect(tab.locator(".problems")).to_contain_text("3 comparisons")
        expect(tab.get_by_text("Question 1")).to_be_visible()

    older.locator(".givens input").fill("grey")
    older.get_by_role("option", name="colour = grey").click()
    newer.locator(".givens .q-chip__icon--remove").click()
    expect(older.locator(".givens .q-chip")).to_have_count(0)


@pytest.mark.long
def test_typing_in_two_tabs_at_once_is_merged(visit, write):
    file = write("a.cpn", TEXT)
    first = visit("a.cpn")
    second = another_tab(first)
    for tab in (first, second):
        expect(tab.locator(".word-keyword")).to_have_text("var")

    # The second tab's messages are held back, so its typing is based on an old revision.
    second.evaluate("""() => {
        const held = [];
        socket.emit = (...message) => held.push(message);
        window.release = () => (delete socket.emit, held.forEach((each) => socket.emit(...each)));
    }""")
    type_at_end(second, "# second")
    second.keyboard.press("Control+s")
    first.locator(".cm-content").press("Control+Home")
    first.keyboard.type("# \U0001f377 first\n")
    expect(second.locator(".cm-line").nth(1)).to_have_text("var a: x, y")
    second.evaluate("release()")
    expect(second.get_by_text("Saved a.cpn.")).to_be_visible()
    assert file.read_text("utf-8") == f"# \U0001f377 first\n{TEXT}# second"
    expect(last_line(first)).to_have_text("# second")
    expect(first.locator(".file.unsaved")).to_have_count(0)
    expect(first.locator(".conflict")).to_be_hidden()


@pytest.mark.long
def test_typing_that_is_lost_with_the_connection_is_sent_again(visit, write):
    file = write("a.cpn", TEXT)
    page = visit("a.cpn")
    expect(page.locator(".word-keyword")).to_have_text("var")
    page.evaluate("() => { socket.emit = () => {}; }")
    paste_at_end(page, "# half of \ud83c")
    page.evaluate("() => { delete socket.emit; socket.disconnect(); }")
    expect(page.locator(".offline")).to_contain_text("Your last change may not have reached it")
    page.evaluate("() => { socket.connect(); }")
    expect(last_line(page)).to_have_text("# half of \ufffd")
    save(page)
    assert file.read_text("utf-8") == TEXT + "# half of \ufffd"


@pytest.mark.long
def test_neither_undo_nor_restore_bypasses_the_conflict_warning(visit, write):
    file = write("a.cpn", TEXT)
    page = visit("a.cpn")
    type_at_end(page, "# mine")
    expect(page.locator(".word-comment")).to_have_text("# mine")
    press(page, "Revert")
    expect(last_line(page)).to_have_text("")
    page.reload()
    press(page, "Restore")
    expect(last_line(page)).to_have_text("# mine")

    type_at_end(page, "")
    page.keyboard.press("Backspace")
    expect(page.locator(".word-comment")).to_have_text("# min")
    file.write_text("# theirs")
    press(page, "Load it instead")
    expect(page.locator(".cm-line")).to_have_text(["# theirs"])
    page.locator(".cm-content").press("Control+z")
    save(page)
    assert file.read_text() == "# theirs"

    press(page, "Restore")
    expect(last_line(page)).to_have_text("# min")
    press(page, "Save")
    expect(page.get_by_text("Not saved: a.cpn has changed on disk.")).to_be_visible()
    assert file.read_text() == "# theirs"
