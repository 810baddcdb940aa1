"""The ways to sort very many items, held against the matrix of all pairs, and other columns."""

import csv
import random

import numpy as np
import pandas as pd
import pytest

import logicpref as lp
from logicpref.base import limits
from logicpref.elicitation import candidates
from logicpref.ranking import layers, partition

VARIABLES = "numbers a, b, c\nvar d: w, x, y, z\n"
PLAIN = [
    "prefer a: lower\nprefer b: higher\nprefer c: near 5\nprefer d: w > x > y > z",
    "prefer a: lower\nprefer b: higher\nprefer d: w > {x, y} > z",
    "prefer a: lower\nindifferent b, c, d",
    "prefer a: near 4.5\nindifferent b, c\nindifferent d: w, x\nprefer d: w > y > z",
]
OTHERS = [
    PLAIN[0] + "\npriority {a, d} > c",
    PLAIN[0] + "\npriority d > a > b > c",
    "prefer a: lower\nprefer c: near 5 if d != z\nprefer b: higher if c < 2\nprefer d: w > x",
    "prefer a: lower\nprefer b: higher if a < 5\nprefer b: lower otherwise\nprefer c: lower\n"
    "prefer d: w > x > y > z\nprefer (a = 3, d = z) > (a = 4, d = w)",
    "prefer a: lower\nprefer b: higher\nindifferent c\nprefer d: w > x\nprefer d: y > z",
]


def random_items(size, blanks=0.0):
    rng = random.Random(size)
    rows = [[*(rng.randrange(20) / 2 for _ in "abc"), rng.choice("wxyz")] for _ in range(size)]
    return [[None if rng.random() < blanks else cell for cell in row] for row in rows]


def hold_against_the_matrix(text, items, patch):
    model = lp.loads(VARIABLES + text)
    expected = lp.rank(model, items)
    patch()
    found = lp.rank(model, items)
    assert [(each.name, each.layer) for each in found] == [(e.name, e.layer) for e in expected]
    assert [each.name for each in lp.rank(model, items, top=30)] == [e.name for e in found[:30]]
    layer = {each.name: each.layer for each in found}
    for each in found[:: len(found) // 20]:
        if each.layer > 1:
            assert layer[each.beaten_by] == each.layer - 1
            assert lp.why(model, each.beaten_by, each.name, items=items).relation == "better"


@pytest.mark.parametrize("text", [*PLAIN, OTHERS[-1]])
def test_points_give_the_same_layers(text, monkeypatch):
    hold_against_the_matrix(
        text, random_items(600), lambda: monkeypatch.setattr(layers, "_FEWEST_POINTS", 2)
    )


@pytest.mark.parametrize("blanks", [0, 0.05])
@pytest.mark.parametrize("text", OTHERS)
def test_passes_give_the_same_layers(text, blanks, monkeypatch):
    def patch():
        monkeypatch.setattr(limits, "MATRIX_ITEMS", 150)
        monkeypatch.setattr(partition, "_PAIRS_AT_ONCE", 5_000)
        for name, value in {"_ITEMS_OF_A_PASS": 100, "_SAMPLE": 20, "_NARROW": 15}.items():
            monkeypatch.setattr(layers, name, value)

    hold_against_the_matrix(text, random_items(400, blanks), patch)


def test_too_many_items_for_a_model_that_contradicts_itself(monkeypatch):
    monkeypatch.setattr(limits, "MATRIX_ITEMS", 50)
    model = lp.loads(VARIABLES + PLAIN[0] + "\npriority a > b\npriority b > a")
    with pytest.raises(lp.LimitError, match="not shown to be consistent"):
        lp.rank(model, random_items(100))


def test_more_prices_than_a_model_has_codes_for(monkeypatch):
    monkeypatch.setattr(candidates, "_MOST_ITEMS", 300)
    monkeypatch.setattr(candidates, "_TYPICAL_ITEMS", 100)
    rng, size = np.random.default_rng(0), 2 * limits.NUMBERS.most
    frame = pd.DataFrame({"price": rng.permutation(size) / 100, "speed": rng.random(size).round(5)})
    rules = "numbers price, speed\nprefer price: lower\nprefer speed: higher\n"
    model, by_price = lp.loads(rules), frame.sort_values("price")
    front = set(
        map(str, by_price.index[by_price.speed > by_price.speed.cummax().shift(fill_value=-1)])
    )
    assert {each.name for each in lp.rank(model, frame, top=len(front))} == front
    assert lp.Interview(model, frame).pick in front
    assert lp.why(model, *sorted(front)[:2], items=frame).relation == "incomparable"
    shares = lp.shares(lp.loads(rules + "utility price: -1 per unit"), frame)
    assert max(shares, key=lambda each: each.share).name == str(by_price.index[0])


SHEET = """id,price,Brand,rating,code,in stock
a,10,Acme,4.5,007,yes
b,20,apex,3,1.10,no
c,30,ACME,,1.1,TRUE
d,40,,5,x,yes
"""


@pytest.mark.parametrize(
    ("given", "ranked", "set_aside"),
    [
        ("brand = acme", "ac", "d"),
        ("Brand != Acme", "b", "d"),
        ("rating >= 4", "ad", "c"),
        ("rating >= 3, price > 10", "bcd", ""),
        ('"in stock" = yes', "acd", ""),
    ],
)
def test_other_columns_filter_and_play_no_part_in_dominance(given, ranked, set_aside, cli, write):
    model = write("a.cpn", "numbers price\nprefer price: lower")
    run = cli("rank", model, "--items", write("a.csv", SHEET), "--given", given, "--json")
    assert [(each["name"], each["layer"]) for each in run.records if each["layer"]] == list(
        zip(ranked, range(1, 5))
    )
    assert "".join(each["name"] for each in run.records if each["set_aside"]) == set_aside


def test_a_filter_that_cannot_be_meant_is_an_error(cli, write):
    model = write("a.cpn", "numbers price\nprefer price: lower")
    arguments = "rank", model, "--items", write("a.csv", SHEET), "--given"
    assert "Did you mean 'rating'?" in cli(*arguments, "ratng > 3").err
    assert "Did you mean 'apex'?" in cli(*arguments, "brand = apx").err
    assert "cannot be compared, because of 'Acme'" in cli(*arguments, "brand > 3").err


def test_other_columns_are_carried_into_a_written_table(cli, write, tmp_path):
    model, out = write("a.cpn", "numbers price\nprefer price: lower"), tmp_path / "out.csv"
    cli("rank", model, "--items", write("a.csv", SHEET), "-o", out)
    written = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    for row, original in zip(written, csv.DictReader(SHEET.splitlines()), strict=True):
        assert {"name": original.pop("id"), **original}.items() <= row.items()
    cli("rank", model, "--items", out, "-o", tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_bytes() == out.read_bytes()


def test_percentages_are_not_compared_with_fractions(cli, write):
    items = write("a.csv", "id,discount\na,0.25\nb,0.1")
    run = cli("rank", write("a.cpn", "numbers discount\nrequire discount < 20%"), "--items", items)
    assert (run.status, "If 0.25 there means 25%" in run.err) == (2, True)
