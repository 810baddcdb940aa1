from itertools import permutations, product
from math import log

import numpy as np
import pytest

import logicpref as lp
from logicpref.base import graph
from logicpref.learning.cpnet.acyclic import choose_acyclic
from logicpref.learning.cpnet.evidence import Evidence
from logicpref.learning.cpnet.formulas import likeliest_table
from logicpref.learning.cpnet.table_to_rules import rules_for
from logicpref.model.cpnet.net import Net
from logicpref.solvers.deadline import Deadline


def score(data, x, parents, orders, noise):
    total = 0
    for better, worse, weight in zip(data.better.tolist(), data.worse.tolist(), data.weight):
        if better[x] != worse[x]:
            rows = [orders[tuple(o[p] for p in parents)] for o in (better, worse)]
            agreeing = sum(row.index(better[x]) < row.index(worse[x]) for row in rows)
            total += weight * [log(2 * noise), 0, log(2 - 2 * noise)][agreeing]
    return total


def assert_optimal(net, data, x, parents, noise):
    size = net.space.sizes[x]
    contexts = list(product(*(range(net.space.sizes[p]) for p in parents)))
    learned = {}
    for context in contexts:
        below = net.moves.flips[x].order(dict(zip(parents, context)))
        learned[context] = sorted(range(size), key=lambda v, below=below: -below[v].bit_count())
    tables = product(permutations(range(size)), repeat=len(contexts))
    best = max(score(data, x, parents, dict(zip(contexts, t)), noise) for t in tables)
    assert score(data, x, parents, learned, noise) == pytest.approx(best, abs=1e-3)


@pytest.mark.parametrize(
    ("sizes", "parents"), [((2, 2, 2, 2), (1, 2, 3)), ((3, 3), (1,)), ((4, 2), (1,))]
)
def test_maxsat_finds_the_best_table_for_given_parents(sizes, parents):
    rng = np.random.default_rng(0)
    variables = {f"x{i}": list("abcd"[:size]) for i, size in enumerate(sizes)}
    for noise in [0.01, 0.1, 0.3, 0.45] * 3:
        better, worse = rng.integers(sizes, size=(2, 40, len(sizes)))
        data = lp.build(variables, better=better, worse=worse, weights=rng.uniform(0.2, 3, 40))
        cells = Evidence(data.space, data.comparisons, 0).cells(parents)
        rules = rules_for(cells, likeliest_table(cells, noise, Deadline()), guess=True)
        net = Net(data.space, tuple(rules))
        assert_optimal(net, data.comparisons, 0, parents, noise)


def test_each_learned_table_is_optimal_at_the_reported_noise():
    for seed in range(3):
        target = lp.generate_net(6, max_parents=2, seed=seed)
        data = lp.generate_comparisons(target, 300, flips=3, noise=0.2, seed=seed).data
        learned = lp.learn(data, method="noisy", max_parents=2)
        for x, parents in learned.model.net.parents.items():
            assert_optimal(learned.model.net, data.comparisons, x, parents, learned.noise)


@pytest.mark.parametrize(("noise", "least"), [(0.2, 0.97), (0.3, 0.9)])
@pytest.mark.parametrize(
    "seed", [11, *(pytest.param(seed, marks=pytest.mark.long) for seed in (12, 13))]
)
def test_fresh_noisy_data(noise, least, seed):
    target = lp.generate_net(20, seed=seed)
    sample = lp.generate_comparisons(target, 2000, noise=noise, seed=seed)
    learned = lp.learn(sample.data)
    fit = lp.evaluate(learned.model, lp.generate_comparisons(target, 1000).data, engine="reason")
    assert learned.method == "noisy"
    assert learned.model.net.acyclic
    assert fit.entailed >= least * 1000
    assert fit.contradicted <= 20
    assert learned.noise == pytest.approx(noise, abs=0.03)
    assert len(set(learned.errors) ^ set(sample.reversed)) < 0.1 * len(sample.reversed)


