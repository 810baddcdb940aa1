"""A catalogue without a column of ids keeps all its variables, and its rows are numbered."""

import html

import pytest

import logicpref as lp
from logicpref.catalogue.without_model import catalogue_alone
from logicpref.tables.reader import read_table

NO_IDS = "price,weight\n999,1.2\n1299,1.1\n799,2\n650,2.2"
RELEASED_ANSWERS = """\
# An interview. Down to the line of dashes, 'logicpref ask' rewrites this file.
numbers weight

# ----------
compare (weight = 1.2) > (weight = 2)  # question 1: 999 over 799
"""


@pytest.mark.parametrize("text", [NO_IDS, NO_IDS.replace("799", "999")])
def test_a_first_column_of_numbers_stays_a_variable(text, write):
    path = write("a.csv", text)
    model, items = catalogue_alone(read_table(path), {})
    assert (list(items), items["2"]) == (list("1234"), {"price": 1299, "weight": 1.1})
    assert lp.load_items(path, model) == items


def test_numbers_that_are_named_like_ids_are_ids(write):
    items = catalogue_alone(read_table(write("a.csv", NO_IDS.replace("price", "sku"))), {})[1]
    assert items["999"] == {"weight": 1.2}


def test_an_interview_about_numbered_rows_goes_on(cli, write, tmp_path):
    command = "ask", "--items", write("a.csv", NO_IDS), "-o", tmp_path / "a.cpn"
    assert [cli(*command, typed="a\n").status for _ in range(2)] == [0, 0]
    assert set(lp.load(tmp_path / "a.cpn").variables) == {"price", "weight"}


def test_answers_that_took_the_first_column_for_ids_go_on(cli, write):
    answers = write("a.cpn", RELEASED_ANSWERS)
    run = cli("ask", "--items", write("a.csv", NO_IDS), "-o", answers)
    assert (run.status, "price, is taken for the ids" in run.err) == (0, True)
    assert "compare (weight = 1.2) > (weight = 2)" in answers.read_text()


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("price,currency,weight,name\n10,EUR,2,A\n20,EUR,1,B\n30,EUR,5,C", ["A", "B", "C"]),
        ("price,weight,rating\n10,2,4.5\n20,1,4.5\n30,5,3", ["1", "2", "3"]),
        ("Artikelnr.,price,weight\n0010,10,2\n0011,20,1", ["0010", "0011"]),
        ("model,price,weight\nA,10,2\nA,20,1\nB,30,5", ["A (row 1)", "A (row 2)", "B"]),
        ("day,name,price,weight\n2024-01-01,A,1,2\n2024-01-01,B,2,1", ["A", "B"]),
    ],
)
def test_init_rank_and_ask_call_the_items_alike(cli, write, text, ids):
    path = write("a.csv", text)
    starter = lp.loads(cli("init", "--items", path).out)
    assert list(lp.load_items(path, starter)) == ids
    assert list(lp.load_items(path, lp.loads("numbers price, weight"))) == ids
    assert list(catalogue_alone(read_table(path), {})[1]) == ids


def test_the_first_free_column_is_the_ids_if_it_has_no_repeats(write):
    path = write("a.csv", "price,rating,name\n10,4.5,A\n20,3,B")
    assert list(lp.load_items(path, lp.loads("numbers price"))) == ["4.5", "3"]


@pytest.mark.parametrize(("a", "b"), [(0, 1), (("x", 1), ("y", 1))])
def test_keys_that_are_not_text_come_back_as_they_are(a, b, tmp_path):
    model = lp.loads("numbers price\nprefer price: lower\nutility price: -1 per unit")
    items = {a: [1], b: [2]}
    ranking = lp.rank(model, items)
    assert [(each.name, each.beaten_by) for each in ranking] == [(a, None), (b, a)]
    assert ranking.to_frame()["name"].tolist() == [a, b]
    assert [each.name for each in lp.shares(model, items)] == [a, b]
    assert lp.why(model, a, b, items=items).relation == "better"
    assert lp.Interview(model, items).pick == str(a)
    assert html.escape(str(b)) in lp.draw_order(model, items).dot()
    ranking.save(tmp_path / "a.csv")
    assert list(lp.load_items(tmp_path / "a.csv", model)) == [str(a), str(b)]


@pytest.mark.parametrize("twin", ["ITEM  17", " item 17", '"item 17"', "\uff49tem 17"])
def test_an_id_that_is_spelled_twice_is_found_among_very_many(twin, write):
    rows = "".join(f"item {at},{at}\n" for at in range(6_000))
    items = lp.load_items(write("a.csv", f"id,price\n{rows}{twin},1\n"), lp.loads("numbers price"))
    assert [name[-10:] for name in items if "row" in name] == ["7 (row 18)", "(row 6001)"]
