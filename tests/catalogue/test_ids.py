"""A catalogue without a column of ids keeps all its variables, and its rows are numbered."""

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
