import pickle
import random
import re
from itertools import pairwise, product

import numpy as np
import pytest

import logicpref as lp
from logicpref.base import limits
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import cheapest, open_search, search_for
from logicpref.model.constraints.nogood import Nogood
from logicpref.model.transform.given import conditioned_on
from logicpref.solvers.bits import Numbering
from logicpref.solvers.cardinality import at_most
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Sat
from tests.theories import random_formula

DOMAINS = {"a": ["x", "y"], "b": ["x", "y", "z"], "c": ["x", "y"], "d": ["x", "y", "z"]}
COSTS = [(0.7, {"a": "x"}), (1.2, {"b": "y"}), (0.9, {"c": "x", "d": "z"}), (0.5, {})]


def in_python(text):
    """Return a formula of `random_formula` as a Python expression, which is its oracle."""
    text = re.sub(r"(at most|at least|exactly) (\d+) of \(", r"count('\1', \2, ", text)
    return re.sub(r"= ([xyz])\b", r"= '\1'", text.replace(" = ", " == "))


def count(word, number, *parts):
    holding = sum(parts)
    return {"at most": holding <= number, "at least": holding >= number}.get(
        word, holding == number
    )


def is_true(text, outcome):
    cost = sum(amount for amount, where in COSTS if where.items() <= outcome.items())
    return eval(in_python(text), {"count": count, "cost": round(cost, 1), **outcome})


def feasible_sets(text, given=None):
    """Return the sets of labels that are feasible, each as their names in a row."""
    model = conditioned_on(lp.loads(text), given)
    points = model.space.numbered(0, model.space.size)
    rows = points[Feasibility.of(model).allowed(points)].tolist()
    return {"".join(name for name, on in zip(model.space.names, row) if on) for row in rows}


@pytest.mark.parametrize("seed", range(60))
def test_every_method_agrees_with_python(seed):
    rng = random.Random(seed)
    text = random_formula(rng, DOMAINS, ["cost"] * (seed % 6 == 0), rng.randint(1, 4))
    model = lp.build(DOMAINS, [lp.Require(text)], totals={"cost": COSTS})
    (formula,), feasible = model.constraints, Feasibility.of(model)
    points = list(product(*map(range, model.space.sizes)))
    holds = {point: is_true(text, model.space.decode(point)) for point in points}
    codes = np.array(points, dtype=np.int16)
    assert feasible.allowed(codes).tolist() == list(holds.values())
    assert list(map(feasible.allows, points)) == list(holds.values())
    assert lp.loads(lp.dumps(model)) == model == pickle.loads(pickle.dumps(model))

    doomed = formula.violated_by_partial(codes, {0, 1}, model.totals)
    safe = formula.obeyed_by_partial(codes, {0, 1}, model.totals)
    assert not (doomed & list(holds.values())).any()
    assert not (safe & ~np.array(list(holds.values()))).any()

    obeying, violating = search_for(feasible, Deadline(60)), open_search(feasible, Deadline(60))
    violating.add_all([formula.encode_violation(violating, {1: 1})])
    for point in points:
        literals = [-literal for literal in feasible.other_than(point)]
        assert obeying.solve(literals) == holds[point]
        assert violating.solve(literals) != holds[point[0], 1, *point[2:]]


