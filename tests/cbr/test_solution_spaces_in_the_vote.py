"""`recommend`, `ask --problem` and the study over numbers, ordered values and taxonomies."""

import numpy as np
import pytest

import logicpref as lp
from logicpref.cbr.distances import Hamming
from logicpref.cbr.grid import Grid, vote_grid
from logicpref.cbr.retrieval import Retriever
from logicpref.cbr.solutions import SolutionSpace
from logicpref.cbr.vote import posteriors
from logicpref.experiments.cbr import Plan, cbr_study
from logicpref.solvers.deadline import Deadline
from logicpref.views.cbr import CbrView
from tests.cbr.solution_spaces import Instance, doses, spelled, true_dose


@pytest.mark.parametrize("seed", range(10))
def test_the_distance_is_that_of_the_definition(seed):
    instance = Instance(seed, pairs=6)
    model, solutions = instance.model, SolutionSpace(instance.model)
    winners, losers, *_ = solutions.feedback(model.comparisons)
    distance = Hamming(Grid(solutions), model.distance_weights)
    expected = np.array(
        [[instance.distance(a, b) for _, b in instance.pairs] for a, _ in instance.pairs]
    )
    assert distance(winners, losers) == pytest.approx(expected)
    assert distance.paired(winners, losers) == pytest.approx(expected.diagonal())


@pytest.mark.parametrize("seed", [3, 4, 5, 13, 14, 15, 25, 35])
def test_the_vote_ranks_by_the_expected_distance_from_the_known_solutions(seed):
    """With very many neighbours that all count alike, the prior plays no part."""
    instance = Instance(seed)
    known = [instance.random() for _ in range(3)]
    cases = (
        f"case k{at}\nsolution {spelled(o)} in k{at} weight {500 * (at + 2)}"
        for at, o in enumerate(known)
    )
    statements = [line for line in lp.dumps(instance.model).splitlines() if "compare" not in line]
    found = lp.recommend(lp.loads("\n".join([*statements, *cases])), k=4500, top=6).solutions

    def expected(outcome):
        return np.average([instance.distance(outcome, each) for each in known], weights=[2, 3, 4])

    best = sorted(map(expected, instance.outcomes(1)))[:6]
    assert all(instance.is_feasible(each.outcome) for each in found)
    assert [expected(each.outcome) for each in found] == pytest.approx(best, abs=0.02)
    assert [each.distance for each in found] == pytest.approx(best, abs=0.03)


@pytest.mark.parametrize("seed", [4, 5, 6, 7])
def test_messages_come_close_to_the_exact_posterior_of_graded_variables(seed):
    model = Instance(seed, pairs=12).model
    solutions = SolutionSpace(model)
    grid = vote_grid(solutions, is_hamming=True)
    prior = posteriors.normalised(grid.extended, np.ones(len(grid.extended.owners)))
    query = posteriors.PosteriorQuery(
        solutions.feedback(model.comparisons), 1, prior, 8.0, np.empty(0)
    )
    rough, exact = (
        posteriors.normalised(grid.extended, np.exp(method(query, Hamming(grid), Deadline())[0]))[0]
        for method in (posteriors._by_messages, posteriors._by_enumeration)
    )
    graded = np.array(grid.extended.sizes)[grid.extended.owners] > 2
    assert np.abs(rough - exact)[graded].sum() < 0.2


@pytest.mark.parametrize("pairs", [0, 15])
def test_numbers_come_with_intervals_that_hold(pairs):
    model, rng = doses(300, pairs=pairs), np.random.default_rng(1)
    errors, held = [], []
    for x in rng.random(200):
        found, truth = lp.recommend(model, {"x": x}), true_dose(x, rng)
        low, high = found.intervals["dose"]
        errors.append(abs(found.solutions[0].outcome["dose"] - true_dose(x)))
        held.append(low <= truth <= high)
    assert np.mean(errors) < 4  # The noise has a standard deviation of 8.
    assert 0.72 < np.mean(held) < 0.9


def sorted_by_price():
    """Return 200 cases whose price is their size, in that order. Their side says nothing."""
    cases = (f"case c{n} (size = {n}, side = {n % 2})\nsolution ({n}) in c{n}" for n in range(200))
    return "numbers price\nfeature size: number\nfeature side: 0, 1\n" + "\n".join(cases)


@pytest.mark.parametrize("search", ["vote", "exact"])
@pytest.mark.parametrize("problem", [{}, {"side": "1"}])
def test_few_features_do_not_pick_the_first_rows_of_a_sorted_table(search, problem):
    found = lp.recommend(lp.loads(sorted_by_price()), problem, search=search)
    low, high = found.intervals["price"]
    assert found.solutions[0].outcome["price"] == pytest.approx(100, abs=10)
    assert 0.72 < (high - low) / 200 < 0.92


def test_cases_that_share_places_are_summed_up_once():
    model = lp.loads(sorted_by_price())
    lines = CbrView(model).recommendation(lp.recommend(model, {"side": "1"}, k=15))
    text = "\n".join(line for line in lines if isinstance(line, str))
    assert "c1 (0.00), c3 (0.00)" in text
    assert "The last 100 are equally near, and together count as 15." in text


