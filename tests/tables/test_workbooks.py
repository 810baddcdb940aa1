"""A workbook gives what the same table gives as a CSV file, or a clear error."""

import csv
import datetime
import zipfile

import pytest
import xlsxwriter

import logicpref as lp
from logicpref.tables.reader import read_table

MODEL = lp.loads("numbers price, weight")
ROWS = [["id", "price", "weight"], ["00007", 100, 2.5], ["b", 120, 1.299]]
ITEMS = {"00007": {"price": 100, "weight": 2.5}, "b": {"price": 120, "weight": 1.299}}


@pytest.fixture
def book(tmp_path):
    def book(rows=None, name="a.xlsx", hidden=(), **sheets):
        with xlsxwriter.Workbook(tmp_path / name, {"default_date_format": "d.m.yy h:mm"}) as made:
            for title, own in (sheets or {"Only": rows}).items():
                sheet = made.add_worksheet(title)
                sheet.hide() if title in hidden else sheet.activate()
                for at, row in enumerate(own):
                    for place, cell in enumerate(row):
                        if cell == "#N/A":
                            sheet.write_formula(at, place, "=NA()", None, cell)
                        else:
                            sheet.write(at, place, cell)
        return str(tmp_path / name)

    return book


def cells_of(table):
    return {column.name: [column[row] for row in range(len(table))] for column in table.columns}


@pytest.mark.parametrize("name", ["a.xlsx", "a.xlsm", "A.XLSX"])
def test_a_sheet_is_a_catalogue(book, name):
    items = lp.load_items(book(ROWS, name), MODEL)
    assert (dict(items), list(items.notes)) == (ITEMS, [])


def test_titles_and_empty_rows_and_columns_are_skipped_and_rows_keep_their_numbers(book):
    spaced = [[None, first, None, *rest] for first, *rest in ROWS]
    table = read_table(book([[], ["Spring list"], [], *spaced[:2], [" "], spaced[2]]))
    assert cells_of(table) == cells_of(read_table(book(ROWS)))
    assert table.lines.tolist() == [5, 7]


def test_each_kind_of_cell_is_read_as_a_spreadsheet_shows_it(book):
    shown = [
        (0.1 + 0.7, "0.8"),
        (1e-7, "0.0000001"),
        (4006381333931123, "4006381333931123"),
        (1, "1"),
        (True, "TRUE"),
        (datetime.date(2024, 3, 1), "2024-03-01"),
        (datetime.datetime(2024, 3, 1, 14, 30), "2024-03-01 14:30:00"),
        ("#N/A", ""),
        (' 27", wide\nand thin ', '27", wide\nand thin'),
    ]
    table = read_table(book([["id", "cell"], *(["x", cell] for cell, _ in shown)]))
    assert cells_of(table)["cell"] == [text for _, text in shown]


def test_a_numeric_cell_is_never_ambiguous(book):
    path = book([ROWS[0], ["a", 1.299, "0,5"], ["b", 999, "1,5"]])
    assert lp.load_items(path, MODEL, decimal="comma")["a"] == {"price": 1.299, "weight": 0.5}


def test_a_numeric_cell_does_not_settle_a_text_cell(book):
    path = book([ROWS[0], ["a", 999.5, 2.5], ["b", "1.299", 1.5], ["c", -0.125, 1]])
    with pytest.raises(lp.InputError, match=r"a\.xlsx:3: .*may be 1299 or 1\.299"):
        lp.load_items(path, MODEL)
    items = lp.load_items(path, MODEL, decimal="comma")
    assert [item["price"] for item in items.values()] == [999.5, 1299, -0.125]


def test_the_sheet_is_the_first_visible_one_or_the_one_that_is_named(book):
    other = [ROWS[0], ["z", 1, 2]]
    path = book(hidden=["Old"], Old=other, Tents=ROWS, Sale=other)
    assert dict(lp.load_items(path, MODEL)) == ITEMS
    assert list(lp.load_items(path, MODEL, sheet="sale")) == ["z"]
    with pytest.raises(lp.InputError, match=r"no sheet 'Tent'. It has 'Old', 'Tents'.* 'Sale'"):
        lp.load_items(path, MODEL, sheet="Tent")


@pytest.mark.parametrize("cover", [[], [["Our tents"]], ROWS[:1]])
def test_a_sheet_without_a_table_points_to_the_others(book, cover):
    with pytest.raises(lp.InputError, match=r"'Cover' has no header .*sheet.*'Tents'"):
        read_table(book(Cover=cover, Tents=ROWS))


def test_a_sheet_without_a_header_is_refused_at_its_row(book):
    with pytest.raises(lp.InputError, match=r"a\.xlsx:2: this row looks like data"):
        read_table(book([[], ["a", 1, 2], ["b", 3, 4], ["c", 5, 6]]))


def test_a_csv_file_has_no_sheets(write):
    with pytest.raises(lp.InputError, match="no workbook"):
        read_table(write("a.csv", "id,price\na,1"), sheet="Tents")


