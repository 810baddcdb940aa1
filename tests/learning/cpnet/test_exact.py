import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import logicpref as lp
from logicpref.base.masks import mask_of
from logicpref.learning.cpnet import exact
from logicpref.learning.cpnet.conflicts import conflicts, hitting_sets
from logicpref.learning.cpnet.evidence import Evidence
from logicpref.learning.cpnet.formulas import fitting_table
from logicpref.solvers.deadline import Deadline
from tests.oracle import Oracle
from tests.theories import KINDS, random_model


def transparent_data(kind, seed, number=80):
    oracle = Oracle(random_model(seed, **KINDS[kind]))
    pairs = [pair for pair in oracle.pairs(seed, number) if oracle.transparent(*pair)]
    better, worse = (np.array(side) for side in zip(*pairs))
    return lp.build(oracle.model.variables, better=better, worse=worse), pairs


@pytest.mark.parametrize("kind", ["binary", "multi-valued", "partial"])
@pytest.mark.parametrize("guess", [True, False])
def test_transparent_data_is_always_learned(kind, guess):
    for seed in range(20):
        data, pairs = transparent_data(kind, seed)
        model = lp.learn(data, method="exact", guess=guess).model
        oracle = Oracle(lp.loads(lp.dumps(model)))
        assert all(oracle.transparent(*pair) for pair in pairs)
        assert model.net.acyclic
        assert max(map(len, model.parents.values())) <= 3


@pytest.mark.parametrize("kind", ["binary", "multi-valued"])
def test_conflicts_rule_out_only_sets_that_do_not_fit(kind):
    ruled_out = 0
    for seed in range(9):
        data, _ = transparent_data(kind, seed, 200)
        for x in range(len(data.space)):
            evidence = Evidence(data.space, data.comparisons, x)
            masks = conflicts(evidence)
            for parents in combinations(set(range(len(data.space))) - {x}, 2):
                if not all(mask & mask_of(parents) for mask in masks):
                    ruled_out += 1
                    assert fitting_table(evidence.cells(parents), Deadline()) is None
    assert ruled_out > 50


def test_each_hitting_set_comes_once():
    rng = random.Random(0)
    for _ in range(200):
        masks = [rng.getrandbits(8) for _ in range(rng.randrange(6))]
        allowed, size = rng.sample(range(8), 6), rng.randrange(5)
        found = hitting_sets(masks, mask_of(allowed), size, Deadline())
        sets = combinations(sorted(allowed), size)
        expected = [s for s in sets if all(mask & mask_of(s) for mask in masks)]
        assert sorted(tuple(sorted(s)) for s in found) == expected


def test_plenty_of_data_gives_no_needless_parent():
    target = lp.generate_net(12, seed=3)
    model = lp.learn(lp.generate_comparisons(target, 3000).data).model
    for x, true in target.net.moves.flips.items():
        assert set(model.net.parents[x]) == set(true.essential.parents)


@pytest.mark.parametrize("comparisons", [300, 6000])
def test_guessed_parents_lose_no_net_and_add_no_parent(comparisons):
    target = lp.generate_net(60, seed=comparisons)
    data = lp.generate_comparisons(target, comparisons).data
    model = lp.learn(data, method="exact").model
    assert lp.evaluate(model, data, engine="reason").entailed == comparisons
    if comparisons > 1000:
        for x, true in target.net.moves.flips.items():
            assert set(model.net.parents[x]) == set(true.essential.parents)


@pytest.mark.parametrize("guess", [None, (0, 1, 2)])
def test_a_wrong_guess_of_parents_or_none_only_costs_time(guess, monkeypatch):
    monkeypatch.setattr(exact, "_MANY_VARIABLES", 0)
    monkeypatch.setattr(exact, "guess_parents", lambda *_: guess)
    data = lp.generate_comparisons(lp.generate_net(12, seed=3), 1000).data
    model = lp.learn(data, method="exact").model
    assert lp.evaluate(model, data, engine="reason").entailed == 1000


def test_no_fit_names_comparisons_without_which_one_fits():
    sample = lp.generate_comparisons(lp.generate_net(10), 600, noise=0.005)
    with pytest.raises(lp.NoFitError, match=r"method=.noisy.") as caught:
        lp.learn(sample.data, method="exact")
    assert caught.value.rows == sample.reversed
    rest = sample.data.comparisons[np.delete(np.arange(600), caught.value.rows)]
    assert lp.learn(replace(sample.data, comparisons=rest), method="exact").undecided == 0


def test_running_out_of_time_is_not_a_failure_to_fit():
    data = lp.generate_comparisons(lp.generate_net(10), 100).data
    with pytest.raises(lp.UndecidedError):
        lp.learn(data, method="exact", timeout=0)


def test_rules_are_merged_and_show_their_support():
    data = lp.loads(
        """
        var p: a, b, c, d
        var x: u, v
        compare (a, u) > (b, u) > (c, u)
        compare (a, u) > (a, v) weight 2
        compare (b, u) > (b, v)
        compare (c, v) > (c, u)
        compare (d, v) ~ (d, u)
        """
    )
    learned = lp.learn(data, method="exact")
    assert (learned.method, learned.comparisons, learned.ties) == ("exact", 6, 1)
    assert lp.dumps(learned.model).splitlines()[-3:] == [
        "prefer x: u > v if p in {a, b}  # support 3",
        "prefer x: v > u if p = c  # support 1",
        "prefer x: u > v otherwise  # no data: a guess",
    ]
    assert "otherwise" not in lp.dumps(lp.learn(data, guess=False).model)
