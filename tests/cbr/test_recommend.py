import weakref
from dataclasses import dataclass
from itertools import product

import numpy as np
import pytest

import logicpref as lp
from logicpref.cbr.casebase import CaseBase
from logicpref.cbr.distances import Hamming
from logicpref.cbr.grid import Grid
from logicpref.cbr.retrieval import Retriever
from logicpref.cbr.solutions import SolutionSpace
from logicpref.cbr.vote import posteriors, ranking
from logicpref.cbr.vote.posteriors import PosteriorQuery
from logicpref.experiments.cbr import Plan, cbr_study
from logicpref.experiments.search import random_case
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.parts.feedback import from_comparisons
from logicpref.solvers.deadline import Deadline
from tests.oracle import Oracle
from tests.theories import random_model

SONGS = """
labels calm, loud
feature tempo: number
feature genre: rock, jazz
feature size: s < m < l
case a (tempo = 60, genre = jazz, size = s)
case b (tempo = 180, genre = rock, size = l)
case c (genre = rock)
case unrated (tempo = 61, genre = jazz, size = s)
compare {calm} > {calm, loud} ~ {} > {loud} in a
solution {loud} in b
compare {loud} > {} in c
forbid size = m, calm = yes
"""


def test_distances_over_every_kind_of_feature():
    cases = lp.loads(SONGS.replace("case unrated", "#")).cases
    problem = cases.problem({"tempo": 60, "genre": "jazz", "size": "m"})
    assert Retriever(cases).distances(problem) ** 2 == pytest.approx([1, 4 + 1 + 1, 2 + 1 + 1])
    raw = Retriever(cases, scale=False).distances(cases.problem({"tempo": 100}))
    assert raw**2 == pytest.approx([40**2, 80**2, (40**2 + 80**2) / 2])


@pytest.mark.parametrize("search", ["vote", "hill", "exact", "enumerate", "compare"])
@pytest.mark.parametrize("distance", ["hamming", "jaccard"])
def test_the_nearest_case_with_feedback_decides(search, distance):
    model = lp.loads(SONGS)
    options = {"k": 1, "search": search, "distance": distance}
    slow = lp.recommend(model, {"tempo": 61, "genre": "jazz"}, **options)
    assert [neighbour.case for neighbour in slow.neighbours] == ["a"]
    assert slow.solutions[0].outcome == {"calm": "yes", "loud": "no"}
    assert min(slow.solutions[0].confidence.values()) > 0.5
    assert len(slow.solutions) == 4
    fast = lp.recommend(model, {"tempo": 170, "size": "l"}, **options)
    assert fast.solutions[0].outcome == {"calm": "no", "loud": "yes"}
    items = {"lullaby": {"calm"}, "anthem": {"loud"}, "silence": set()}
    limited = lp.recommend(model, {"tempo": 61, "size": "m"}, items=items, **options)
    assert limited.forbidden == ("lullaby",)
    assert {solution.name for solution in limited.solutions} == {"anthem", "silence"}


@pytest.mark.parametrize("wasted_cells", [0, 10**6])
def test_the_ranking_is_the_cheapest_feasible_outcomes(wasted_cells, monkeypatch):
    monkeypatch.setattr(ranking, "_MOST_WASTED_CELLS", wasted_cells)
    monkeypatch.setattr(ranking, "_ENUMERATED", 0)
    for seed in range(15):
        model = random_model(seed, sizes=[2, 3], variables=5, constraints=4)
        oracle, space = Oracle(model), model.space
        costs = np.random.default_rng(seed).random(len(space.owners))
        expected = sorted(
            filter(oracle.feasible, oracle.points), key=lambda p: costs[space.offsets + p].sum()
        )
        assert ranking.cheapest_first(costs, Feasibility.of(model), 8, Deadline()) == expected[:8]


def test_messages_come_close_to_the_exact_posterior():
    errors = []
    for seed in range(10):
        model = random_case(10, 20, 10, seed)
        feedback = from_comparisons(model.comparisons)._replace(case=np.zeros(20, int))
        query = PosteriorQuery(feedback, 1, np.full(20, 0.5), 10.0, np.empty(0))
        arguments = query, Hamming(Grid(SolutionSpace(model))), Deadline()
        rough, exact = (
            posteriors.normalised(model.space, np.exp(method(*arguments)[0]))
            for method in (posteriors._by_messages, posteriors._by_enumeration)
        )
        errors.append(np.abs(rough - exact).mean())
    assert np.mean(errors) < 0.05


