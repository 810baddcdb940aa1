"""What is written as CSV opens in a spreadsheet, and reads back equal."""

from decimal import Decimal

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import logicpref as lp
from logicpref.model.domain.numbers import plain
from logicpref.tables.cells import normalized_id
from logicpref.tables.reader import read_table
from logicpref.tables.writer import write_table

TEXT = st.text("'+-=@\",;|\t\n .019aé", min_size=1, max_size=6).filter(lambda t: t == t.strip())
NUMBER = st.builds(
    lambda n, e: plain(Decimal(n).scaleb(e)), st.integers(-2000, 2000), st.integers(-4, 1)
)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(TEXT, TEXT, NUMBER),
        min_size=1,
        max_size=4,
        unique_by=lambda r: normalized_id(r[0]),
    ),
    st.sampled_from(["csv", "tsv"]),
)
@example([("+1", "-x", 1.299), ("'+1", "'-x", 999), ("-3", "=1", -3)], "tsv")
def test_a_ranking_reads_back_equal(tmp_path, rows, extension):
    model = lp.build({"kind": sorted({kind for _, kind, _ in rows}), "price": float}, [])
    items = {name: {"kind": kind, "price": price} for name, kind, price in rows}
    write_table(path := tmp_path / f"out.{extension}", lp.rank(model, items))
    assert path.read_bytes().startswith(b"\xef\xbb\xbfname")
    assert lp.load_items(path, model) == items


@pytest.mark.parametrize("name", ["name", "layer", "-x"])
def test_a_variable_may_be_named_like_a_column_of_the_ranking(name, tmp_path):
    model, items = lp.build({name: float}, []), {"a": {name: 7}, "b": {name: 8}}
    write_table(tmp_path / "out.csv", lp.rank(model, items))
    assert lp.load_items(tmp_path / "out.csv", model) == items


def test_a_quote_that_guards_a_number_is_no_part_of_it(write):
    path = write("a.csv", "id,stock,grade\n'+1,'-3,'+\n'tis,'+2,'-")
    model = lp.loads('numbers stock\nvar grade: +, "\'-"')
    expected = {"+1": {"stock": -3, "grade": "+"}, "'tis": {"stock": 2, "grade": "'-"}}
    assert lp.load_items(path, model) == expected


def test_personal_worths_read_back_as_peoples_features(cli, write, tmp_path):
    people = ["+49 1", "=x", "Zoë"]
    rows = [
        f"{who},{'ab'[n % k == 0]},{'ba'[n % k == 0]}"
        for k, who in enumerate(people, 2)
        for n in range(9)
    ]
    data = write("a.csv", "\n".join(["person,better_x,worse_x", *rows]))
    out = tmp_path / "people.tsv"
    cli("learn", data, "--person", "person", "--personal", out, "-o", tmp_path / "a.cpn")
    assert out.read_bytes().startswith(b"\xef\xbb\xbfperson")
    worths = lp.learn(lp.load_choices(data, lp.Layout(person="person")), personal=True).personal
    again = lp.load_choices(data, lp.Layout(person="person", people=out))
    assert (again.cases.names, again.notes) == (tuple(people), ())
    assert again.cases.values == pytest.approx(worths.worths, rel=1e-3)


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_a_ranking_keeps_its_units_beside_bare_numbers(cli, write, tmp_path, extension):
    model = lp.loads("numbers price, weight\nprefer price: lower\nrequire weight < 1.5kg")
    source = write("a.csv", "id,price,weight\nA,$10,900 g\nB,$20,800 g\nC,$5,1.6 kg")
    ranking = lp.rank(model, lp.load_items(source, model))
    ranking.save(path := tmp_path / f"out.{extension}")
    table = read_table(path)
    assert (table.column("price")[0], table.column("price unit")[0]) == ("10", "$")
    assert lp.load_items(path, model) == lp.load_items(source, model)
    assert [each.layer for each in lp.rank(model, ranking.to_frame())] == [1, 1, None]
    starter = lp.loads(cli("init", "--items", path).out)
    assert list(starter.variables) == list(starter.units) == ["price", "weight"]


def test_a_column_of_units_may_have_several(write):
    path = write("a.csv", "id,weight,Weight unit\nA,900,g\nB,1.6,kg\nC,,")
    items = lp.load_items(path, lp.loads("numbers weight\nunit weight: g"))
    assert [each["weight"] for each in items.values()] == [900, 1600, None]
