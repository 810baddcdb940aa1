"""The branch and bound, and its lower bounds, against enumeration."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import logicpref as lp
from logicpref.cbr.distances import Hamming
from logicpref.cbr.grid import Grid
from logicpref.cbr.ideal import branch_and_bound, curvature, exact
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


def constrained(seed, variables=7):
    """Return a model with budgets, counts, formulas and a table that some solution satisfies."""
    rng = np.random.default_rng([seed, 1])
    model = surveyed(seed, variables)
    space = model.space
    witness = space.decode(tuple(rng.integers(space.sizes).tolist()))

    def tests(count):
        chosen = rng.choice(variables, count, replace=False)
        return [(space.names[x], str(rng.choice(space[x].values))) for x in chosen]

    def spelled(tests, between=", "):
        return between.join(f"{name} = {value}" for name, value in tests)

    def met(tests):
        return sum(witness[name] == value for name, value in tests)

    lines = [f"var {each.name}: {', '.join(each.values)}" for each in space.variables]
    for name in ("cost", "mass"):
        parts = [(int(rng.integers(-3, 10)), tests(size)) for size in [1] * 9 + [2, 2]]
        lines += [f"total {name}: {amount} if {spelled(own)}" for amount, own in parts]
        lines.append(f"total {name}: 2")
        amount = 2 + sum(amount for amount, own in parts if met(own) == len(own))
        relation = rng.choice(["<=", "<=", ">=", "="])
        scope = f" if {spelled(tests(1))}" * (rng.random() < 0.2)
        lines.append(f"require {name} {relation} {amount}{scope}")
    counted, both = tests(4), tests(2)
    number = met(counted) + (met(both) == 2)
    head = rng.choice(["at most", "at least", "exactly"])
    rules = [
        f"require {head} {number} of ({spelled(counted)}, ({spelled(both, ' and ')}))",
        f"require x2 = {witness['x2']} or ({spelled(tests(2), ' and ')})",
        f"allow (x0, x1): ({witness['x0']}, {witness['x1']}), (a, b), (b, a)",
    ]
    stated = lp.loads("\n".join(lines + [rule for rule in rules if rng.random() < 0.5]))
    return replace(model, constraints=stated.constraints, totals=stated.totals)


def test_every_feasible_solution_is_within_the_budgets():
    ruled_out = 0
    for seed in range(40):
        model = constrained(seed, 5)
        likelihood = likelihood_in(model)
        outcomes = model.space.numbered(0, model.space.size)
        prices = Regression(likelihood).prices
        is_within = (prices[:, outcomes, np.arange(5)].sum(axis=-1) <= 0).all(axis=0)
        assert is_within[likelihood.grid.feasible.allowed(outcomes)].all()
        ruled_out += not is_within.all()
    assert ruled_out > 20


@pytest.mark.parametrize("cutoff", [0, np.inf], ids=["64 bits", "32 bits"])
def test_a_lower_bound_holds_from_any_point_of_the_relaxation(cutoff):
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
        multipliers, penalty = rng.random((len(regression.prices), 3)), rng.random((len(free), 3))
        nodes = Nodes(values, np.zeros(3), low, high, beta, centred, multipliers, penalty)
        bounds = lower_bounds_of(Relaxation.of(regression, free, values), nodes, cutoff)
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
            is_feasible = likelihood.grid.feasible.allowed(outcomes)
            assert (claimed <= losses)[is_feasible].all()
            assert (bounds.least(nodes)[node] <= losses)[is_feasible].all()
            tight += (claimed > 0.99 * losses).any()
    assert curved > 25
    assert tight > 100


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_the_bound_on_the_least_eigenvalue_is_true_and_close(precision):
    rng = np.random.default_rng(0)
    for size, columns in [(2, 1), (5, 5), (5, 100), (40, 30), (40, 400)]:
        rows = rng.normal(size=(4, size, columns))
        matrices = (rows @ rows.swapaxes(1, 2)).astype(precision)
        exactly = np.linalg.eigvalsh(matrices.astype(float))
        found, _ = curvature._least_eigenvalues(matrices)
        assert (found <= exactly[:, 0]).all()
        assert (found >= exactly[:, 0] - 0.03 * exactly[:, -1]).all()


@pytest.mark.parametrize(
    "seed", [*range(18), *(pytest.param(seed, marks=pytest.mark.long) for seed in range(18, 60))]
)
@pytest.mark.parametrize("made", [surveyed, constrained])
def test_it_finds_the_optimum_from_the_worst_start(made, seed, monkeypatch):
    model = made(seed)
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


def priced(labels, pairs, seed):
    """Return a random case in which a solution may cost a tenth of the price of all the labels."""
    model = random_case(labels, pairs, 10, seed)
    prices = np.random.default_rng(seed).integers(1, 10, labels).tolist()
    stated = lp.build(
        labels=model.space.names,
        totals={"cost": [(price, {name: "yes"}) for price, name in zip(prices, model.space.names)]},
        forbid=[{"cost": f"> {sum(prices) // 10}"}],
    )
    return replace(model, constraints=stated.constraints, totals=stated.totals)


def test_a_tight_budget_is_proved_with_no_more_pairs_than_labels():
    assert lp.ideal(priced(50, 50, 0)).status == "optimal"


@pytest.mark.long
def test_a_hundred_labels_are_proved():
    for model in (random_case(100, 1000, 10, 3), priced(100, 200, 3), priced(100, 2000, 3)):
        assert lp.ideal(model, timeout=None).status == "optimal"