def test_a_problem_that_says_nothing_gets_a_wide_interval():
    model = doses(300)
    (low, high), (least, most) = (
        lp.recommend(model, p).intervals["dose"] for p in ({"x": 0.5}, {})
    )
    assert most - least > 2 * (high - low)


@pytest.mark.parametrize("search", ["vote", "hill", "exact", "cpsat"])
@pytest.mark.parametrize(
    ("given", "holds"),
    [
        ("<= 30", lambda n: n == 30),
        ("< 30", lambda n: 29 <= n < 30),
        (500, lambda n: n == 500),
        ("> 500", lambda n: 500 < n < 501),
    ],
)
def test_a_given_limit_moves_the_number_and_its_interval(search, given, holds):
    found = lp.recommend(doses(40), {"x": 0.9}, k=4, given={"dose": given}, search=search)
    assert len(found.solutions) == 1
    assert all(map(holds, [found.solutions[0].outcome["dose"], *found.intervals["dose"]]))


def test_a_sure_number_is_at_no_negative_distance():
    cases = (f"case c{x} (x = {x})\nsolution (3) in c{x}" for x in range(40))
    model = lp.loads("numbers y\nfeature x: number\n" + "\n".join(cases))
    assert lp.recommend(model, {"x": 5}).solutions[0].distance == 0


def test_the_number_of_a_lone_neighbour_comes_back():
    model = lp.loads(
        "numbers y\nfeature x: number\ncase a (x = 1)\ncase b (x = 9)\n"
        "solution (12.37) in a\nsolution (95) in b"
    )
    assert lp.recommend(model, {"x": 2}, k=1).solutions[0].outcome == {"y": 12.37}


def test_an_uneven_distance_of_a_user_shifts_the_number():
    def too_much_is_worse(solution, ideal):
        excess = (solution["dose"] - ideal["dose"]) / 100
        return max(5 * excess, -excess)

    model = doses(60)
    usual, careful = (
        lp.recommend(model, {"x": 0.5}, distance=d) for d in (None, too_much_is_worse)
    )
    assert careful.solutions[0].outcome["dose"] < usual.solutions[0].outcome["dose"] - 3


def test_items_in_another_unit_are_ranked_by_their_amounts(write, cli):
    cases = write(
        "a.cpn", "numbers mass\ncase c\nsolution (1.5kg) in c\ncase d\nsolution (1.7kg) in d"
    )
    items = write("a.csv", "id,mass\nlight,2 g\nright,1600 g\nheavy,3000 g\n")
    first, *_ = cli("recommend", cases, "--items", items, "--json").records
    assert (first["name"], first["intervals"]) == ("right", {"mass": [1500, 1700]})
    assert "1500 g to 1700 g" in cli("recommend", cases, "--items", items).out


def test_a_kind_can_win_where_none_of_its_members_does():
    text = "labels feta, brie, gouda\n" + "".join(
        f"case c{at}\nsolution {{{name}}} in c{at}\n"
        for at, name in enumerate(["feta", "brie", "gouda", "feta", "brie"] * 3)
    )
    plain, with_kind = lp.loads(text), lp.loads(text + "kind cheese: feta, brie, gouda")
    on = [
        list(lp.recommend(m, k=15).solutions[0].outcome.values()).count("yes")
        for m in (plain, with_kind)
    ]
    assert on == [0, 1]
    vegan = lp.recommend(with_kind, given={"cheese": "no"}).solutions
    assert [set(each.outcome.values()) for each in vegan] == [{"no"}]


def test_features_in_a_taxonomy_differ_by_their_path():
    cases = lp.loads(
        "labels a\nfeature f: roman, sicilian, thai\nkind italian of f: roman, sicilian\n"
        "case r (f = roman)\ncase s (f = sicilian)\ncase t (f = thai)\ncase blank"
    ).cases
    distances = Retriever(cases).distances(cases.problem({"f": "roman"}))
    assert distances**2 == pytest.approx([0, 4 / 9, 1, 13 / 27])


def test_an_interview_starts_near_the_vote_and_follows_the_answers():
    model = doses(100)
    low, high = lp.recommend(model, {"x": 0.5}).intervals["dose"]
    interview = lp.Interview(model, problem={"x": 0.5})
    start = interview.pick["dose"]
    while not interview.settled:
        first, second = (
            abs(side["dose"] - high) for side in (interview.question.a, interview.question.b)
        )
        interview.answer("a" if first < second else "b")
    assert low < start < high
    assert abs(interview.pick["dose"] - high) < (high - start) / 2
    assert lp.loads(lp.dumps(interview.model)).has_utility


@pytest.mark.parametrize("seed", [5, 8, 9])
def test_an_interview_takes_every_kind_of_variable(seed):
    instance = Instance(seed, pairs=30)
    interview = lp.Interview(instance.model, problem={})
    voted = lp.recommend(instance.model).solutions[0].outcome
    assert instance.is_feasible(interview.pick)
    assert instance.distance(interview.pick, voted) < 0.15


def test_the_study_takes_numbers():
    plan = Plan(["supervised", "hill", "vote", "ask"], [(15, 20.0)], k=5)
    for row in cbr_study(doses(50), plan, 1, 0, 1)["summary"]:
        assert row["hamming_loss"] < 0.7 * row["no_label_loss"]