@pytest.mark.parametrize(("size", "number"), [(5, 1), (9, 1), (9, 4), (9, 7), (40, 17), (50, 30)])
def test_a_count_of_literals_that_may_repeat(size, number):
    rng = random.Random(size)
    literals = [rng.choice([1, 1, 1, -1]) * rng.randint(1, size) for _ in range(size)]
    sat = Sat(Deadline(60), at_most(number, literals, Numbering(size)))
    for _ in range(100):
        chance = rng.random()
        true = [v if rng.random() < chance else -v for v in range(1, size + 1)]
        assert sat.solve(true) == (sum(literal in true for literal in literals) <= number)


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("require not a and b or c", "b c ac bc abc"),
        ("require a or b, c", "ac bc abc"),
        ("require (a, b) or c", "ab c ac bc abc"),
        ("forbid a or b, c", "- a b ab c"),
        ("forbid a if b or c", "- a b c bc"),
        ("require a if not b, not c", "a b ab c ac bc abc"),
        ("require exactly 1 of (a, b and c)", "a ab ac bc"),
        ("require exactly 1 of ((a, b), c,)", "ab c ac bc"),
        ("require at least 4 of (a, b, c)", ""),
        ("forbid at most 0 of (a, b, c)", "a b c ab ac bc abc"),
        ("REQUIRE NOT(a OR b) AND At  Most 7 Of(c)", "- c"),
        ("require (a  # or\n  or b) and not not c", "ac bc abc"),
    ],
)
def test_what_a_statement_means(statement, expected):
    found = feasible_sets(f"labels a, b, c\n{statement}")
    assert {each or "-" for each in found} == set(expected.split())


@pytest.mark.parametrize("word", ["not", "and", "or", "at", "of", "exactly", "allow", "if", "in"])
def test_keywords_are_still_names(word):
    statements = [
        "require W = yes, b = no if W != no",
        "forbid W in {yes}, v = W",
        "forbid W not in {yes}",
        "require v in {W} or W",
        "require W or b  # a label",
        "require b and not W ",
        "require (b,\n W or v = W) if W",
        "require W if b",
        "require at most 1 of (W, b, not W)",
        "require not W = yes",
    ]
    text = "\n".join(["labels W, b", "var v: W, other", *statements])
    model = lp.loads(re.sub(r"\bW\b", word, text))
    assert model == lp.loads(re.sub(r"\bW\b", f'"{word}"', text)) == lp.loads(lp.dumps(model))


def test_a_conjunction_is_a_nogood_however_it_is_written():
    forms = ["forbid a = yes, b = no", "require b if a", "require not a or b", "forbid a and not b"]
    models = [lp.loads(f"labels a, b\n{form}") for form in forms]
    assert {type(each.constraints[0]) for each in models} == {Nogood}
    assert {frozenset(each.constraints[0].conditions) for each in models} == {
        frozenset([(0, 0b10), (1, 0b01)])
    }


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, "b ab"),
        ({"f": 1}, "ab"),
        ({"f": 3}, "b ab"),
        ({"f": 3, "g": "no"}, "b"),
        ({"f": 9, "g": "yes"}, ""),
        ({"g": "no"}, "b ab"),
    ],
)
def test_a_missing_feature_suspends_its_own_part(given, expected):
    text = "labels a, b\nfeature f: number\nfeature g: no, yes\n"
    text += "require (a and b) or f > 2, b, exactly 1 of (a, f > 2) or g, f < 5 and (g or f > 0)"
    assert feasible_sets(text, given) == set(expected.split())
    assert lp.loads(lp.dumps(lp.loads(text))) == lp.loads(text)


def test_numbers_with_units():
    text = (
        "numbers w\nunit w: kg\nrange w: 1 to 3\nlabels a\nprefer w: higher\nprefer a: yes > no\n"
    )
    model = lp.loads(text + "require (w <= 1500 g and a) or (w > 1.5kg and w <= 2 kg and not a)")
    assert lp.loads(lp.dumps(model)) == model
    found = {tuple(each.outcome.values()) for each in lp.best(model, top=None).optima}
    assert found == {(1.5, "yes"), (2, "no")}
    gaps = lp.loads(text + "forbid (w >= 1, w < 2) or w > 2.5")
    assert lp.loads(lp.dumps(gaps)) == gaps
    assert lp.best(gaps).optima[0].outcome["w"] == 2.5


@pytest.mark.parametrize("opening", ["(", "not (", "a and (b or ", "exactly 1 of (b, "])
def test_deep_nesting_is_refused_at_once(opening):
    closing = ")" * opening.count("(")
    with pytest.raises(lp.LimitError, match="nested more than 100 levels") as caught:
        lp.loads(f"labels a, b\nrequire {opening * 3_000}a{closing * 3_000}")
    assert caught.value.problems[0].place.line == 2


