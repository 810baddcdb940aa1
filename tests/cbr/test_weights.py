"""A weighted row of an ARFF file, or a weighted `solution`, counts like so many repeats."""

import numpy as np
import pytest

import logicpref as lp
from logicpref.cbr.retrieval import nearest_by_count
from logicpref.experiments.cbr import Plan, cbr_study
from logicpref.experiments.episodes import Episodes
from tests.conftest import ROOT

ONE_LABEL = "@relation 'r: -C 1'\n@attribute a {0,1}\n@attribute x numeric\n@data\n"
PROBLEM = {"x": 0.3, "y": -20, "kind": "p"}


@pytest.fixture
def weighted_and_repeated(write):
    """Makes a random case base twice: with weights from 0 to `most`, and with repeated rows."""

    def make(seed, labels=3, rows=14, most=5):
        rng = np.random.default_rng(seed)
        head = f"@relation 'r: -C {labels}'\n"
        head += "".join(f"@attribute l{at} {{0,1}}\n" for at in range(labels))
        head += "@attribute x numeric\n@attribute y numeric\n@attribute kind {p,q}\n@data\n"
        weighted = repeated = head
        for row in range(rows):
            x, y = rng.normal(), rng.normal(scale=50)
            cells = [*(1 * (rng.normal(size=labels) < x)).tolist(), x]
            cells += ["?" if row % 5 == 1 else y, rng.choice(["p", "q", "?"])]
            sparse = ", ".join(f"{at} {cell}" for at, cell in enumerate(cells) if cell != 0)
            line = f"{{{sparse}}}" if row % 2 else ",".join(map(str, cells))
            weight = rng.integers(most + 1)
            weighted += f"{line}, {{{weight}}}\n"
            repeated += f"{line}\n" * weight
        return lp.load(write("weighted.arff", weighted)), lp.load(write("repeated.arff", repeated))

    return make


@pytest.mark.parametrize("search", ["vote", "hill", "exact", "enumerate", "convex", "cpsat"])
@pytest.mark.parametrize(
    "rows",
    [
        "1,1,{100}\n0,1,{1}\n0,1,{1}",
        "0,1,{20}\n0,1\n1,1,{100}",
        "{1 1}\n{1 1}\n{0 1, 1 1},{100}",
        "0,1,{0.01}\n0,1,{0.01}\n1,1,{0.98}",
        "0,1,{1.1}\n1,1,{1.2}",
        "0,1,{1e11}\n0,1,{1e-300}\n1,1,{1e12}",
        "1,1,{100}\n" + "0,1\n" * 80,
    ],
    ids=["first", "last", "sparse", "shares", "fractions", "extremes", "against many"],
)
def test_the_heavier_side_wins(write, rows, search):
    model = lp.load(write("a.arff", ONE_LABEL + rows))
    assert lp.recommend(model, {"x": 1}, search=search).solutions[0].outcome == {"a": "yes"}
    assert lp.ideal(model).outcome == {"a": "yes"}


def test_the_command_says_how_often_a_neighbour_counts(cli, write):
    path = write("a.arff", ONE_LABEL + "0,1\n1,2,{100}\n0,3")
    assert "case1 (0.00), case2 (" in (out := cli("recommend", path, "--problem", "x=1").out)
    assert "counted 14 times" in out
    first = cli("recommend", path, "--problem", "x=1", "--json").records[0]
    assert first["outcome"] == {"a": "yes"}
    assert [each["count"] for each in first["neighbours"]] == [1, 14]


@pytest.mark.parametrize(
    ("labels", "most", "k"), [(3, 5, None), (3, 5, 4), (10, 5, None), (3, 90, 99)]
)
def test_the_vote_is_that_of_repeated_rows(weighted_and_repeated, labels, most, k):
    """Ten labels need belief propagation, and over 300 rows are fitted by a sample."""
    for seed in range(2):
        models = weighted_and_repeated(seed, labels, most=most)
        ours, theirs = (lp.recommend(model, PROBLEM, k=k) for model in models)
        assert sum(each.count for each in ours.neighbours) == pytest.approx(len(theirs.neighbours))
        assert ours.neighbours[-1].distance == pytest.approx(theirs.neighbours[-1].distance)
        assert ours.solutions[0].outcome == theirs.solutions[0].outcome
        assert ours.solutions[0].confidence == pytest.approx(
            theirs.solutions[0].confidence, abs=1e-4
        )


