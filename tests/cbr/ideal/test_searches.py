import csv
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

import logicpref as lp
from logicpref.cbr.distances import distance_for
from logicpref.cbr.grid import Grid
from logicpref.cbr.ideal import exact, inference
from logicpref.cbr.ideal.median import median
from logicpref.cbr.ideal.searches import SearchResult
from logicpref.cbr.solutions import SolutionSpace
from logicpref.experiments.search import random_case
from logicpref.feasibility.feasibility import Feasibility
from logicpref.solvers.deadline import Deadline
from tests.oracle import Oracle


def instance(seed, variables=6):
    rng = np.random.default_rng(seed)
    sizes = rng.choice([2, 2, 3, 4] if seed % 2 else [2], variables).tolist()
    pairs = int(rng.integers(2, 25))
    better, worse = rng.integers(sizes, size=(2, pairs, variables))
    model = lp.build(
        {f"x{i}": list("abcd"[:size]) for i, size in enumerate(sizes)},
        forbid=[
            {f"x{i}": "a", f"x{j}": "b"}
            for i, j in rng.integers(variables, size=(seed % 4, 2))
            if i != j
        ],
        better=better,
        worse=worse,
        weights=rng.choice([0.5, 1, 3], pairs),
        ties=rng.random(pairs) < 0.15,
    )
    return replace(model, distance_weights={0: 3, 1: 2} if seed % 3 == 0 else {})


def distance(model, a, b):
    weights = [model.distance_weights.get(x, 1) for x in range(len(a))]
    return sum(w for w, u, v in zip(weights, a, b) if u != v) / sum(weights)


def log_likelihood(model, point):
    """Equation (5), at the best beta that a general-purpose optimiser finds."""
    data = model.comparisons
    pairs = zip(data.better, data.worse)
    d = np.array([distance(model, z, point) - distance(model, y, point) for y, z in pairs])

    def loss(beta):
        plain = np.logaddexp(0, -beta * d)
        return data.weight @ np.where(data.tie, (plain + np.logaddexp(0, beta * d)) / 2, plain)

    return -min(loss(0), loss(100), minimize_scalar(loss, bounds=(0, 100)).fun)


@pytest.mark.parametrize("seed", range(8))
def test_enumeration_and_hill_climbing_against_the_formula(seed):
    model = instance(seed, 4)
    oracle = Oracle(model)
    scores = {p: log_likelihood(model, p) for p in oracle.points if oracle.feasible(p)}
    best, climbed = (lp.ideal(model, search=search) for search in ("enumerate", "hill"))
    assert best.log_likelihood == pytest.approx(max(scores.values()), abs=1e-6)
    top = model.point(climbed.outcome)
    near = [s for p, s in scores.items() if sum(a != b for a, b in zip(p, top)) <= 1]
    assert climbed.log_likelihood == pytest.approx(max(near), abs=1e-6)
    assert (climbed.status, climbed.bound) == ("feasible", None)


@pytest.mark.parametrize("seed", range(24))
def test_exact_equals_enumerate(seed):
    model = instance(seed)
    climbed, *provers = lp.compare_searches(model, max_beta=[100, 5][seed % 5 == 0], every=True)
    assert [each.search for each in provers] == ["exact", "enumerate", "convex", "cpsat"]
    for found in provers:
        assert found.status == "optimal"
        assert found.log_likelihood == pytest.approx(provers[1].log_likelihood, abs=1e-3)
        assert found.bound >= provers[1].log_likelihood - 1e-9
        assert found.log_likelihood >= climbed.log_likelihood
        assert Oracle(model).feasible(model.point(found.outcome))


def test_searches_that_disagree_are_a_loud_error(monkeypatch):
    def falsely_proved(likelihood, deadline):
        worst = likelihood.best_of(np.zeros((1, 6), dtype=np.int16))
        return SearchResult(worst, worst.loss, True)

    monkeypatch.setitem(inference._RUN, "convex", falsely_proved)
    with pytest.raises(lp.CrossCheckError, match=r"above the bound .* of convex"):
        lp.compare_searches(random_case(6, 30, 10, 0), every=True)


@pytest.mark.parametrize("seed", range(4))
def test_cpsat_recovers_from_a_poor_start(seed, monkeypatch):
    model = random_case(8, 25, 6, seed)

    def poor(likelihood, deadline):
        outcomes = model.space.numbered(0, 256)
        losses, betas = likelihood.score(outcomes)
        return SearchResult(likelihood.best_of(outcomes[[np.where(betas > 0, losses, 0).argmax()]]))

    monkeypatch.setattr(exact, "hill", poor)
    best = lp.ideal(model, search="enumerate").log_likelihood
    assert lp.ideal(model, search="cpsat").log_likelihood == pytest.approx(best, abs=1e-3)


