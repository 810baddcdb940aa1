import random
from collections import Counter
from contextlib import nullcontext
from functools import partial
from itertools import product

import numpy as np
import pytest

import logicpref as lp
from logicpref.base import graph
from logicpref.base.masks import cover, members, pack
from logicpref.model.domain.conditions import meets
from tests.oracle import Oracle, changed, closure
from tests.theories import KINDS, random_model

PARENTS = [f"p{i}" for i in range(60)]


@pytest.mark.parametrize("kind", KINDS)
def test_flips_are_what_the_rules_say(kind, held_as):
    for seed in range(5):
        oracle = Oracle(random_model(seed, **KINDS[kind]))
        for point, (x, flips) in product(oracle.points, oracle.model.net.moves.flips.items()):
            below = oracle.below(point, x, point[x])
            assert set(members(flips.order(point)[point[x]])) == below
            assert flips.given({0: point[0]}).essential.order(point) == flips.order(point)
            assert below <= set(members(flips.reach[point[x]]))
            assert closure(point[x], partial(targets, flips.moves, point, x)) == below
            gaps = sum(meets(point, gap) for gap in flips.unordered_contexts())
            assert gaps == (not any(flips.order(point)))


def targets(moves, point, x, value):
    here = changed(point, x, value)
    return [v for move in moves if move.applies(here) for v in members(move.sets[0].values)]


def test_cubes_partition_the_wanted_cells():
    rng = np.random.default_rng(0)
    for _ in range(50):
        wanted = rng.random(rng.integers(1, 4, size=4)) < 0.6
        times = np.zeros(wanted.shape, dtype=int)
        for cube in cover(wanted.shape, pack(wanted)):
            times[np.ix_(*map(members, cube))] += 1
        assert (times == wanted).all()


def test_blocks_are_the_strong_components_parents_first():
    rng = np.random.default_rng(0)
    for _ in range(50):
        parents = {x: rng.choice(8, rng.integers(3), replace=False).tolist() for x in range(8)}
        block_of = {
            x: at
            for at, block in enumerate(graph.strongly_connected_components(parents))
            for x in block
        }
        for x in parents:
            for y in closure(x, parents.get):
                assert block_of[y] <= block_of[x]
                assert (block_of[y] == block_of[x]) == (x in closure(y, parents.get))


def wide(*rules):
    """x0 has the 60 parents p0, p1, ..., all of which the first rule tests."""
    lines = [f"var {name}: a, b" for name in ["x0", *PARENTS]]
    lines += [f"prefer {name}: a > b" for name in PARENTS]
    lines.append("prefer x0: a > b if " + ", ".join(f"{name} = a" for name in PARENTS))
    return lp.loads("\n".join([*lines, *rules]))


def test_a_rule_with_sixty_parents_works_everywhere(tmp_path):
    model = wide("prefer x0: b > a otherwise")
    best, second, third = ["a"] * 61, ["b", *"a" * 60], ["a", "b", *"a" * 59]
    assert lp.check(model).warnings == ()
    for engine in ("auto", "sat"):
        yes = lp.entails(model, second, third, engine=engine, verify=True)
        no = lp.entails(model, second, best, engine=engine, verify=True)
        assert (bool(yes), yes.verified, bool(no), no.verified) == (True, True, False, True)
    assert [list(each.outcome.values()) for each in lp.best(model).optima] == [best]
    assert [each.name for each in lp.rank(model, [third, best, second])] == ["1", "2", "0"]
    assert lp.evaluate(model, lp.generate_comparisons(model, 50).data).entailed == 50
    lp.dump(model, tmp_path / "net.xml")
    assert lp.entails(lp.load(tmp_path / "net.xml"), second, third)


def test_a_clash_among_sixty_parents_is_found():
    assert wide("prefer x0: b > a if p59 = b").parents["x0"] == tuple(PARENTS)
    with pytest.raises(lp.InputError, match="the rules of x0 form a cycle when p"):
        wide("prefer x0: b > a if p59 = a")


def test_clashes_agree_with_brute_force(held_as):
    rng = random.Random(0)
    domains = dict.fromkeys("xpqr", ("a", "b", "c"))
    seen = Counter()
    for _ in range(300):
        rules = []
        for _ in range(rng.randint(2, 6)):
            when = {p: rng.sample("abc", rng.randint(1, 2)) for p in "pqr" if rng.random() < 0.6}
            rules.append(lp.Prefer("x", rng.sample("abc", 2), when, otherwise=not when))
        clashes = any(has_cycle(rules, dict(zip("pqr", row))) for row in product("abc", repeat=3))
        with pytest.raises(lp.InputError, match="form a cycle") if clashes else nullcontext():
            lp.build(domains, rules)
        seen[clashes] += 1
    assert min(seen[True], seen[False]) > 50


def has_cycle(rules, context):
    met = [r for r in rules if r.when and all(context[p] in r.when[p] for p in r.when)]
    edges = [rule.order for rule in met or [r for r in rules if r.otherwise]]
    return any(v in closure(v, lambda u: [b for a, b in edges if a == u]) for v in "abc")


@pytest.mark.parametrize(
    "rule",
    [
        lp.Prefer("a", ["x"]),
        lp.Prefer("a", ["x", "x"]),
        lp.Prefer("a", ["x", "z"]),
        lp.Prefer("a", ["x", "y"], {"a": "x"}),
        lp.Prefer("a", ["x", "y"], {"b": "yes"}, otherwise=True),
    ],
)
def test_build_refuses_a_bad_rule(rule):
    with pytest.raises(lp.InputError):
        lp.build({"a": ["x", "y"]}, [rule], labels=["b"])


def test_every_form_of_an_outcome():
    model = lp.build(labels=["a", "b"], outcomes={"both": {"a", "b"}})
    forms = ["both", {"a", "b"}, ["yes", "yes"], {"b": "yes", "a": "yes"}, np.array([1, 1])]
    assert model.encode(forms).tolist() == [[1, 1]] * 5
    for bad in ["neither", [1, 1], ["yes"], {"a": "yes"}, np.array([0, 2]), np.array([0.5, 1]), 3]:
        with pytest.raises(lp.InputError):
            model.encode([bad])
