"""Every answer of a configurator, by each method, against a list of all the outcomes."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

import logicpref as lp
from logicpref.configuring import by_circuit
from logicpref.configuring.compiling import join_tree, min_fill, tseitin
from logicpref.configuring.compiling.dpll import by_dpll
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.transform.given import conditioned_on
from tests.conftest import some_long
from tests.oracle import Oracle
from tests.theories import random_model

METHODS = {"join tree": join_tree.by_join_tree, "dpll": by_dpll, "solver": lambda *_: None}


@pytest.fixture(params=METHODS)
def method(request, monkeypatch):
    monkeypatch.setattr(by_circuit, "compiled", METHODS[request.param])
    monkeypatch.setattr(join_tree, "_FEW_ROWS", 3)
    monkeypatch.setattr(tseitin, "_LONGEST_CLAUSE", 3)
    monkeypatch.setattr(min_fill, "_SHORT_PATH", 2)
    return request.param


def random_product(rng):
    domains = {name: list("0123"[: rng.choice([1, 2, 2, 2, 3, 4])]) for name in "abcdefg"}

    def some(name):
        return rng.sample(domains[name], rng.choice([1, 1, rng.randint(1, len(domains[name]))]))

    def conditions(number):
        names = rng.sample(list(domains), number)
        return [f"{name} in {{{', '.join(some(name))}}}" for name in names]

    def table():
        names = rng.sample(list(domains), rng.randint(2, 4))
        rows = (", ".join(f"{{{', '.join(some(n))}}}" for n in names) for _ in range(9))
        return f"allow ({', '.join(names)}): " + ", ".join(f"({row})" for row in rows)

    def formula(depth=2):
        if rng.random() < 0.03:
            return f"cost {random_limit(rng)}"
        if not depth or rng.random() < 0.2:
            return conditions(1)[0]
        parts = [formula(depth - 1) for _ in range(rng.randint(2, 5))]
        word = rng.choice(["and", "or", "or", "not", "at most", "at least", "exactly"])
        if word in ("and", "or"):
            return "(" + f" {word} ".join(parts) + ")"
        if word == "not":
            return f"not {parts[0]}"
        return f"{word} {rng.randint(1, len(parts) - 1)} of ({', '.join(parts)})"

    kinds = [
        table,
        lambda: f"require {formula()}",
        lambda: f"require {formula(1)} if {formula(1)}",
        lambda: "forbid " + ", ".join(conditions(rng.randint(2, 4))),
        lambda: "require {}, {} if {}, {}".format(*conditions(4)),
    ]
    lines = [f"var {name}: {', '.join(values)}" for name, values in domains.items()]
    for total in ("cost", "mass") * 6:
        where = ", ".join(conditions(rng.choice([0, 1, 1, 1, 2])))
        lines.append(f"total {total}: {rng.randint(-3, 12) / 10}{where and ' if '}{where}")
    lines += [rng.choice(kinds)() for _ in range(rng.randint(0, 5))]
    if rng.random() < 0.3:
        scope = rng.choice(["", f" if {conditions(1)[0]}"])
        lines.append(f"require {rng.choice(['cost', 'mass'])} {random_limit(rng)}{scope}")
    return lp.loads("\n".join(lines))


def random_limit(rng):
    return f"{rng.choice(['<', '<=', '<=', '>=', '!='])} {rng.randint(5, 30) / 10}"


def random_given(rng, model, most):
    given = {}
    for name in rng.sample(list(model.variables), rng.randint(0, most)):
        values = model.variables[name]
        given[name] = rng.choice([rng.choice(values), rng.choices(values, k=2)])
    for total in model.totals:
        if rng.random() < 0.25:
            given[total.name] = rng.choice([random_limit(rng), random_limit(rng), ">= 1, <= 2.2"])
    return given


def feasible_rows(model, *givens):
    rows = np.array(list(product(*map(range, model.space.sizes))), dtype=np.int16)
    for given in givens:
        rows = rows[Feasibility.of(conditioned_on(model, given)).allowed(rows)]
    return rows


def check_reason(model, reason, given, asked):
    def can_have(names, model=model):
        return len(feasible_rows(model, asked, {name: given[name] for name in names})) > 0

    def with_only(places):
        return model.with_constraints(each for each in model.constraints if each.place in places)

    assert not len(feasible_rows(model, asked, reason.given))
    assert all(can_have(reason.given.keys() - {name}) for name in reason.given)
    assert len(reason.rules) == len(reason.places)
    assert not can_have(reason.given, with_only(reason.places))
    assert all(can_have(reason.given, with_only(set(reason.places) - {at})) for at in reason.places)
    by_size = (
        [set(own) for own in combinations(given, size) if can_have(given.keys() - set(own))]
        for size in range(1, len(given) + 1)
    )
    smallest = next(filter(None, by_size), [])
    assert sorted(map(sorted, reason.repairs)) == sorted(map(sorted, smallest))
    for name, amount in reason.budgets.items():
        assert len(
            feasible_rows(
                model, *(own | {name: amount} if name in own else own for own in (given, asked))
            )
        )


@pytest.mark.parametrize("seed", some_long(range(70), *range(16, 70)))
def test_options_and_reasons(method, seed):
    rng = random.Random(seed)
    model = random_product(rng)
    history = [{n: rng.choice(own) for n, own in list(model.variables.items())[:4]} for _ in "abc"]
    shop = lp.Configurator(model, history if seed % 2 else None)
    for most in (0, 2, 5):
        given = random_given(rng, model, most)
        rows = feasible_rows(model, given)
        asked = {name: rng.choice(model.variables[name]) for name in [rng.choice("abcdefg")]}
        reason = shop.why_not(asked, given)
        assert reason.possible == (len(feasible_rows(model, given, asked)) > 0)
        if not reason.possible:
            check_reason(model, reason, given, asked)
        if not len(rows):
            with pytest.raises(lp.InfeasibleError) as caught:
                shop.options(given)
            check_reason(model, caught.value, given, {})
            continue
        now = shop.options(given)
        for (name, values), codes in zip(model.variables.items(), rows.T):
            assert now.possible[name] == tuple(values[code] for code in sorted(set(codes)))
            assert now.suggested[name] in (*now.possible[name], None)
        assert now.count == (None if method == "solver" else len(rows))
        for total in model.totals:
            sums = total.units_of_rows(rows).tolist()
            ends = [Fraction(total.amount(units)) for units in (min(sums), max(sums))]
            assert [Fraction(str(end)) for end in now.totals[total.name]] == ends
        assert list(model.point(shop.complete(given))) in rows.tolist()


SHAPES = [
    {"sizes": (2, 3)},
    {"sizes": (2, 3), "budget": True},
    {"sizes": (2, 4), "partial": True, "wider": 2, "tidy": True},
    {"sizes": (3,), "classes": True, "budget": True},
    {"sizes": (2, 3), "cyclic": True, "wider": 1},
]


@pytest.mark.parametrize("seed", some_long(range(70), *range(15, 70)))
def test_without_a_history_the_completion_is_undominated(method, seed):
    model = random_model(seed, constraints=3, variables=5, **SHAPES[seed % len(SHAPES)])
    given = random_given(random.Random(seed), replace(model, totals=()), 1)
    points = list(map(tuple, feasible_rows(model, given).tolist()))
    shop, oracle = lp.Configurator(model), Oracle(model)
    if not points:
        with pytest.raises(lp.InfeasibleError):
            shop.complete(given)
        return
    outcome = shop.complete(given)
    assert model.point(outcome) in points
    assert not any(oracle.dominates(other, model.point(outcome)) for other in points)
    assert all(own in (outcome[name], None) for name, own in shop.options(given).suggested.items())
    if seed % len(SHAPES) < 2:  # every order is total, so there is no tie to break
        assert shop.options(given).suggested == lp.best(model, given=given, top=1).optima[0].outcome


@pytest.mark.parametrize("seed", some_long(range(20), *range(4, 20)))
def test_without_a_history_the_completion_has_the_most_utility(method, seed):
    rng = random.Random(seed)
    model = random_product(rng)
    worths = [f"{name} = {rng.choice(own)}" for name, own in model.variables.items()]
    worths += [f"{worths[0]}, {worths[1]}"] * (seed % 2)
    terms = "".join(f"\nutility {where}: {rng.randint(-9, 9)}" for where in worths)
    model, given = lp.loads(lp.dumps(model) + terms), {"cost": "<= 3"}
    rows = feasible_rows(model, given)
    assert lp.Configurator(model).why_not(given).possible == bool(len(rows))
    if len(rows):
        outcome = lp.Configurator(model).complete(given)
        assert list(model.point(outcome)) in rows.tolist()
        assert model.utilities(model.encode([outcome]))[0] == model.utilities(rows).max()
