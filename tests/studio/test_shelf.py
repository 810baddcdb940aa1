"""Models that are started by name, or from an uploaded file."""

import pytest

import logicpref as lp
from logicpref.base import limits
from logicpref.studio.shelf import Shelf
from logicpref.studio.wording import options_in

CSV = b"name,price\nDome,120\nRidge,90\n"


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path / "models")


def test_any_name_stays_on_the_shelf_and_nothing_is_overwritten(shelf, tmp_path):
    wanted = ["../up", "a/b\\c:d", "..", "", "con", "\U0001f377" * 300, "a\x00\ud800b", "up.cpn"]
    names = [shelf.add_empty(each) for each in wanted]
    assert names == ["up", "a b c d", "model", "model 2", "_con", "\U0001f377" * 50, "a b", "up 2"]
    assert shelf.add_upload("../../up.CSV", CSV) == "up 3"
    assert sorted(shelf.names()) == sorted([*names, "up 3"])
    assert [each.name for each in tmp_path.iterdir()] == ["models"]
    assert (shelf.folder / "up" / "up.cpn").read_text() == ""


@pytest.mark.parametrize(
    ("file", "data", "text"),
    [
        ("tents.csv", CSV, "# prefer price: lower"),
        ("a.cpn", b"var a: x, y  # kept\nprefer a: oops", "# kept\nprefer a: oops"),
        ("a.uvl", b"features\n\tCar\n\t\toptional\n\t\t\tRadio\n", "Radio"),
        ("a.dimacs", b"c 1 radio\np cnf 2 1\n1 2 0\n", "radio"),
    ],
)
def test_an_upload_opens_as_a_file_that_can_be_saved(shelf, tmp_path, file, data, text):
    project = shelf.open(shelf.add_upload(file, data), tmp_path / "recovery")
    (opened,) = project.files
    assert text in opened.text and opened.path.read_text() == opened.text
    assert (project.items is not None) == file.endswith(".csv")


@pytest.mark.parametrize(
    ("file", "data", "message"),
    [
        ("a.pdf", b"%PDF", "a.pdf: the studio reads only"),
        ("a<b>.cpn", b"\n\xff", "a<b>.cpn:2: this is not UTF-8"),
        ("a.xlsx", b"no workbook", "a.xlsx: "),
        ("a.xml", b"<a>", "a.xml:1"),
        ("a.csv", b"", "a.csv"),
        ("a.csv", b"x" * 101, "a.csv: this file has 101 bytes; the limit is 100."),
    ],
)
def test_a_refused_upload_leaves_nothing(shelf, monkeypatch, file, data, message):
    monkeypatch.setattr(limits, "UPLOAD", limits.UPLOAD._replace(most=100))
    with pytest.raises(lp.InputError) as caught:
        shelf.add_upload(file, data)
    assert str(caught.value).startswith(message)
    assert list(shelf.folder.glob("*")) == []


def test_a_decimal_mark_is_asked_for_and_kept(shelf, tmp_path):
    data = b"name;price\nDome;1,299\nRidge;1,499\n"
    with pytest.raises(lp.InputError) as caught:
        shelf.add_upload("a.csv", data)
    assert {each.value for each in options_in(caught.value)} == {"point", "comma"}
    project = shelf.open(shelf.add_upload("a.csv", data, "point"), tmp_path / "recovery")
    assert project.items.load(lp.loads("numbers price"))["Dome"] == {"price": 1299}
