"""Conditions that are typed one at a time."""

import pytest

import logicpref as lp
from logicpref.editing.conditions import offers, with_typed
from logicpref.formats.cpn.reader import read_given

MODEL = lp.loads("""
numbers price, "screen size"
var ram: 8, 16, 160
var colour: grey, "light blue", greyish
total cost: 5
feature use: work, play
""")


@pytest.mark.parametrize(
    ("typed", "givens"),
    [
        ("price < 500; price < 1000", ["price < 1000"]),
        ("price < 500; price >= 100; price <= 700", ["price >= 100", "price <= 700"]),
        ("price < 500; price > 1000", ["price > 1000"]),
        ("price < 500; price >= 500", ["price >= 500"]),
        ("price <= 500; price >= 500", ["price <= 500", "price >= 500"]),
        ("price > 1 kg; price < 900 g", ["price > 1 kg", "price < 900 g"]),
        ("ram > 8; ram = 8; colour = grey; ram in {8, 16}", ["colour = grey", "ram in {8, 16}"]),
        ("ram = 8; ram != 8; ram != 16; ram != 8", ["ram != 16", "ram != 8"]),
        ("Grey; 16; lig", ["ram = 16", 'colour = "light blue"']),
        ("price <= $1,200", ["price <= $1200"]),
        ("price < 500; Price < 900; COST <= 7", ["price < 900", "cost <= 7"]),
        ("Screen Size > 13; Maker = Acme", ['"screen size" > 13', "Maker = Acme"]),
        ("price <= 1.200,50 €", ['price <= "1.200,50 €"']),
        ("screen size > 13; colour = light blue", ['"screen size" > 13', 'colour = "light blue"']),
        ("price <= $1,200, ram in {8, 16}; price < 9", ["ram in {8, 16}", "price < 9"]),
    ],
)
def test_a_condition_replaces_those_that_it_supersedes(typed, givens):
    found = []
    for each in typed.split(";"):
        found = with_typed(found, each, MODEL)
    assert found == givens
    assert read_given(", ".join(found), "given")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("gre", "fits more than one"),
        ("price", "fits more than one"),
        ("pink", "no value is called 'pink'"),
        ("price <= 1,200", "may be 1200 or 1.2"),
        ("price < cheap", "is not a number"),
        ("price <=", "expected"),
    ],
)
def test_a_text_that_is_no_condition_is_refused(typed, message):
    with pytest.raises(lp.InputError, match=message):
        with_typed([], typed, MODEL)


def test_numbers_totals_and_features_are_offered():
    assert {"cost <= ", "price >= ", "ram >= ", "use = work"} < set(offers(MODEL, ""))
    assert offers(MODEL, "COLOUR=gr") == ["colour = grey", "colour = greyish"]