@pytest.mark.parametrize("search", ["hill", "enumerate", "convex", "cpsat"])
def test_the_likelihood_is_that_of_repeated_rows(weighted_and_repeated, search):
    for seed in range(3):
        models = weighted_and_repeated(seed)
        ours, theirs = (lp.recommend(m, PROBLEM, search=search).searches[0] for m in models)
        assert ours.log_likelihood == pytest.approx(theirs.log_likelihood, abs=1e-3)
        ours, theirs = (lp.ideal(model, search=search) for model in models)
        assert ours.log_likelihood == pytest.approx(theirs.log_likelihood, abs=1e-3)


def test_an_interview_starts_as_with_repeated_rows(weighted_and_repeated):
    ours, theirs = (lp.Interview(model, problem=PROBLEM) for model in weighted_and_repeated(0))
    assert ours.pick == theirs.pick
    assert ours.confidence == pytest.approx(theirs.confidence, abs=0.01)


def test_the_study_is_that_of_repeated_rows(weighted_and_repeated):
    plan = Plan(agents=("supervised", "hill", "vote"), settings=[(5, 10.0)], k=3)
    ours, theirs = (cbr_study(m, plan, 1, 0, 1) for m in weighted_and_repeated(1, rows=8))
    assert ours == theirs


def test_huge_weights_are_met_in_proportion(write, monkeypatch):
    monkeypatch.setattr("logicpref.experiments.episodes._MOST_REPEATED", 40)
    model = lp.load(write("a.arff", ONE_LABEL + "1,1,{3e11}\n0,2,{1e11}"))
    assert np.bincount(Episodes.of(model, 0, scale=True).truths[:, 0]).tolist() == [10, 30]


def test_learning_near_a_problem_counts_a_weighted_case_as_several():
    text = "labels a\nfeature x: number\n" + "".join(
        f"case c{x} (x = {x})\ncompare {{a}} > {{}} in c{x}\n" for x in range(5)
    )
    for weight, cases in ((1, ("c0", "c1", "c2")), (2, ("c0", "c1")), (3, ("c0",))):
        model = lp.loads(text + f"solution {{a}} in c0 weight {weight}")
        assert lp.learn(model, problem={"x": 0}, k=3).cases == cases


def test_of_one_case_s_solutions_the_heavier_wins():
    model = lp.loads("labels a\ncase c\nsolution {} in c\nsolution {a} in c weight 3")
    assert lp.recommend(model).solutions[0].outcome == {"a": "yes"}
    assert lp.ideal(model, case="c").beta == pytest.approx(np.log(3))


def test_very_many_equally_near_cases_are_sampled_by_weight():
    counts = np.repeat([1.0, 4.0], 1000)
    near = nearest_by_count(np.zeros(2000), counts, 15)
    assert len(near.cases) == 300
    assert near.counts[near.cases < 1000].sum() == pytest.approx(3)
    assert near.counts.sum() == pytest.approx(15)


def test_numbers_keep_the_weights():
    model = lp.loads("numbers price\nsolution (1)\nsolution (1)\nsolution (2.5) weight 9")
    assert lp.ideal(model).outcome == {"price": 2.5}


def test_the_stored_weighted_solutions_still_open_whole():
    model = lp.load(ROOT / "tests" / "stored" / "weighted_solutions.cpn")
    assert [solution.weight for solution in model.cases.solutions] == [12, 0.5, 1, 2]
    assert lp.loads(lp.dumps(model)) == model
    assert lp.recommend(model, {"tempo": 60}).solutions[0].outcome == {"calm": "yes", "loud": "no"}


@pytest.mark.parametrize("weight", ["0", "-1", "1e13", "many"])
def test_a_wrong_weight_of_a_solution_is_an_error_at_its_place(weight):
    with pytest.raises(lp.InputError, match=r":2:21: "):
        lp.loads(f"labels a\nsolution {{a}} weight {weight}")
