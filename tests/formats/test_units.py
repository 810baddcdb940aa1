"""Units in the language: the `unit` statement, and numbers that repeat or imply a unit."""

import re
from decimal import Decimal

import pytest

import logicpref as lp
from logicpref.model.domain.numbers import measure_of, readings
from logicpref.model.domain.units import UNITS, converted
from logicpref.views.text import value_text
from tests.conftest import ROOT

STORED = ROOT / "tests" / "stored" / "units.cpn"


def test_the_stored_sample_opens_and_is_written_back(cli):
    model = lp.load(STORED)
    assert model.units == {"price": "$", "weight": "kg", "screen": "in", "storage": "TB"}
    assert model.outcomes["light"]["weight"] == 1.1
    assert lp.loads(lp.dumps(model)) == model
    assert {"prefer screen: near 14", "unit distance: km"} <= set(lp.dumps(model).splitlines())
    assert cli("query", STORED, "--verify").status == 0


@pytest.mark.parametrize(
    ("text", "number", "unit"),
    [
        ("8GB", "8", "GB"),
        ("1.37 Kg", "1.37", "kg"),
        ("24.90 USD", "24.9", "USD"),
        ("CHF 1'299.50", "1299.5", "CHF"),
        ("1,299 USD", "1299", "USD"),
        ("-$5", "-5", "$"),
        ('13.3"', "13.3", "in"),
        ("13.3\u2033", "13.3", "in"),
        ("20%", "20", "%"),
        ("3250\xa0mAh", "3250", "mAh"),
        ("85 m²", "85", "m²"),
        ("1,200.5 sq ft", "1200.5", "ft²"),
        ("5 lbs.", "5", "lb"),
        ("2 EUR", "2", "EUR"),
    ],
)
def test_a_number_with_a_unit(text, number, unit):
    assert measure_of(text) == (Decimal(number), unit)


@pytest.mark.parametrize("text", ["4K", "1080p", "5G", "1990s", "12B", "3M", "CAD123", "2 x 4 GB"])
def test_a_name_that_looks_like_one(text):
    assert not readings(text)


def test_every_spelling_is_read_and_documented_and_every_symbol_can_be_stated():
    documented = set(re.findall(r"`([^`\n]+)`", (ROOT / "docs" / "units.md").read_text("utf-8")))
    for symbol, unit in UNITS.items():
        assert symbol in documented
        assert {measure_of(f"5 {word}") for word in unit.spellings} == {(5, symbol)}
        model = lp.loads(f"numbers x\nunit x: {symbol}  # why\nrequire x < 5 {symbol}, x > 1")
        assert (model.units, model.variables) == ({"x": symbol}, {"x": ("1", "5")})


@pytest.mark.parametrize(
    ("number", "unit", "target", "expected"),
    [
        ("1", "TB", "GB", "1000"),
        ("3", "lb", "kg", "1.36077711"),
        ("120", "min", "h", "2"),
        ("100", "min", "h", "1.66666667"),
        ("33.782", "cm", "in", "13.3"),
    ],
)
def test_a_conversion_is_exact_or_has_nine_digits(number, unit, target, expected):
    assert converted(Decimal(number), unit, target) == Decimal(expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("numbers w\nunit w: kgg", "Did you mean 'kg'"),
        ("numbers w\nunit v: kg", "no variable or feature 'v'"),
        ("numbers w\nunit w: kg\nunit w: g", "already has a unit"),
        ("var w: a, b\nunit w: kg", "not numbers"),
        ('numbers "w (g)"\nunit "w (g)": kg', "says that its numbers are in g"),
        ("numbers w\nunit w: kg\nrequire w < 5 GB", "is in GB, but w is in kg"),
        ("numbers p\nrequire p < $5, p > 2 EUR", r"in \$ and in EUR"),
        ("numbers w\nrequire w < 2kg, w > 900g, w != 1", "'unit w: g'"),
        ("numbers w\nrequire w < 2 sacks", "not a number with one of the units"),
        ("var r: 8, 16\nrequire r < 12GB", "'unit r: GB'"),
        ("var r: 512GB, 1TB\nrequire r < 1", "several units"),
        ("var r: 256GB, 512, 1TB\nprefer r: higher", "cannot be used as a number"),
        ("var r: a\ntotal t: 5kg", "only a bare number"),
        ("numbers p\nrequire p < 1.299 EUR", "may be 1299 or 1.299"),
        ("numbers p\ntotal t: 1 if p < 5 and p > 1", "joined with commas"),
    ],
)
def test_mistakes(text, message):
    with pytest.raises(lp.InputError, match=message) as caught:
        lp.loads(text)
    assert caught.value.problems[0].place.line


def test_unit_is_still_a_name_and_in_still_a_keyword():
    text = "var x: 1, 2\noutcome unit = (1)\ncase g\nchoose (2) over (1),\n  unit weight 2 in g"
    assert lp.loads(text).comparisons.weight.tolist() == [2, 2]


def test_python_states_and_repeats_units():
    rules = [lp.Prefer("w", "near 1 MB")]
    model = lp.build({"w": float}, rules, forbid=[{"w": "> 1 GB"}], units={"w": "MB"})
    assert model == lp.loads("numbers w\nunit w: MB\nprefer w: near 1\nforbid w > 1000")
    ranged = lp.loads("numbers w\nunit w: kg\nrange w: 1 to 3\nprefer w: higher")
    assert lp.best(ranged, given={"w": "<= 1500 g"}).optima[0].outcome == {"w": 1.5}


def test_diff_compares_amounts_and_not_their_digits():
    text = "numbers w\nunit w: {}\nprefer w: near {}"
    old = lp.loads(text.format("kg", 2))
    assert lp.diff(old, lp.loads(text.format("g", 2000))).relation == "same"
    assert lp.diff(old, lp.loads(text.format("g", 2))).relation == "different"


def test_text_shows_the_unit():
    values = [(799, "$"), (-24.9, "€"), (20, "%"), (1.5, "kg"), ("8", "GB"), ("8GB", "GB")]
    expected = ["$799", "-€24.90", "20%", "1.5 kg", "8 GB", "8GB"]
    assert [value_text(*each) for each in values] == expected
