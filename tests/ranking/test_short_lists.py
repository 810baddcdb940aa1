"""The order within a layer, and what each of the first items is there for."""

import random
from itertools import combinations

import numpy as np
import pytest

import logicpref as lp
from logicpref.ranking.short_list import _chosen

SHOP = """
numbers price, weight, screen
var grade: poor, fair, good
var make: acme, apex, zenith
prefer price: lower
prefer weight: lower
prefer screen: near 14
prefer grade: good > fair > poor
indifferent make
"""


def shop(size, seed=0):
    """Dearer items are lighter and of a better grade, so that the first layer is large."""
    rng = random.Random(seed)
    items = {}
    for at in range(size):
        lightness, grade = rng.random(), rng.randrange(3)
        items[f"i{at}"] = {
            "price": round(300 + 600 * lightness + 200 * grade + rng.gauss(0, 30), -1),
            "weight": None if rng.random() < 0.03 else round(2.5 - 1.5 * lightness, 1),
            "screen": rng.choice([12, 13, 14, 16]),
            "grade": ["poor", "fair", "good"][grade],
            "make": rng.choice(["acme", "apex", "zenith"]),
        }
    return items


@pytest.mark.parametrize("more", ["", "priority price > screen if grade = poor"])
def test_the_order_depends_neither_on_the_rows_nor_on_top(more):
    model, items = lp.loads(SHOP + more), shop(400)
    items |= {f"{name} again": items[name] for name in list(items)[:100]}
    shuffled = dict(random.Random(1).sample(list(items.items()), len(items)))
    ranking = lp.rank(model, items)
    assert lp.rank(model, shuffled) == ranking
    assert lp.rank(model, shuffled, top=7) == ranking[:7]
    assert len({str(list(each.outcome.values())[:4]) for each in ranking[:10]}) == 10


def test_five_items_serve_buyers_better_than_the_best_five_on_average():
    rng = np.random.default_rng(0)
    qualities = rng.random((500, 3))
    merits = np.column_stack([qualities, rng.normal(0, 0.1, 500) - qualities.sum(axis=1)])
    model = lp.build(dict.fromkeys("abcd", float), [lp.Prefer(name, "higher") for name in "abcd"])
    listed = [int(each.name) for each in lp.rank(model, merits.round(4).tolist(), top=5)]
    scores = (merits - merits.min(axis=0)) / np.ptp(merits, axis=0)
    buyers = rng.dirichlet(np.ones(4), 2_000) @ np.sqrt(scores).T
    by_average = np.argsort(-buyers.mean(axis=0))[:5]
    ours, theirs = (
        (buyers.max(axis=1) - buyers[:, own].max(axis=1)).mean() for own in (listed, by_average)
    )
    assert ours < 0.7 * theirs


def test_the_five_are_nearly_the_best_set():
    for seed in range(20):
        worths = np.random.default_rng(seed).random((12, 30))
        best = max(worths[list(rows)].max(axis=0).mean() for rows in combinations(range(12), 5))
        assert worths[_chosen(worths, 5)].max(axis=0).mean() > 0.99 * best


@pytest.mark.parametrize("seed", range(5))
def test_every_reason_is_true(seed):
    items = shop(150, seed)
    ranking = lp.rank(lp.loads(SHOP + "require price < 1200"), items, top=20)
    feasible = [each for each in items.values() if each["price"] < 1200]
    costs = {
        "price": lambda item: item["price"],
        "weight": lambda item: item["weight"],
        "screen": lambda item: abs(item["screen"] - 14),
        "grade": lambda item: ["good", "fair", "poor"].index(item["grade"]),
    }
    assert ranking[0].reason == "the best all round"
    claims = 0
    for each in (each for each in ranking[1:] if each.layer == 1):
        for part in each.reason.split(", and "):
            said, _, rival = part.partition(" than ")
            for cost in (cost for name, cost in costs.items() if name in said):
                claims += 1
                if rival:
                    assert cost(each.outcome) < cost(items[rival])
                else:
                    assert cost(each.outcome) == min({*map(cost, feasible)} - {None})
    assert claims >= 10


def test_a_blank_is_taken_at_its_worst():
    model = lp.loads("numbers price, weight\nprefer price: lower\nprefer weight: lower")
    items = {"blank": [500, None], "known": [510, 1.1], "light": [900, 1], "heavy": [400, 3]}
    assert [each.name for each in lp.rank(model, items)][::3] == ["known", "blank"]


def test_one_wild_price_does_not_hide_the_other_prices():
    model, items = lp.loads(SHOP), shop(300)
    slip = {"slip": {**items["i0"], "price": 10**7, "weight": 2.5}}
    cheapest = [
        min(each.outcome["price"] for each in lp.rank(model, own, top=5))
        for own in (items, items | slip)
    ]
    assert cheapest[1] <= cheapest[0] + 100


def test_a_variable_without_rules_is_a_matter_of_taste():
    model = lp.loads("var colour: red, green, blue\nnumbers price\nprefer price: lower")
    items = {f"{c} {p}": [c, p] for c in ("red", "green", "blue") for p in (10, 20)}
    reasons = [each.reason for each in lp.rank(model, items)]
    assert [reason.split()[0] for reason in reasons] == ["the", "colour", "colour", "a", "a", "a"]


def test_a_wide_table_is_cut_to_fit_a_terminal_with_no_column_lost(cli, write, monkeypatch):
    names = [f"quality{at}" for at in range(20)]
    model = write("a.cpn", "".join(f"numbers {n}\nprefer {n}: higher\n" for n in names))
    items = write("a.csv", f"id,{','.join(names)}\nonly,{','.join(map(str, range(1000, 1020)))}")
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setattr("logicpref.cli.output._is_terminal", lambda: True)
    out = cli("rank", model, "--items", items).out
    assert max(map(len, out.splitlines())) <= 60
    assert {*names, *map(str, range(1000, 1020))} <= set(out.split())
