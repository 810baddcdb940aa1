"""Blanks in all their forms, in variables and in the columns that only filter."""

import pandas
import pytest

import logicpref as lp
from logicpref.catalogue.without_model import catalogue_alone
from logicpref.tables.reader import read_table

MODEL = lp.loads("numbers price, weight\nprefer price: lower\nprefer weight: lower")


@pytest.mark.parametrize(
    ("cells", "test", "kept", "set_aside"),
    [
        ("yes,,", "yes", "A", "BC"),
        ("used,,", "!= used", "", "BC"),
        ("Acme,Zed,N/A", "!= Zed", "A", "C"),
        ("EU,NA,", "NA", "B", "C"),
        ("yes,no,", ["yes", "no"], "ABC", ""),
        ("4,,-", ">= 4", "A", "BC"),
        ("2022-01-01 09:00:00,2022-01-02,", "> 2022-01-01", "B", "C"),
    ],
)
def test_a_filter_sets_aside_what_turns_on_a_blank(write, cells, test, kept, set_aside):
    rows = (f"{name},1,1,{cell}" for name, cell in zip("ABC", cells.split(",")))
    items = lp.load_items(write("a.csv", "\n".join(["id,price,weight,x", *rows])), MODEL)
    ranking = lp.rank(MODEL, items, given={"x": test})
    assert "".join(each.name for each in ranking if each.layer) == kept
    assert "".join(ranking.set_aside) == set_aside


def test_one_value_among_blanks_only_filters_in_an_interview(cli, write, tmp_path):
    path = write("a.csv", "name,price,wifi\nA,10,yes\nB,20,\nC,3,")
    assert list(catalogue_alone(read_table(path), {})[0].variables) == ["price"]
    run = cli("ask", "--items", path, "--given", "wifi=yes", "-o", tmp_path / "a.cpn")
    assert (run.status, run.err.count("a constraint turns on it")) == (0, 2)


def test_a_column_of_repeated_ids_filters_by_its_own_cells(write):
    items = lp.load_items(write("a.csv", "brand,price,weight\nAcme,1,2\nAcme,2,1\nZed,1,1"), MODEL)
    for _ in range(2):
        ranking = lp.rank(MODEL, items, given={"brand": "Acme"})
        assert [each.name for each in ranking if not each.layer] == ["Zed"]
        items["Zed"]["price"] = pandas.NA


def test_a_name_that_needs_quotes_gets_a_hint(cli, write):
    run = cli("rank", write("a.cpn", "numbers a"), "--given", "a>1, Weight (g)<160")
    assert 'a>1, "Weight (g)"<160' in run.err


def test_dashes_are_blanks_among_numbers_and_stand_for_no_cents(cli, write):
    path = write("a.csv", "name;price;weight\nA;1.299,- €;-\nB;999,- €;?\nC;5 €;3,5\nD;6 €;4")
    items = lp.load_items(path, lp.loads(cli("init", "--items", path).out))
    assert (items["A"], items["B"]["weight"]) == ({"price": 1299, "weight": None}, None)


def test_dicts_have_units_and_blanks_as_tables_do():
    items = {"a": ["$5", "1 kg"], "b": ["$5", "900 g"], "c": ["$4", pandas.NA]}
    weights = {each.name: each.outcome["weight"] for each in lp.rank(MODEL, items)}
    assert weights == {"a": 1000, "b": 900, "c": None}
    with pytest.raises(lp.InputError, match="Convert them all to one"):
        lp.rank(MODEL, {"a": ["$5", 1], "b": ["€6", 1]})


def test_a_row_without_values_is_ranked_but_is_on_no_short_list(write, tmp_path):
    items = lp.load_items(write("a.csv", "id,price,weight\nTents,,\nA,1,2\nB,2,1\nC,3,3"), MODEL)
    assert "'Tents'" in items.notes[0]
    ranking = lp.rank(MODEL, items)
    assert [(each.name, each.layer) for each in ranking[2:]] == [("Tents", 1), ("C", 2)]
    assert lp.rank(MODEL, items, top=3)[2].name == "C"
    ranking.save(tmp_path / "a.md")
    (line,) = (line for line in (tmp_path / "a.md").read_text().splitlines() if "Tents" in line)
    assert "has no value to go by" in line