LABELS = "labels " + ", ".join(f"l{i}" for i in range(40)) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        "compare {l0} > {l1}",
        "compare {l0, l2, l3} > {l1, l5}\ncompare {l1, l5} > {l0, l2, l3}",
        "compare {l0, l2} ~ {l1, l5}\ncompare {l6, l7, l8, l9} > {}",
        "compare {l0} > {l1}\ncompare {l1} > {l2}\ncompare {l2} > {l0}\ncompare {l3, l4} > {}",
    ],
)
def test_plateaus_are_proved(text):
    result = lp.ideal(lp.loads(LABELS + text))
    assert result.status == "optimal"
    assert "l39" in result.undetermined


def test_ties_and_the_cap_are_reported():
    model = lp.loads(
        "labels a, b, c\ncompare {a, b} > {}\nforbid a = yes, b = yes\ncompare {c} > {}"
    )
    for result in lp.compare_searches(model, every=True)[1:]:
        assert result.beta_at_cap
        assert result.undetermined == ()
        assert [tie["a"] != result.outcome["a"] for tie in result.ties] == [True]


def test_a_solution_beats_its_neighbours_and_a_case_brings_its_features():
    model = lp.loads(
        "labels a, b\nfeature f: number\ncase p (f = 1)\ncase q (f = 9)\n"
        "solution {a} in p\nsolution {a, b} in q\nforbid f > 5, a = yes"
    )
    assert lp.ideal(model, case="p").outcome == {"a": "yes", "b": "no"}
    assert lp.ideal(model, case="q", search="hill").outcome["a"] == "no"


def test_out_of_time_is_feasible_with_a_valid_bound():
    model = random_case(12, 60, 8, 0)
    best = lp.ideal(model, search="enumerate").log_likelihood
    for search, timeout in product(inference.SEARCHES[1:], (0, 0.03, 0.1)):
        result = lp.ideal(model, search=search, timeout=timeout)
        assert result.log_likelihood <= best + 1e-9 <= result.bound + 2e-9
        assert result.bound < 0.75 * best
        assert timeout or result.status == "feasible"


def test_other_distances_are_enumerated_or_refused():
    def jaccard(a, b):
        one, other = ({name for name in o if o[name] == "yes"} for o in (a, b))
        return len(one ^ other) / max(1, len(one | other))

    model = random_case(6, 20, 8, 1)
    built_in, own = lp.ideal(model, distance="jaccard"), lp.ideal(model, distance=jaccard)
    assert (own.status, own.outcome) == ("optimal", built_in.outcome)
    assert own.log_likelihood == pytest.approx(built_in.log_likelihood)
    large = random_case(30, 20, 8, 1)
    assert lp.ideal(large, distance="jaccard", search="hill").beta > 0
    with pytest.raises(lp.LimitError, match="outcomes to enumerate"):
        lp.ideal(large, distance="jaccard")
    with pytest.raises(lp.InputError, match="needs a Hamming distance"):
        lp.ideal(large, distance="jaccard", search="convex")


@pytest.mark.parametrize("name", ["weighted", "jaccard"])
def test_the_median_is_the_feasible_minimum(name):
    for seed in range(12):
        model = instance(seed, 5)
        grid = Grid(SolutionSpace(model), Feasibility.of(model))
        oracle, measure, data = (
            Oracle(model),
            distance_for(grid, model.distance_weights, name),
            model.comparisons,
        )
        outcomes = np.vstack([data.better, data.worse])
        weights = np.concatenate([data.weight, -data.weight])
        points = [point for point in oracle.points if oracle.feasible(point)]
        sums = measure(model.space.stack(points), outcomes) @ weights
        found, _ = median(outcomes, weights, measure, Deadline())
        assert sums[points.index(found)] == pytest.approx(sums.min())


@pytest.mark.parametrize("labels", [6, 14, 20, 30, 45])
@pytest.mark.long
def test_reference_optima(data, labels):
    with (data / "ideal" / "optima.tsv").open() as stream:
        rows = {row["file"]: row for row in csv.DictReader(stream, delimiter="\t")}
    row, model = rows[f"labels_{labels}.cpn"], lp.load(data / "ideal" / f"labels_{labels}.cpn")
    for search, key in [("hill", "hill_log_likelihood"), ("exact", "best_log_likelihood")]:
        found = lp.ideal(model, search=search).log_likelihood
        assert found == pytest.approx(float(row[key]), abs=0.002)


def test_feedback_that_cancels_out_under_a_constraint():
    model = lp.loads("labels x, y\nforbid x = no\ncompare {x} > {y}\ncompare {y} > {x}")
    assert {(r.outcome["x"], r.beta) for r in lp.compare_searches(model, every=True)} == {
        ("yes", 0)
    }
