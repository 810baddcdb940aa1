"""The branch and bound, and its lower bounds, against enumeration."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import logicpref as lp
from logicpref.cbr.distances import Hamming
from logicpref.cbr.grid import Grid
from logicpref.cbr.ideal import branch_and_bound, exact
from logicpref.cbr.ideal.inference import likelihood_of
from logicpref.cbr.ideal.lower_bounds import lower_bounds_of
from logicpref.cbr.ideal.relaxation import Nodes, Regression, Relaxation
from logicpref.cbr.ideal.searches import SearchResult
from logicpref.cbr.solutions import SolutionSpace
from logicpref.experiments.episodes import noisy_feedback
from logicpref.experiments.search import random_case
from logicpref.feasibility.feasibility import Feasibility
from tests.oracle import Oracle


def surveyed(seed, variables=7):
    """Return a model with varied domains, weights and constraints, and often many pairs."""
    rng = np.random.default_rng(seed)
    sizes = rng.choice([1, 2, 2, 3, 4] if seed % 2 else [2], variables)
    sizes[:2] = 2
    pairs = rng.integers(sizes, size=(2, rng.choice([12, 60, 200]), variables))
    if seed % 5 == 0:
        pairs[1, :, 0] = pairs[0, :, 0]  # no pair differs here
    if seed % 7 == 0:
        pairs[:, ::2, 1] = pairs[:, ::2, 0]  # and these two go together
    names = [f"x{x}" for x in range(variables)]
    values = {name: list("abcd"[:size]) for name, size in zip(names, sizes)}
    distance = Hamming(Grid(SolutionSpace(lp.build(values))))
    data = noisy_feedback(rng, distance, rng.integers(sizes), pairs, rng.choice([1, 5, 30]))
    costs = [(int(rng.integers(-2, 9)), {name: "a"}) for name in names]
    forbid = [{"x0": "a", name: "a"} for name in names[1 : 1 + seed % 3]]
    model = lp.build(
        # Ordered values make the gains fractions, which do not sum to 0.
        {name: lp.Ordered(own) if seed % 4 == 3 else own for name, own in values.items()},
        forbid=forbid + [{"cost": "> 17"}] * (seed % 4 == 1),
        totals={"cost": [*costs, (3, {"x0": "b", "x1": "b"})]},
        better=data.winners,
        worse=data.losers,
        weights=rng.choice([0.5, 1, 3], len(data.weights)) * rng.choice([0.1, 1, 1000]),
        ties=rng.random(len(data.weights)) < 0.1,
    )
    return replace(model, distance_weights={0: 3, 1: 2} if seed % 3 == 0 else {})


def likelihood_in(model):
    return likelihood_of(model, SolutionSpace(model), Feasibility.of(model), None, None, 100)


def test_a_lower_bound_holds_from_any_point_of_the_relaxation():
    curved = tight = 0
    for seed in range(60):
        rng = np.random.default_rng(seed)
        model = surveyed(seed, 5)
        likelihood = likelihood_in(model)
        regression = Regression(likelihood)
        free = rng.permutation(likelihood.separated)[: rng.integers(1, 5)]
        values = rng.integers(model.space.sizes, size=(3, 5)).T.astype(np.int16)
        low, beta, high = np.sort(rng.random((3, 3)) * rng.choice([3, 20, 100]), axis=0)
        exists = regression.exists[:, free, np.newaxis]
        amounts = rng.random((*exists.shape[:2], 3)) ** 6 * exists
        centred = beta * (amounts / amounts.sum(axis=0) - exists / exists.sum(axis=0))
        nodes = Nodes(values, np.full(3, -np.inf), low, high, beta, centred)
        relaxation = Relaxation.of(regression, free, values)
        bounds = lower_bounds_of(relaxation, nodes, regression.reach[free].sum(axis=0))
        curved += bounds.penalty.all()

        fillings = np.array(list(product(*map(range, regression.sizes[free]))))
        for node, share in product(range(3), (0, 0.3, 1)):
            outcomes = np.tile(values[:, node], (len(fillings), 1))
            outcomes[:, free] = fillings
            at = low[node] + share * (high[node] - low[node])
            costs = bounds.costs[fillings, np.arange(len(free)), node].sum(axis=1)
            claimed = bounds.constant[node] + (bounds.linear[node] + costs) * at
            claimed += bounds.square[node] * at**2
            losses = likelihood.losses(outcomes, at)
            assert (claimed <= losses).all()
            assert bounds.least(nodes)[node] <= losses.min()
            tight += (claimed > 0.99 * losses).any()
    assert curved > 25
    assert tight > 100


@pytest.mark.parametrize("seed", range(40))
def test_it_finds_the_optimum_from_the_worst_start(seed, monkeypatch):
    model = surveyed(seed)
    best = lp.ideal(model, search="enumerate")

    def worst(likelihood, deadline):
        outcomes = model.space.numbered(0, model.space.size)
        outcomes = outcomes[likelihood.grid.feasible.allowed(outcomes)]
        losses, betas = likelihood.score(outcomes)
        return SearchResult(likelihood.best_of(outcomes[[np.where(betas > 0, losses, 0).argmax()]]))

    monkeypatch.setattr(exact, "hill", worst)
    monkeypatch.setattr(branch_and_bound, "_MOST_NODES", [128, 2][seed % 3 == 1])
    found = lp.ideal(model, search="convex")
    tolerance = likelihood_in(model).tolerance
    assert found.status == "optimal"
    assert found.log_likelihood == pytest.approx(best.log_likelihood, abs=tolerance)
    assert found.bound >= best.log_likelihood * (1 + 1e-9)
    assert Oracle(model).feasible(model.point(found.outcome))


def test_a_search_that_is_cut_short_at_any_point_has_a_true_bound(clock):
    model = random_case(12, 30, 4, 3)
    best = lp.ideal(model, search="enumerate").log_likelihood
    clock.tick = 1
    results = [lp.ideal(model, search="convex", timeout=looks) for looks in range(0, 400, 25)]
    assert all(each.log_likelihood <= best + 1e-9 <= each.bound + 2e-9 for each in results)
    assert [results[0].status, results[-1].status] == ["feasible", "optimal"]


def test_fifty_labels_are_proved():
    model = random_case(50, 500, 10, 0)
    assert lp.ideal(model).status == "optimal"