def test_the_vote_works_past_enumeration():
    rng = np.random.default_rng(0)
    names = [f"l{i}" for i in range(60)]
    ideals = rng.random((2, 60)) < 0.5
    lines = ["labels " + ", ".join(names), "feature f: number"]
    for group, case in product(range(2), range(10)):
        lines.append(f"case c{group}{case} (f = {group * 100 + case})")
        for pair in rng.random((40, 2, 60)) < 0.5:
            ranked = sorted(pair, key=lambda outcome: (outcome != ideals[group]).sum())
            sets = ["{" + ", ".join(np.array(names)[outcome]) + "}" for outcome in ranked]
            lines.append(f"compare {' > '.join(sets)} in c{group}{case}")
    model = lp.loads("\n".join(lines))
    best = lp.recommend(model, {"f": 104}, k=10).solutions[0]
    assert (np.array(model.point(best.outcome)) != ideals[1]).sum() <= 2


@pytest.mark.long
def test_the_papers_picture_on_emotions(data):
    model = lp.load(data / "multilabel" / "emotions.arff")
    summary = cbr_study(model, Plan(["supervised", "hill", "vote"]), 2, 0, 1)["summary"]
    loss = {(row["agent"], row["pairs"], row["k"]): row["hamming_loss"] for row in summary}
    supervised = loss["supervised", None, 3]
    assert loss["hill", 7, 3] > loss["hill", 15, 3] > loss["hill", 30, 3] > supervised
    assert loss["vote", 30, None] < supervised
    assert loss["vote", 15, None] < supervised + 0.005


@dataclass
class ScaledHamming:
    """A dataclass that can change, and so cannot be hashed."""

    scale: float

    def __call__(self, first, second):
        return self.scale * sum(first[name] != second[name] for name in first)


def test_a_distance_need_not_be_hashable_and_may_change():
    model = lp.loads("labels a, b\ncase c\ncompare {a} > {b} > {} in c")
    distance = ScaledHamming(0.5)
    before = lp.recommend(model, distance=distance)
    distance.scale = 0.01
    after = lp.recommend(model, distance=distance)
    assert after == lp.recommend(lp.loads(lp.dumps(model)), distance=ScaledHamming(0.01)) != before


def test_a_case_base_is_fitted_once_and_goes_with_its_model(examples):
    model = lp.load(examples / "recipes.cpn")
    fitted = weakref.ref(CaseBase.of(model))
    assert CaseBase.of(model) is fitted()
    del model
    assert fitted() is None


def sparse_cases(cases=150, labels=16):
    """Each case has one label, drawn at random."""
    rng = np.random.default_rng(0)
    text = f"labels {', '.join(f'y{at}' for at in range(labels))}\nfeature f: number\n"
    for at in range(cases):
        text += f"case c{at} (f = {rng.random()})\nsolution {{y{rng.integers(labels)}}} in c{at}\n"
    return lp.loads(text)


def test_the_vote_stays_near_no_label_where_the_features_are_uninformative():
    plan = Plan(agents=["vote"], settings=[(15, 10.0)])
    (row,) = cbr_study(sparse_cases(), plan, repeats=1, seed=0, jobs=1)["summary"]
    assert row["hamming_loss"] <= 1.05 * row["no_label_loss"]


def test_chosen_pairs_do_better_than_as_many_random_ones(examples):
    plan = Plan(agents=["vote", "ask"], settings=[(4, 20.0)])
    study = cbr_study(lp.load(examples / "moods.arff"), plan, repeats=2, seed=0, jobs=1)
    vote, ask = (row["hamming_loss"] for row in study["summary"])
    assert ask < vote


def test_a_run_that_is_cut_off_has_no_loss(clock):
    clock.tick = 1.0
    plan = Plan(agents=["supervised", "vote"], settings=[(7, 5.0)], k=3, total_timeout=20)
    supervised, vote = cbr_study(sparse_cases(), plan, repeats=1, seed=0, jobs=1)["summary"]
    assert supervised["hamming_loss"] > 0
    assert vote["hamming_loss"] is None
