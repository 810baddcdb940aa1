import random
from dataclasses import replace
from itertools import combinations, pairwise, product

import numpy as np
import pytest

import logicpref as lp
from benchmarks.nets import random_theory, traded_by_worth
from logicpref.base import limits
from logicpref.catalogue.items import catalogue_of_codes
from logicpref.feasibility import search
from logicpref.model.cpnet.flips.by_rules import RuleFlips
from logicpref.model.domain.conditions import Condition
from logicpref.model.parts.utility import Term, utilities
from logicpref.optimize import dominators
from logicpref.optimize.lexicographic import ranking_functions_for
from logicpref.ranking import dominance, dominance_matrix
from logicpref.reasoning.consistency import cycles
from logicpref.reasoning.consistency.stages import has_no_cyclic_component, stages
from logicpref.reasoning.proofs.forms import changes_in
from logicpref.solvers.deadline import Allowance
from logicpref.solvers.sat import Sat
from tests.against_oracle import hold_best, hold_consistency, hold_rank, undominated
from tests.conftest import some_long
from tests.oracle import Oracle
from tests.theories import EVERY_KIND, THEORIES, random_model


@pytest.mark.parametrize("kind", EVERY_KIND)
@pytest.mark.parametrize("near_rivals", [True, False])
def test_best_agrees_with_brute_force(kind, near_rivals, monkeypatch, seeds):
    if not near_rivals:
        monkeypatch.setattr(dominators.Dominators, "nearby", lambda *_: None)
    for seed in seeds(12):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind], constraints=seed % 6))
        hold_best(oracle, {"x0": "v0"} if seed % 3 == 0 else {})


@pytest.mark.parametrize("with_rules", [True, False])
def test_a_utility_orders_the_front_whether_or_not_the_net_agrees(with_rules):
    for seed in range(10):
        rng = random.Random(seed)
        model = random_model(seed, **EVERY_KIND["partial"], constraints=1)
        if not with_rules:
            model = replace(model, net=replace(model.net, rules=()))
        conditions = [tuple(Condition(x, 1) for x in rng.sample(range(6), 2)) for _ in range(8)]
        oracle = Oracle(replace(model, utility=tuple(Term(c, rng.gauss()) for c in conditions)))
        front = undominated(oracle, list(filter(oracle.feasible, oracle.points)))
        worth = sorted(utilities(oracle.model.utility, model.space.stack(list(front))))[::-1]
        assert [each.utility for each in lp.best(oracle.model, top=4).optima] == pytest.approx(
            worth[:4]
        )


def test_a_clash_is_minimal_and_a_concession_names_its_constraint(examples):
    text = "labels a, b, c\nforbid a = yes\nforbid c = yes\nforbid a = no, b = yes\nforbid b = no"
    with pytest.raises(lp.InfeasibleError) as caught:
        lp.best(lp.loads(text))
    assert [place.line for place in caught.value.places] == [2, 4, 5]
    (optimum,) = lp.best(lp.load(examples / "dinner.cpn"), given={"wine": "white"}).optima
    (concession,) = optimum.concessions
    assert (concession.variable, concession.preferred) == ("main", "meat")
    assert concession.blocked_by[0].endswith("dinner.cpn:13")


def test_a_search_that_gives_up_is_not_complete(monkeypatch):
    model = random_model(0, **EVERY_KIND["cyclic"])
    assert lp.best(model, timeout=0) == lp.Front((), complete=False, timed_out=True)
    monkeypatch.setattr(limits, "WALKED_CELLS", 0)
    assert not lp.consistency(model)
    assert lp.best(model) == lp.Front((), complete=False, timed_out=True, too_large=True)


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_rank_and_the_drawn_order_agree_with_brute_force(kind):
    for seed in range(8):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind], constraints=seed % 2))
        points = random.Random(seed).choices(oracle.points, k=25)
        hold_rank(oracle, points)
        items = catalogue_of_codes(oracle.model, oracle.model.space.stack(points))
        tests = dominance.Dominance(items, Allowance(None))
        whole = dominance_matrix.DominanceMatrix(tests, tests.completions.cells(np.arange(25)))
        whole.decide_all_pairs()
        assert whole.entailed.rows().tolist() == [
            [oracle.entails(a, b) for b in points] for a in points
        ]