@pytest.mark.parametrize("seed", range(3))
def test_pure_noise_gives_next_to_no_edges(seed):
    target = lp.generate_net(20, seed=seed)
    better, worse = np.random.default_rng(seed).integers(2, size=(2, 2000, 20))
    coin_flips = lp.generate_comparisons(target, 2000, noise=0.5, seed=seed).data
    for data in (coin_flips, lp.build(target.variables, better=better, worse=worse)):
        assert sum(map(len, lp.learn(data, method="noisy").model.parents.values())) <= 2


def test_a_heavy_comparison_outweighs_light_ones():
    text = "var x: a, b\n" + "compare (a) > (b)\n" * 3 + "compare (b) > (a) weight 10"
    learned = lp.learn(lp.loads(text), method="noisy")
    assert learned.errors == (0, 1, 2)
    assert "prefer x: b > a  # support 10, against 3" in lp.dumps(learned.model)


def test_at_the_time_limit_it_still_returns_a_net():
    data = lp.generate_comparisons(lp.generate_net(10), 500, noise=0.1).data
    learned = lp.learn(data, method="noisy", timeout=0)
    assert not learned.complete
    assert learned.entailed > learned.contradicted


def test_the_chosen_parents_have_no_cycle_and_no_easy_improvement():
    rng = np.random.default_rng(0)
    for _ in range(50):
        scores = [
            {(): 0.0}
            | {
                tuple(rng.choice(np.delete(range(6), x), 2, False).tolist()): rng.random()
                for _ in "abc"
            }
            for x in range(6)
        ]
        chosen = choose_acyclic(scores)
        assert len(graph.strongly_connected_components(chosen)) == 6
        for x, options in enumerate(scores):
            for parents in (p for p in options if options[p] > options[chosen[x]]):
                assert len(graph.strongly_connected_components(chosen | {x: parents})) < 6


@pytest.mark.parametrize(
    ("name", "least", "noise"),
    [
        ("clean_20", 0.99, 0),
        ("clean_100", 0.99, 0),
        ("clean_ternary_12", 0.97, 0),
        ("noisy20_20", 0.97, 0.2),
        ("noisy30_20", 0.9, 0.3),
    ],
)
@pytest.mark.long
def test_reference_data(data, name, least, noise):
    learned = lp.learn(lp.load(data / "learning" / f"{name}.train.cpn"))
    fit = lp.evaluate(
        learned.model, lp.load(data / "learning" / f"{name}.test.cpn"), engine="reason"
    )
    assert fit.entailed >= least * fit.comparisons
    assert fit.contradicted <= 0.02 * fit.comparisons
    assert learned.noise == pytest.approx(noise, abs=0.03)


def test_ten_values_are_ordered_by_local_search():
    rng = np.random.default_rng(0)
    better, worse = np.sort(rng.integers(10, size=(2, 3000, 1)), axis=0)
    wrong = rng.random(3000) < 0.2
    better[wrong], worse[wrong] = worse[wrong], better[wrong]
    data = lp.build({"x": list("abcdefghij")}, better=better, worse=worse)
    learned = lp.learn(data, method="noisy")
    assert learned.complete
    assert f"prefer x: {' > '.join('abcdefghij')}  #" in lp.dumps(learned.model)


@pytest.mark.parametrize(("comparisons", "noise"), [(8000, 0.1), (300, 0.1), (4000, 0.5)])
def test_ten_values_get_their_parents_and_no_others(comparisons, noise):
    target = lp.generate_net(6, max_parents=2, values=10, seed=2)
    data = lp.generate_comparisons(target, comparisons, noise=noise, seed=2).data
    found = lp.learn(data, method="noisy").model.parents
    if noise == 0.5:
        assert not any(found.values())
    elif comparisons == 300:
        assert all(set(found[name]) <= set(target.parents[name]) for name in found)
    else:
        assert found == target.parents