@pytest.mark.parametrize("name", ["b.xlsx", "b.xls", "b.ods"])
def test_a_file_that_is_no_workbook_is_refused(book, tmp_path, name):
    book(ROWS)
    whole = (tmp_path / "a.xlsx").read_bytes()
    for data in (b"", b"id,price\na,1\n", whole[: len(whole) // 2], bytes.fromhex("d0cf11e0") * 99):
        (tmp_path / name).write_bytes(data)
        with pytest.raises(lp.InputError, match="cannot be opened as a workbook"):
            read_table(tmp_path / name)


def test_an_opendocument_sheet_is_read(tmp_path):
    def cell(value):
        kind = "string" if isinstance(value, str) else f'float" office:value="{value}'
        inner = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="{kind}">{inner}</table:table-cell>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as made:
        made.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        made.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        made.writestr("content.xml", f'<table:table table:name="Tents">{rows}</table:table>')
    assert dict(lp.load_items(tmp_path / "a.ods", MODEL)) == ITEMS


def typed(path):
    def value(cell):
        return float(cell) if cell.replace(".", "", 1).isdigit() else cell

    with path.open(encoding="utf-8") as stream:
        return [list(map(value, row)) for row in csv.reader(stream)]


def test_rank_takes_a_sheet(book, cli, examples):
    path = book(Notes=[["Prices in dollars"]], Laptops=typed(examples / "laptops.csv"))
    command = "rank", examples / "laptops.cpn", "--json", "--items"
    from_sheet = cli(*command, path, "--sheet", "Laptops")
    assert from_sheet.status == 0
    assert from_sheet.out == cli(*command, examples / "laptops.csv").out


def test_a_survey_and_its_people_may_be_sheets_of_one_workbook(book, write):
    choices = "who,task,size,chosen\nann,1,s,1\nann,1,l,0\nbo,1,s,0\nbo,1,l,1"
    tables = write("c.csv", choices), write("p.csv", "who,age\nann,30.5\nbo,41")
    path = book(Choices=typed(tables[0]), People=typed(tables[1]))
    columns = {"choice": "chosen", "task": "task", "person": "who"}
    from_sheets = lp.load_choices(path, lp.Layout(**columns, people=path, people_sheet="People"))
    from_files = lp.load_choices(tables[0], lp.Layout(**columns, people=tables[1]))
    assert lp.dumps(from_sheets) == lp.dumps(from_files)


def test_a_stray_cell_far_from_the_table_is_refused_as_past_a_limit(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as made:
        sheet = made.add_worksheet()
        sheet.write_row("A1", ROWS[0])
        sheet.write("XFD1048576", "stray")
    with pytest.raises(lp.LimitError, match="spans too many cells"):
        read_table(tmp_path / "a.xlsx")


def test_a_row_of_totals_is_no_item(book):
    items = lp.load_items(book([*ROWS, [], ["Total", 220, 3.799]]), MODEL)
    assert dict(items) == ITEMS
    assert "1 row from line 5" in items.notes[0]


def test_a_cell_that_shows_a_percentage_is_read_as_one(tmp_path):
    formats = [(9, 0.07), ("0.0%", 0.01299), ("0%", 1), ('0" %"', 25), ("0\\%", 25), ("0%", None)]
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as made:
        made.add_worksheet("Cover")
        sheet = made.add_worksheet("Tents & tarps")
        sheet.write_row("AA3", ["id", "discount"])
        sheet.write_blank("A1", None, made.add_format({"num_format": "0%"}))
        for row, (code, number) in enumerate(formats, 3):
            sheet.write(row, 26, f"t{row}")
            sheet.write(row, 27, number, made.add_format({"num_format": code}))
    table = read_table(tmp_path / "a.xlsx", sheet="Tents & tarps")
    assert cells_of(table)["discount"] == ["7%", "1.299%", "100%", "25%", "25%", ""]


def sheet_of_formats(path, cells):
    with xlsxwriter.Workbook(path) as made:
        sheet = made.add_worksheet()
        sheet.write_row(0, 0, ["id", "x"])
        for row, (code, number) in enumerate(cells, 1):
            sheet.write(row, 0, f"t{row}")
            sheet.write(row, 1, number, made.add_format({"num_format": code}))
    return path


def test_a_cell_is_read_with_the_unit_that_its_format_shows(tmp_path):
    shown = {
        "$#,##0.00": "$5",
        "#,##0.00\\ [$€-407];[Red]-0": "€5",
        '_-"£"* #,##0_-': "£5",
        "[$CHF]0": "5 CHF",
        'General" kg"': "5 kg",
        '0.0,"kg"': "5",
        '0 "pcs"': "5",
        "0.00E+00": "5",
    }
    path = sheet_of_formats(tmp_path / "a.xlsx", [(code, 5) for code in shown])
    assert cells_of(read_table(path))["x"] == list(shown.values())


def test_formats_in_several_units_are_converted_or_refused(tmp_path):
    model = lp.loads("numbers x\nunit x: g")
    path = sheet_of_formats(tmp_path / "a.xlsx", [('0 "g"', 900), ('0.0 "kg"', 1.299)])
    assert lp.load_items(path, model) == {"t1": {"x": 900}, "t2": {"x": 1299}}
    path = sheet_of_formats(tmp_path / "b.xlsx", [("$0", 9), ("[$¥-411]0", 900)])
    with pytest.raises(lp.InputError, match="Convert them all to one"):
        lp.load_items(path, lp.loads("numbers x"))