def test_an_undecided_pair_is_reported(examples):
    model = lp.load(examples / "paper.cpn")
    items = {"a": model.queries[0].better, "b": model.queries[0].worse}
    assert [each.undecided for each in lp.rank(model, items, timeout=0)] == [(), ("a",)]
    assert [each.layer for each in lp.rank(model, items)] == [1, 2]


def test_rank_is_the_same_in_parallel(monkeypatch):
    monkeypatch.setattr(dominance, "_PARALLEL_WORK", 100)
    model, items = lp.generate_net(12), np.random.default_rng(0).integers(2, size=(80, 12))
    alone, parallel = ({r.name: r.layer for r in lp.rank(model, items, jobs=j)} for j in (1, 2))
    assert alone == parallel


@pytest.mark.parametrize(
    "kind", ["cyclic", "cyclic-partial", "wild", "wild-cyclic", "wild-classes"]
)
@pytest.mark.parametrize("method", ["both", "walk", "sat"])
def test_consistency_agrees_with_brute_force(kind, method, monkeypatch, seeds):
    if method == "walk":
        monkeypatch.setattr(cycles, "_SHORT_HORIZONS", ())
    if method == "sat":
        monkeypatch.setattr(limits, "WALKED_STATES", 0)
        monkeypatch.setattr(cycles, "_LONG_HORIZONS", (16,))
    seen = set()
    for seed in seeds(24):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind] | {"variables": 4 + seed // 2 % 2}))
        result = hold_consistency(oracle, verify=method == "both")
        assert result.consistent is not None or method == "sat"
        if result.proof and not isinstance(oracle.net.moves.flips[0], RuleFlips):
            assert len(changes_in(result.proof)) == oracle.shortest_cycle()
        if result.verified:
            assert lp.verify(oracle.model, result.to_json())
        seen.add(result.consistent is False)
    assert seen == {True, False}


@pytest.mark.parametrize("kind", ["tidy", "tidy-classes"])
def test_one_order_of_the_variables_proves_consistency_with_no_search(kind, held_as):
    for seed in range(30):
        assert has_no_cyclic_component(random_model(seed, **THEORIES[kind]).net, lp.Deadline())
    assert has_no_cyclic_component(random_theory(300, 60).net, lp.Deadline())


def test_of_equivalent_outcomes_best_takes_one_that_is_feasible_and_worth_most():
    text = """
    var brand: acme, apex, zed, other
    var size: big, small
    prefer brand: acme > other
    prefer size: big > small
    indifferent brand: acme, apex, zed
    forbid brand = acme, size = big
    """
    (plain,) = lp.best(lp.loads(text)).optima
    assert (plain.outcome, plain.as_good) == ({"brand": "apex", "size": "big"}, {"brand": ("zed",)})
    (rated,) = lp.best(lp.loads(text + "utility brand = zed: 1\nutility brand = acme: 2")).optima
    assert (rated.outcome["brand"], rated.utility, rated.as_good) == ("zed", 1, {})


def test_freed_values_are_not_listed_for_a_move_that_cannot_apply():
    names = ", ".join(f"y{i}" for i in range(40))
    text = f"labels p, q, x, {names}\n"
    text += "prefer x: yes > no if q = no, p = no\nprefer x: yes > no if q = no, p = yes\n"
    moves = lp.loads(text + f"prefer x: no > yes otherwise regardless of p, {names}").net.moves
    assert list(moves.outcomes_above((0, 0, 1, *[0] * 40))) == []


def test_a_long_ring_that_a_switch_always_breaks_is_consistent():
    names = [f"x{i}" for i in range(40)]
    rules = [lp.Prefer("x0", ["a", "b"], {"s": "on"}), lp.Prefer("x1", ["a", "b"], {"s": "off"})]
    for parent, name in pairwise([names[-1], *names]):
        extra = {"x0": {"s": "off"}, "x1": {"s": "on"}}.get(name, {})
        rules += [
            lp.Prefer(name, order, {parent: order[0]} | extra) for order in (["a", "b"], ["b", "a"])
        ]
    assert lp.consistency(lp.build(dict.fromkeys(names, ("a", "b")) | {"s": ["on", "off"]}, rules))


def test_the_reference_cyclic_net(data):
    assert lp.consistency(lp.load(data / "hard" / "cyclic_40.cpn"), verify=True).verified


def test_independent_variables_need_no_search(monkeypatch):
    calls = []
    solve = Sat.solve
    monkeypatch.setattr(Sat, "solve", lambda *arguments: calls.append(1) or solve(*arguments))
    names = [f"x{i}" for i in range(3000)]
    model = lp.build(dict.fromkeys(names, ("a", "b")), [lp.Prefer(n, ["b", "a"]) for n in names])
    front = lp.best(model)
    assert ([set(each.outcome.values()) for each in front.optima], front.complete) == (
        [{"b"}],
        True,
    )
    assert len(calls) < 10


@pytest.mark.parametrize(
    "kind", some_long(["cyclic-partial", "wild", "wild-cyclic", "wild-classes"], "cyclic-partial")
)
def test_a_score_falls_with_every_move_of_its_knot_and_orders_best(kind, monkeypatch):
    monkeypatch.setattr("logicpref.optimize.lexicographic._LARGEST_COMPONENT", 0)
    monkeypatch.setattr(cycles, "_QUICK_TO_ENUMERATE", 0)
    scored = 0
    for seed in range(30):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind], constraints=seed % 4))
        order = stages(oracle.net, lp.Deadline())
        scores = ranking_functions_for(oracle.net, order, lp.Deadline()) or {}
        for stage, terms in scores.items():
            earlier = [x for each in order[: order.index(stage)] for x in each.variables]
            score = dict(zip(oracle.points, utilities(terms, np.array(oracle.points))))
            for a, b in ((p, q) for p in oracle.classes for q in oracle.steps(p)):
                if all(a[x] == b[x] for x in earlier) and any(
                    a[x] != b[x] for x in stage.variables
                ):
                    assert score[a] > score[b]
        if scores:
            hold_best(oracle, {})
        assert hold_consistency(oracle, verify=False).consistent is not None
        scored += bool(scores)
    assert scored >= 2


