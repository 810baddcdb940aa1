"""One rule gives a column its type in a catalogue, in a survey and in a table of people."""

import pytest

import logicpref as lp
from logicpref.catalogue.without_model import catalogue_alone
from logicpref.tables.reader import read_table

LAYOUT = lp.Layout(choice="c", task="t")


def survey_text(cells):
    rows = (f"{at // 2},{at % 2},{'uv'[at % 2]},{cell}" for at, cell in enumerate(cells))
    return "\n".join(["t,c,y,x", *rows])


@pytest.mark.parametrize(
    ("cells", "is_numeric", "is_reported"),
    [
        ("5 7 9 11", True, False),
        ("5 7 9 NA 3 4", True, False),
        ("5 7 9 ask 3 4", True, True),
        ("5 7 9 " * 9 + "5 7 ask", True, True),
        ("1 2 3 4+ " * 3, False, True),
        ("$5 10% " * 3, False, True),
        ("5 7 red blue", False, False),
        ("yes no no yes", False, False),
    ],
)
def test_every_kind_of_table_finds_the_same_type(cells, is_numeric, is_reported, write):
    cells = cells.split()
    rows = (f"p{at},{cell}" for at, cell in enumerate(cells))
    table = write("a.csv", "\n".join(["id,x", *rows]))
    model, items = catalogue_alone(read_table(table), {})
    survey = lp.load_choices(write("b.csv", survey_text(cells)), LAYOUT)
    pairs = write("c.csv", "id,better_y,worse_y\np0,u,v")
    people = lp.load_choices(pairs, lp.Layout(person="id", people=table))
    assert [
        bool(model.space[0].numeric_domain),
        bool(survey.space[1].numeric_domain),
        people.cases.features[0].kind == "number",
    ] == [is_numeric] * 3
    for notes in ([*items.notes, *items.set_aside.values()], survey.notes, people.notes):
        assert any("ask" in note or "read as names" in note for note in notes) == is_reported


def test_a_stray_word_sets_its_pair_aside_and_the_advice_keeps_it(write):
    path = write("a.csv", survey_text(["5", "7", "9", "ask", "3", "4"]))
    model = lp.load_choices(path, LAYOUT)
    assert len(model.comparisons) == len(lp.load_choices(path, LAYOUT, like=model).comparisons) == 2
    assert "missing: 'ask', the first on line 5" in model.notes[-1]
    named = lp.load_choices(path, lp.Layout(choice="c", task="t", nominal="x"))
    assert "ask" in named.variables["x"]
    assert len(lp.load_choices(path, LAYOUT, like=named).comparisons) == 3