def test_the_deepest_formula_works_everywhere():
    depth = limits.NESTING.most
    model = lp.loads(f"labels a, b\nrequire {'exactly 1 of (b, ' * depth}a{')' * depth}")
    assert pickle.loads(pickle.dumps(model)) == model == lp.loads(lp.dumps(model))
    assert {each.outcome["a"] for each in lp.best(model, top=None).optima} == {"yes"}


def test_long_flat_formulas():
    names = [f"x{at}" for at in range(1_500)]
    pairs = " or ".join(f"{a} and not {b}" for a, b in pairwise(names))
    rules = [lp.Require(pairs), lp.Require(f"exactly 2 of ({', '.join(names)})")]
    feasible = Feasibility.of(lp.build(rules=rules, labels=names))
    search = search_for(feasible, Deadline(60))
    assert search.solve()
    assert sum(feasible.read(search.witness())) == 2


@pytest.mark.parametrize(
    ("statement", "column", "message"),
    [
        ("require a or v", 14, "v is not a label, so it needs a test, as in 'v = x'"),
        ("require a or bb", 14, "Did you mean 'b'"),
        ("require at most 1.5 of (a, b)", 17, "takes a whole number"),
        ("require at most 1 (a, b)", 19, "as in 'at most 2 of"),
        ("require a => b", 12, "write 'require b if a'"),
        ("require a -> b", 11, "write 'require b if a'"),
        ("require a | b", 11, "Write 'and', 'or'"),
        ("require (a or b", 9, "never closed"),
        ("require a or", 13, "ends too soon"),
    ],
)
def test_a_mistake_has_its_place(statement, column, message):
    with pytest.raises(lp.InputError, match=re.escape(message)) as caught:
        lp.loads(f"labels a, b\nvar v: x, y\n{statement}")
    assert caught.value.problems[0].place[1:3] == (3, column)


def test_a_clash_quotes_its_rules():
    names = ", ".join(["a", "b"] * 40)
    text = f"labels a, b\nallow (a, b): (yes, yes)\nrequire a, at most 1 of ({names})  # why\n"
    with pytest.raises(lp.InfeasibleError) as caught:
        lp.best(lp.loads(text))
    assert re.search(
        r"<text>:3 \(require a; require at most 1 of .{60,80}\.\.\.\)", str(caught.value)
    )
    with pytest.raises(lp.InfeasibleError, match=re.escape("<text>:2 (allow (a, b))")):
        lp.best(lp.loads(text[: text.index("require")]), given={"a": "no"})


@pytest.mark.parametrize("word", ["at most", "at least", "exactly"])
@pytest.mark.parametrize("scope", ["", " if l0", " if not l0"])
def test_the_cheapest_outcome_under_a_wide_count(word, scope):
    """The cheapest outcome with so many labels has those that cost least, so all can be listed."""
    labels = [f"l{at}" for at in range(60)]
    model = lp.build(
        labels=labels, rules=[lp.Require(f"{word} 9 of ({', '.join(labels[1:])}){scope}")]
    )
    feasible = Feasibility.of(model)
    prices = np.random.default_rng(len(word)).normal(2 * (word == "at least"), size=len(labels))
    places = prices[1:].argsort().argsort()
    candidates = np.array([[on, *(places < size)] for on in (0, 1) for size in range(60)], np.int16)
    least = (candidates[feasible.allowed(candidates)] @ prices).min()
    found = cheapest(feasible, np.column_stack([0 * prices, prices]).ravel(), Deadline(20))
    assert feasible.allows(found)
    assert np.array(found) @ prices == pytest.approx(least)


def test_the_best_outcomes_under_a_wide_count():
    labels = [f"l{at}" for at in range(60)]
    rules = [lp.Prefer(label, ["yes", "no"]) for label in labels]
    model = lp.build(
        labels=labels, rules=[*rules, lp.Require(f"at most 9 of ({', '.join(labels)})")]
    )
    chosen = [model.space.point(each.outcome) for each in lp.best(model, top=3).optima]
    assert list(map(sum, set(chosen))) == [9, 9, 9]
