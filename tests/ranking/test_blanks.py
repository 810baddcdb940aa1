"""Layers and `why` with blank cells, held against brute force over all ways to fill them in."""

import random
from fractions import Fraction
from functools import cache
from itertools import product, starmap

import pytest

import logicpref as lp
from logicpref.base import limits
from logicpref.ranking import dominance, layers, partition, sweeps
from tests.conftest import some_long
from tests.number_oracle import LISTED, number_theory
from tests.oracle import Oracle
from tests.theories import EVERY_KIND, random_model

SHOP = "numbers price, weight\nprefer price: lower\nprefer weight: lower\n"


@pytest.fixture(params=["in a matrix", "in passes"])
def method(request, monkeypatch):
    """Make a few items take the way of very many."""
    if request.param == "in passes":
        monkeypatch.setattr(limits, "MATRIX_ITEMS", 6)
        monkeypatch.setattr(dominance, "_MOST_COMPLETIONS", 2)
        monkeypatch.setattr(layers, "_ITEMS_OF_A_PASS", 4)
        monkeypatch.setattr(layers, "_SAMPLE", 2)
        monkeypatch.setattr(layers, "_NARROW", 4)
        monkeypatch.setattr(sweeps, "_FIRST_BLOCK", 2)
        monkeypatch.setattr(partition, "_PAIRS_AT_ONCE", 30)
    return request.param


def layers_by(beats, items):
    found, left = {}, set(items)
    while left:
        top = {b for b in left if not any(beats(a, b) for a in left)}
        found |= dict.fromkeys(top, 1 + max(found.values(), default=0))
        left -= top
    return found


def hold_layers(model, items, feasible, beats, method):
    """`feasible` and the arguments of `beats` are positions in `items`."""
    if method == "in passes" and not lp.consistency(model).consistent:
        return ()
    ranking, expected = lp.rank(model, items), layers_by(beats, feasible)
    assert {int(each.name): each.layer for each in ranking if each.layer} == expected
    for each in ranking:
        assert each.blank == tuple(n for n, v in items[int(each.name)].items() if v is None)
        if each.layer and each.layer > 1:
            assert beats(int(each.beaten_by), int(each.name))
            assert expected[int(each.beaten_by)] == each.layer - 1
    if feasible:
        assert lp.rank(model, items, top=3) == ranking[: min(3, len(feasible))]
    return ranking


@pytest.mark.parametrize("kind", EVERY_KIND)
@pytest.mark.parametrize("seed", some_long(range(4), 0, 3))
def test_listed_values(kind, seed, method):
    model = random_model(seed, **EVERY_KIND[kind], constraints=seed % 2, budget=seed == 2)
    hold_listed(Oracle(model), random.Random(seed), method)


def hold_listed(oracle, rng, method):
    model, points = oracle.model, [rng.choice(oracle.points)]
    while len(points) < 20:  # many lie below another, so that there are several layers
        below = sorted(oracle.reach(rng.choice(points)))
        points.append(rng.choice(below if below and rng.random() < 0.7 else oracle.points))
    points = [[None if rng.random() < 0.12 else value for value in each] for each in points]
    filled = [
        list(product(*(range(size) if v is None else [v] for v, size in zip(each, oracle.sizes))))
        for each in points
    ]
    items = [
        {x.name: None if v is None else x.values[v] for x, v in zip(model.space.variables, each)}
        for each in points
    ]

    def always(relation, a, b):
        return all(starmap(relation, product(filled[a], filled[b])))

    feasible = [at for at, own in enumerate(filled) if all(map(oracle.feasible, own))]
    beats = cache(lambda a, b: always(oracle.dominates, a, b))
    ranking = hold_layers(model, items, feasible, beats, method)
    if not ranking or method == "in passes":
        return
    ruled_out = {
        str(at)
        for at, own in enumerate(filled)
        if any(all(oracle.breaks(point, c) for point in own) for c in model.constraints)
    }
    assert {each.name for each in ranking if each.forbidden_by} == ruled_out
    assert {*ranking.set_aside} == {*map(str, {*range(20)} - {*feasible})} - ruled_out
    for a, b in zip(range(6), range(1, 7)):
        found = lp.why(model, str(a), str(b), items=items)
        assert bool(found.forward) == always(oracle.entails, a, b)
        assert bool(found.backward) == always(oracle.entails, b, a)


@pytest.mark.parametrize("seed", some_long(range(16), *range(3, 16)))
def test_numbers(seed, method):
    hold_numbers(number_theory(seed), method)


