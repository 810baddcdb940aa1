"""The searches over numbers, ordered values and taxonomies, against their definitions."""

import pytest

import logicpref as lp
from logicpref.cbr import likelihood
from logicpref.cbr.ideal import exact, searches
from logicpref.solvers.deadline import deadline_for
from tests.cbr.ideal.test_branch_and_bound import likelihood_in
from tests.cbr.solution_spaces import Instance

NUMBERS = {"dose", "heat"}


def best_on_a_grid(instance):
    numbers = len(NUMBERS.intersection(instance.parts))
    steps = 400 if len(instance.parts) == 1 else [1, 20, 16][numbers]
    return instance.log_likelihoods(instance.outcomes(steps)).max()


def check(instance, found, best):
    assert instance.is_feasible(found.outcome)
    assert found.log_likelihood == pytest.approx(
        instance.log_likelihoods([found.outcome])[0], abs=1e-5
    )
    assert found.bound is None or found.bound >= best - 1e-7
    assert found.status == "feasible" or found.log_likelihood >= found.bound - 1e-3


@pytest.mark.parametrize(
    "seed", [*range(9), *(pytest.param(seed, marks=pytest.mark.long) for seed in range(9, 30))]
)
def test_every_exact_search_proves_the_likeliest_solution(seed):
    instance = Instance(seed)
    best = best_on_a_grid(instance)
    climbed, *provers = lp.compare_searches(instance.model, every=True)
    assert [each.search for each in provers] == ["exact", "enumerate", "convex", "cpsat"]
    assert [each.status for each in provers] == ["optimal"] * 4
    for found in (climbed, *provers):
        check(instance, found, best)


@pytest.mark.parametrize("seed", range(40, 49))
@pytest.mark.parametrize("search", ["enumerate", "convex", "cpsat"])
def test_they_find_it_without_hill_climbing(seed, search, monkeypatch):
    def poor(likelihood, deadline):
        outcomes = likelihood.space.numbered(0, likelihood.space.size)
        outcomes = outcomes[likelihood.grid.feasible.allowed(outcomes)]
        losses, betas = likelihood.score(likelihood.grid.rows(outcomes))
        return searches.SearchResult(
            likelihood.best_of(outcomes[[(losses * (betas > 0)).argmax()]])
        )

    monkeypatch.setattr(exact, "hill", poor)
    monkeypatch.setattr(searches, "hill", poor)
    instance = Instance(seed, pairs=10)
    found = lp.ideal(instance.model, search=search)
    assert found.status == "optimal"
    check(instance, found, best_on_a_grid(instance))


@pytest.mark.parametrize("search", ["enumerate", "convex"])
def test_a_search_for_numbers_that_is_cut_short_claims_no_more_than_it_proved(search, clock):
    instance = Instance(2, pairs=30)
    best = lp.ideal(instance.model).log_likelihood
    clock.tick = 0.1
    results = [
        lp.ideal(instance.model, search=search, timeout=seconds)
        for seconds in (0, 1, 1.5, 2, 4, 9999)
    ]
    for found in results:
        check(instance, found, best)
    assert [results[0].status, results[-1].status] == ["feasible", "optimal"]


def test_a_step_of_hill_climbing_stops_when_time_is_up(monkeypatch):
    monkeypatch.setattr(likelihood, "cells_at_once", lambda distance: 1)
    scored, score = [], likelihood.Likelihood.score
    monkeypatch.setattr(
        likelihood.Likelihood, "score", lambda self, rows: scored.extend(rows) or score(self, rows)
    )
    model = lp.loads("numbers dose, heat\nsolution (1, 5)\nsolution (2, 3)\nsolution (4, 4)")
    searches.hill(likelihood_in(model), deadline_for(0))
    assert len(scored) == 2  # the median, and the first chunk around it


def test_the_likeliest_number_may_be_none_of_the_data():
    text = "numbers dose\ncompare (10) ~ (25)\ncompare (10) > (0)\ncompare (25) > (40)"
    found = lp.ideal(lp.loads(text))
    assert (found.outcome, found.status, found.undetermined) == ({"dose": 17.5}, "optimal", ())


def test_a_number_that_the_data_leaves_open_is_near_the_winners():
    found = lp.ideal(lp.loads("numbers dose\nrange dose: 0 to 100\ncompare (12.5) > (20)"))
    assert (found.outcome, found.undetermined) == ({"dose": 12.5}, ("dose",))


@pytest.mark.parametrize("number", [0, 0.37, 530.25, 999.9, 1000])
def test_a_known_number_is_its_own_ideal(number):
    model = lp.loads(f"numbers dose\nrange dose: 0 to 1000\nsolution ({number})")
    assert lp.ideal(model).outcome == {"dose": number}


@pytest.mark.parametrize("stated", ["", "range dose: 0 to 1000000"])
@pytest.mark.parametrize(
    "numbers", [[7], [7, 7], [5, 6, 7, 8, 9], [*range(15)], [6, 7, 7, 8, 9000]]
)
def test_the_ideal_of_known_numbers_is_in_their_middle(stated, numbers):
    model = lp.loads("\n".join(["numbers dose", stated, *(f"solution ({n})" for n in numbers)]))
    assert lp.ideal(model).outcome["dose"] == pytest.approx(7, abs=1)


def test_each_of_many_known_numbers_is_found():
    known = {f"y{at}": at + 0.5 for at in range(12)}
    model = lp.loads(f"numbers {', '.join(known)}\nsolution {tuple(known.values())}")
    assert lp.ideal(model).outcome == known


def test_a_users_distance_gets_numbers_and_proves_nothing_about_them():
    def ratio(a, b):
        return abs(a["dose"] / b["dose"] - b["dose"] / a["dose"])

    model = lp.loads("numbers dose\ncompare (4) ~ (16)\ncompare (4) > (1)\ncompare (16) > (64)")
    found = lp.ideal(model, distance=ratio)
    assert found.outcome["dose"] == pytest.approx(8, abs=0.05)
    assert (found.status, found.bound) == ("feasible", None)


def test_a_users_distance_gets_no_number_beyond_the_range():
    seen = set()

    def apart(a, b):
        seen.update([a["dose"], b["dose"]])
        return abs(a["dose"] - b["dose"])

    lp.ideal(lp.loads("numbers dose\nsolution (1)\nsolution (2)\nsolution (8)"), distance=apart)
    assert (min(seen), max(seen)) == (1, 8)


def test_a_range_that_clashes_is_cited():
    model = lp.loads("numbers dose\nrange dose: 1 to 9\nrequire dose > 20\ncompare (2) > (3)")
    with pytest.raises(lp.InfeasibleError, match=r"the range of dose \(1 to 9\)"):
        lp.ideal(model)


def test_bins_are_named_where_they_are_declared():
    model = lp.loads("var price: low, high\nbins price: 10\ncompare (3) > (12)")
    assert lp.ideal(model).outcome == {"price": "low"}
