"""A written table keeps text as text and numbers as numbers, and reads back equal."""

import zipfile

import pytest
from python_calamine import CalamineWorkbook

import logicpref as lp
from logicpref.base import limits
from logicpref.tables.reader import read_table
from logicpref.tables.results import Tabular
from logicpref.tables.writer import write_table

TEXTS = ["=1+1", "{=A1}", "@x", "-3", "+ 4", "'=a", "'tis", "00007", "1e5", "TRUE", "a@b.example"]
TEXTS += ["https://shop.example/a", "<r><t>x</t></r>", "<r>&</r>", "a_x000D_b", 'a,"b"\nc', "é😀"]


class Columns(Tabular):
    def __init__(self, **columns):
        self.columns = columns

    def _columns(self):
        return list(self.columns.items())


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx"])
def test_text_reads_back_equal(tmp_path, name):
    write_table(tmp_path / name, Columns(**{"id": range(len(TEXTS)), "=text": TEXTS}))
    column = read_table(tmp_path / name).column("=text")
    assert [column[row] for row in range(len(TEXTS))] == TEXTS


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx"])
@pytest.mark.parametrize(
    "prices", [[1.299, 999, None], [-1.299, 2.5, 1e-7], [10**17 + 1, "0.10000000000000001", 1.299]]
)
def test_numbers_read_back_equal(tmp_path, name, prices):
    write_table(tmp_path / name, Columns(id=["a", "b", "c"], price=prices))
    items = lp.load_items(tmp_path / name, lp.loads("numbers price"))
    assert [item["price"] for item in items.values()] == prices


def test_a_workbook_has_typed_cells_no_formulas_and_a_header_that_filters(tmp_path):
    path = tmp_path / "a.xlsx"
    write_table(path, Columns(id=["=1+1", "7", "https://a.example"], n=[2.5, None, True]))
    rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    assert rows == [["id", "n"], ["=1+1", 2.5], ["7", ""], ["https://a.example", True]]
    with zipfile.ZipFile(path) as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert "<f>" not in sheet and "hyperlink" not in sheet
    assert '<autoFilter ref="A1:B4"' in sheet and 'state="frozen"' in sheet
    assert '<c r="A1" s="1"' in sheet


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (range(limits.SHEET_ROWS.most + 1), "has 1,048,576 rows"),
        (["a", "x" * 2**15], r"a\.xlsx:3: the cell in column id has 32,768 characters"),
    ],
)
def test_what_a_sheet_cannot_hold_is_refused_and_the_old_file_stays(write, cells, message):
    path = write("a.xlsx", "old")
    with pytest.raises(lp.LimitError, match=message + r".*Write a \.csv file"):
        write_table(path, Columns(id=cells))
    assert path.read_text() == "old"


def test_a_ranking_in_a_workbook_is_a_catalogue_again(cli, examples, tmp_path):
    command = "rank", examples / "laptops.cpn", "--json", "--items"
    first = cli(*command, examples / "laptops.csv")
    assert cli(*command, examples / "laptops.csv", "-o", tmp_path / "a.xlsx").status == 0
    again = cli(*command, tmp_path / "a.xlsx")
    layers = [
        {r["name"]: (r["layer"], r["outcome"]) for r in run.records} for run in (first, again)
    ]
    assert layers[0] == layers[1] != {}


@pytest.mark.parametrize("name", ["a.xls", "a.ods", "a.PDF", "a.json"])
def test_a_format_that_cannot_be_written_is_refused_before_any_work(cli, tmp_path, name):
    run = cli("rank", tmp_path / "missing.cpn", "-o", tmp_path / name)
    assert (run.status, list(tmp_path.iterdir())) == (2, [])
    assert ".xlsx" in run.err