def hold_numbers(theory, method):
    """Against single queries, which are themselves held against a grid."""
    rng, model = theory.rng, theory.model
    whole = [outcome for pair in theory.pairs(5) for outcome in pair]
    items = [{n: None if rng.random() < 0.15 else v for n, v in each.items()} for each in whole]

    def anything(name):
        """Items have halves, so sixths give two more numbers between each two of those."""
        known = [each[name] for each in items if each[name] is not None]
        sixths = (Fraction(sixth, 6) for sixth in range(40))
        return LISTED.get(name) or [each for each in sixths if min(known) <= each <= max(known)]

    def plain(value):
        # These decimals are symmetrical about each half, as the sixths are.
        return round(float(value), 3) if isinstance(value, Fraction) else value

    filled = [
        list(product(*(map(plain, anything(n) if v is None else [v]) for n, v in each.items())))
        for each in items
    ]
    items = [{name: plain(value) for name, value in each.items()} for each in items]
    entails = cache(lambda a, b: bool(lp.entails(model, a, b)))

    def always(relation, a, b):
        pairs = list(product(filled[a], filled[b]))
        return all(starmap(relation, rng.sample(pairs, len(pairs))))

    beats = cache(lambda a, b: always(lambda p, q: entails(p, q) and not entails(q, p), a, b))
    hold_layers(model, items, range(len(items)), beats, method)
    for a in range(0, len(items) * (method == "in a matrix"), 2):
        if None in (*items[a].values(), *items[a + 1].values()):
            found = lp.why(model, str(a), str(a + 1), items=items)
            assert bool(found.forward) == always(entails, a, a + 1)
            assert bool(found.backward) == always(entails, a + 1, a)


def test_a_blank_number_spans_all_the_rows_that_were_read():
    model = lp.loads(SHOP + "require price <= 100")
    items = {"a": [10, 2], "b": [20, None], "c": [30, 2]}
    assert {each.name: each.layer for each in lp.rank(model, items)} == {"a": 1, "b": 2, "c": 3}
    wider = lp.rank(model, items | {"ruled out": [500, 1]})
    assert {each.name: each.layer for each in wider if each.layer} == {"a": 1, "b": 1, "c": 2}


def test_what_each_command_does_with_a_blank(cli, write, tmp_path):
    model = write("a.cpn", SHOP + "var make: acme, apex\nindifferent make\nrequire price <= 50")
    rows = ["whole,10,3,acme", "unweighed,20,n/a,acme", "unpriced,,1,apex", "odd,30,2,other"]
    path = write("a.csv", "\n".join(["id,price,weight,make", *rows, "dear,90,,", "typo,x,1,"]))
    run = cli("rank", model, "--items", path, "--json", "-o", tmp_path / "out.csv")
    found = {each["name"]: each for each in run.records}
    assert {name: each["layer"] for name, each in found.items()} == {
        **dict.fromkeys(["whole", "unweighed", "odd"], 1),
        **dict.fromkeys(["dear", "unpriced", "typo"]),
    }
    assert (found["unweighed"]["outcome"]["weight"], found["unweighed"]["blank"]) == (
        None,
        ["weight"],
    )
    assert [name for name, each in found.items() if each["set_aside"]] == ["typo", "unpriced"]
    assert "its price is blank, and a constraint turns on it" in run.err
    again = cli("rank", model, "--items", tmp_path / "out.csv", "--json").records
    assert [(each["name"], each["layer"]) for each in again] == [
        (each["name"], each["layer"]) for each in run.records
    ]

    why = cli("why", model, "whole", "unweighed", "--items", path).out
    assert "It may be that unweighed has weight = 1." in why
    query = "query", model, "--items", path, "-q"
    assert "its weight is blank" in cli(*query, "whole > unweighed").err
    assert ": entailed" in cli(*query, "whole > unweighed with (weight = 3)").out
    interview = lp.Interview(lp.load(model), lp.load_items(path, lp.load(model)))
    assert {interview.question.a, interview.question.b} == {"whole", "odd"}
    assert set(interview.set_aside) == {"unweighed", "unpriced", "typo"}


def test_a_blank_has_no_utility_and_no_share():
    model = lp.loads(
        "numbers price\nvar size: s, l\nutility size = l: 1\nutility price: -0.1 per unit"
    )
    items = {"blank": [None, "l"], "cup": [10, "s"], "mug": [20, "l"]}
    assert [(each.name, each.utility) for each in lp.rank(model, items)] == [
        ("cup", -1),
        ("mug", -1),
        ("blank", None),
    ]
    shares = lp.shares(model, items)
    assert ([each.share for each in shares], list(shares.set_aside)) == ([0.5, 0.5], ["blank"])
