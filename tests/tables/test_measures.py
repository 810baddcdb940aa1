"""Columns of numbers with units, in catalogues, surveys and tables of people."""

from itertools import permutations

import pytest

import logicpref as lp
from logicpref.tables.cells import match_levels
from logicpref.tables.column_types import column_type
from logicpref.tables.reader import read_table

LAYOUT = lp.Layout(choice="c", task="t")


@pytest.fixture
def column(write):
    def column(cells, name="x"):
        rows = (f"i{at};{cell}" for at, cell in enumerate(cells.split("|")))
        return read_table(write("a.csv", "\n".join([f"id;{name}", *rows]))).columns[1]

    return column


def read(column, model="numbers x"):
    matches = match_levels(column, lp.loads(model).space[0])
    return [float(matches.numbers[code]) for code in column.codes], matches.read_in.unit


@pytest.mark.parametrize(
    ("cells", "stated", "numbers", "unit"),
    [
        ("1 TB|512 GB|256GB", None, [1000, 512, 256], "GB"),
        ("1 TB|2 TB|500 GB", None, [1, 2, 0.5], "TB"),
        ("1 TB|2 TB", "GB", [1000, 2000], "GB"),
        ("128|256|1 TB", "GB", [128, 256, 1000], "GB"),
        ("1.2 kg|1.5 kg|1.3", None, [1.2, 1.5, 1.3], "kg"),
        ("0|1 kg|900 g", None, [0, 1000, 900], "g"),
        ("$5|7 USD|900", None, [5, 7, 900], "$"),
        ("1.250 kg|1.5 kg|900 g", None, [1.25, 1.5, 0.9], "kg"),
        ("5|7", "kg", [5, 7], "kg"),
    ],
)
def test_a_column_is_read_in_one_unit(cells, stated, numbers, unit, column):
    model = f"numbers x\nunit x: {stated}" if stated else "numbers x"
    assert read(column(cells), model) == (numbers, unit)


def test_a_tie_does_not_depend_on_the_order_of_the_rows(column):
    orders = permutations(["1 TB", "512 GB", "900 MB"])
    assert {read(column("|".join(cells)))[1] for cells in orders} == {"MB"}


def test_the_name_of_a_column_may_give_its_unit(column):
    assert read(column("158|1.2 kg", "x (g)"), 'numbers "x (g)"') == ([158, 1200], "g")


@pytest.mark.parametrize(
    ("cells", "stated", "message"),
    [
        ("5 USD|6 USD|7 EUR", None, "is in EUR, but other cells are in USD"),
        ("5 EUR|6 EUR", "USD", "is in EUR, but the model has it in USD"),
        ("128|256|1 TB", None, "'128' has no unit.*'unit x: GB'"),
        ("1.2 kg|1.5 kg|1.3", "g", "may be in kg like other cells, or in g"),
        ("1.299 EUR|2 EUR", None, "may be 1299 or 1.299"),
    ],
)
def test_a_column_that_could_be_misread_is_refused(cells, stated, message, column):
    with pytest.raises(lp.InputError, match=message) as caught:
        read(column(cells), f"numbers x\nunit x: {stated}" if stated else "numbers x")
    assert caught.value.problems[0].place.line > 1


@pytest.mark.parametrize(
    ("model", "cells"),
    [
        ("var x: 512GB, 1TB", "512 gb|1000 GB"),
        ("var x: 512, 1000\nunit x: GB", "512 GB|1 TB"),
        ("var x: 8, 16", "8GB|16 GB"),
        ("var x: $5, 10%", "$5.00|10 %"),
        ("var x: small, big\nbins x: 600\nunit x: GB", "512 GB|1 TB"),
    ],
)
def test_listed_values_match_by_amount(model, cells, column):
    assert match_levels(column(cells), lp.loads(model).space[0]).codes[:2] == [0, 1]


def test_listed_bare_numbers_need_a_unit_against_a_column_of_several(column):
    with pytest.raises(lp.InputError, match="'unit x: GB'"):
        match_levels(column("512 GB|1 TB"), lp.loads("var x: 1, 512").space[0])


@pytest.mark.parametrize(
    ("cells", "kind"),
    [("1 TB|2 TB", "numbers"), ("4K|1080p|8K", "names"), ("5 kg|2 L|3 m", "names")],
)
def test_the_type_of_a_column(cells, kind, column):
    assert column_type(column(cells)).kind == kind


def test_a_header_may_name_amounts(write):
    table = read_table(write("a.csv", "bank,1 year,5 years\nacme,2.5,3\napex,2,4"))
    assert table.names == ["bank", "1 year", "5 years"]


def survey(write, name, text_of):
    """Someone who always takes the lighter of two."""
    rows = (
        f"{t},{c},{text_of(t % 7 + 1 + (1 - c) * (t % 3 + 1))}" for t in range(40) for c in (0, 1)
    )
    return write(name, "\n".join(["t,c,w", *rows]))


@pytest.mark.parametrize("method", ["tradeoff", "noisy"])
def test_a_learned_model_keeps_its_unit_for_data_in_another(method, write, cli, tmp_path):
    in_kg, in_g = survey(write, "a.csv", "{} kg".format), survey(write, "b.csv", "{}000 g".format)
    path = tmp_path / "m.cpn"
    cli("learn", in_kg, "--choice", "c", "--task", "t", "--method", method, "-o", path)
    assert "unit w: kg" in path.read_text("utf-8").splitlines()
    model = lp.load(path)
    fits = [
        lp.evaluate(model, lp.load_choices(data, LAYOUT, like=like)).to_json() | {"notes": []}
        for data in (in_kg, in_g)
        for like in (None, model)
    ]
    assert fits[0]["entailed"] > 0
    assert fits[1:] == fits[:-1]


def test_a_feature_keeps_its_unit(write):
    people = write("p.csv", "id,way\na,3 km\nb,500 m\nc,4 km")
    pairs = write("c.csv", "id,better_y,worse_y\nb,u,v")
    model = lp.load_choices(pairs, lp.Layout(person="id", people=people))
    assert {"unit way: km", "case b (way = 0.5)"} <= set(lp.dumps(model).splitlines())
    assert model.cases.problem({"way": "250 m"}).tolist() == [0.25]
