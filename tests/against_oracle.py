"""Holds one answer of each kind against brute force. The tests and the soak run both use these."""

import random
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import logicpref as lp
from tests.oracle import Oracle


def ask(oracle, a, b, **options):
    """The answer, after holding whatever it claims against brute force."""
    answer = lp.entails(oracle.model, np.array(a), np.array(b), **options)
    assert answer.transparent == oracle.transparent(a, b)
    if answer.verdict != "unknown":
        assert bool(answer) == oracle.entails(a, b)
        assert (answer.proof is None) == (oracle.plain(a) == oracle.plain(b))
        assert answer.proof is None or oracle.proof_holds(a, b, answer.proof.to_json())
    return answer


def undominated(oracle, points):
    return {b for b in points if not any(oracle.dominates(a, b) for a in points)}


def hold_best(oracle, given, **goal):
    """The `goal` may be the `least` or the `most` of the first total."""
    space = oracle.model.space
    fixed = space.settings(given).items()
    points = [p for p in oracle.points if oracle.feasible(p) and all(p[x] == v for x, v in fixed)]
    if not points:
        with pytest.raises(lp.InfeasibleError):
            lp.best(oracle.model, given=given, **goal)
        return
    if goal:
        extreme = (min if "least" in goal else max)(oracle.totals(p)[0] for p in points)
        points = [p for p in points if oracle.totals(p)[0] == extreme]
    front = lp.best(oracle.model, given=given, top=None, **goal)
    found = [space.point(optimum.outcome) for optimum in front.optima]
    assert front.complete
    assert set(found) <= set(points)
    assert sorted(map(oracle.plain, found)) == sorted(
        undominated(oracle, set(map(oracle.plain, points)))
    )
    assert lp.best(oracle.model, given=given, top=1, **goal).complete <= (len(found) == 1)
    for point, optimum in zip(found, front.optima):
        assert [Fraction(str(total)) for total in optimum.totals.values()] == oracle.totals(point)
        equals = (p for p in points if oracle.plain(p) == oracle.plain(point))
        changes = ([(x, v) for x, v in enumerate(p) if v != point[x]] for p in equals)
        listed = [(name, value) for name, values in optimum.as_good.items() for value in values]
        assert sorted(change[0] for change in changes if len(change) == 1) == [
            space.settings(dict([each])).popitem() for each in listed
        ]


def hold_rank(oracle, points):
    layers, left = {}, set(filter(oracle.feasible, points))
    while top := undominated(oracle, left):
        layers |= dict.fromkeys(top, 1 + max(layers.values(), default=0))
        left -= top
    ranking = lp.rank(oracle.model, np.array(points))
    assert len(ranking) == len(points)
    for each in ranking:
        point = points[int(each.name)]
        assert (each.layer, each.undecided) == (layers.get(point), ())
        assert bool(each.forbidden_by) == (each.layer is None)
        if each.layer and each.layer > 1:
            assert oracle.dominates(points[int(each.beaten_by)], point)


def hold_consistency(oracle, verify=True):
    result = lp.consistency(oracle.model, verify=verify)
    shortest = oracle.shortest_cycle()
    assert result.consistent in (None, shortest is None)
    if result.proof:
        start = oracle.model.point(result.start)
        (steps,) = result.proof.to_json().values()
        assert oracle.walk(start, steps) == oracle.plain(start)
        assert len(steps) >= shortest
        assert result.verified or not verify
    return result


def edited(model, seed):
    """The model after a random edit: a statement is dropped, turned round, or added."""
    rng = random.Random(seed)
    while True:
        rules = list(model.rules)
        chosen = rules.pop(rng.choice([rng.randrange(len(rules)), -1]))
        name, other = rng.sample(list(model.variables), 2)
        rules += rng.choice(
            [
                [],
                [replace(chosen, order=chosen.order[::-1])] if hasattr(chosen, "order") else [],
                [chosen, lp.Priority([name, other])],
                [chosen, lp.Indifferent(name, model.variables[name][-2:])],
            ]
        )
        shuffled = {name: values[::-1] for name, values in reversed(model.variables.items())}
        with suppress(lp.InputError):
            return lp.build(rng.choice([model.variables, shuffled]), rules)


def hold_diff(old, new):
    oracles = Oracle(old), Oracle(lp.build(old.variables, new.rules))
    points = oracles[0].points
    before, after = (
        {pair for pair in product(points, points) if o.entails(*pair)} for o in oracles
    )
    result = lp.diff(old, new)
    expected = [["same", "less"], ["more", "different"]][bool(after - before)][bool(before - after)]
    assert result.relation == expected
    for examples, pairs in ((result.gained, after - before), (result.lost, before - after)):
        assert bool(examples) == bool(pairs)
        for example in examples:
            a, b = old.point(example.better), old.point(example.worse)
            assert (a, b) in pairs
            for oracle, answer in zip(oracles, (example.old, example.new)):
                assert answer.proof is None or oracle.proof_holds(a, b, answer.proof.to_json())
    return result.relation