def test_many_trade_offs_from_one_scale_of_worth_are_consistent_and_have_a_best():
    model = traded_by_worth(30, 60)
    assert max(len(stage.variables) for stage in stages(model.net, lp.Deadline())) > 20
    assert lp.consistency(model)
    assert len(lp.best(model, top=3).optima) == 3


def test_more_guests_than_seats(monkeypatch):
    monkeypatch.setattr(search, "_USUAL_SECONDS", 0)
    guests, seats = [f"g{i}" for i in range(14)], list("abcdefgh")
    text = "".join(f"var {g}: {', '.join(seats)}, none\nutility {g} = none: -1\n" for g in guests)
    for (one, other), seat in product(combinations(guests, 2), seats):
        text += f"forbid {one} = {seat}, {other} = {seat}\n"
    front = lp.best(lp.loads(text), top=2)
    assert [each.utility for each in front.optima] == [-6, -6]


def test_cpsat_finds_the_utilities_that_maxsat_does(monkeypatch):
    models = [random_model(seed, constraints=4, **EVERY_KIND["binary"]) for seed in range(8)]
    utilities = (
        "utility x0 = v0, x1 = v1: 1.5\nutility x2 = v0: -2\nutility x3 = v1, x4 = v0: -0.3\n"
    )
    models = [lp.loads(lp.dumps(model) + utilities) for model in models]

    def worths():
        fronts = [
            lp.best(m, top=None) for m in models if any(map(Oracle(m).feasible, Oracle(m).points))
        ]
        return [[each.utility for each in front.optima] for front in fronts]

    expected = worths()
    monkeypatch.setattr(search, "_USUAL_SECONDS", 0)
    assert worths() == expected


def test_the_json_of_a_front_has_its_outcomes(cli, examples):
    *optima, last = cli("best", examples / "desktop.cpn", "--json").records
    assert lp.best(lp.load(examples / "desktop.cpn")).to_json() == {"optima": optima, **last}
    assert optima and last == {"complete": True}
