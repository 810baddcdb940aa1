import random
import re
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import logicpref as lp
from logicpref.model.domain.conditions import Condition
from logicpref.model.parts.utility import Term
from logicpref.optimize import lexicographic
from tests.against_oracle import hold_best, hold_rank, undominated
from tests.oracle import Oracle
from tests.theories import EVERY_KIND, random_model


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_best_and_rank_under_a_budget_agree_with_brute_force(kind, seeds, monkeypatch):
    monkeypatch.setattr(lexicographic, "_FEWEST_RELEASED", 1)  # so that small nets hold values too
    for seed in seeds(4):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind], constraints=seed % 3, budget=True))
        hold_best(oracle, {})
        hold_rank(oracle, random.Random(seed).choices(oracle.points, k=10))


@pytest.mark.parametrize("kind", ["partial", "multi-valued", "tidy", "tidy-classes", "wild"])
def test_a_partial_utility_picks_the_best_of_the_front(kind):
    for seed in range(8):
        rng = random.Random(seed)
        model = random_model(seed, **EVERY_KIND[kind], constraints=2, budget=seed % 2)
        rated = rng.sample(range(len(model.space)), 2)
        model = replace(model, utility=tuple(Term((Condition(x, 1),), rng.gauss()) for x in rated))
        oracle = Oracle(model)
        if feasible := list(filter(oracle.feasible, oracle.points)):
            worths = defaultdict(list)
            for point in undominated(oracle, feasible):
                worths[oracle.plain(point)] += model.utilities(np.array([point])).tolist()
            found = [each.utility for each in lp.best(model, top=None).optima]
            assert found == pytest.approx(sorted(map(max, worths.values()), reverse=True))


def test_a_partial_utility_does_not_list_the_whole_front(monkeypatch):
    """Nothing orders the labels, so the front has 2^40 outcomes."""
    labels = ", ".join(f"y{i}" for i in range(40))
    text = f"labels a, b, {labels}\nprefer a: yes > no\nprefer b: yes > no if a = yes\n"
    front = lp.best(lp.loads(text + "utility a = no: 5\nutility y7 = yes: 1"), top=3, timeout=20)
    assert [(each.outcome["a"], each.utility) for each in front.optima] == [("yes", 1)] * 3


def test_the_clash_is_minimal_and_the_budget_is_the_least_that_would_do():
    seen = 0
    for seed in range(40):
        model = random_model(seed, **EVERY_KIND["multi-valued"], constraints=4, budget=True)
        model = lp.loads(lp.dumps(model) + "require cost <= 0.5")
        oracle = Oracle(model)

        def allowed(constraints, oracle=oracle):
            return [p for p in oracle.points if not any(oracle.breaks(p, c) for c in constraints)]

        if allowed(model.constraints):
            continue
        with pytest.raises(lp.InfeasibleError) as caught:
            lp.best(model)
        clash = [each for each in model.constraints if each.place in caught.value.places]
        assert not allowed(clash)
        assert all(allowed(clash[:at] + clash[at + 1 :]) for at in range(len(clash)))
        if advice := re.search(r"Relax (.*) to cost <= (\S+)\.", str(caught.value)):
            lines, amount = set(map(int, re.findall(r":(\d+)", advice[1]))), Fraction(advice[2])
            others = [c for c in model.constraints if c.place.line not in lines]
            assert amount == min(oracle.totals(point)[0] for point in allowed(others))
            budget = caught.value.budgets.get("cost")
            assert Fraction(str(budget)) == amount if len(lines) == 1 else budget is None
            seen += 1
    assert seen > 10


def test_a_budget_is_met_to_the_cent(cli, write):
    text = "labels a, b\nprefer a: yes > no\nprefer b: yes > no\n"
    path = write("a.cpn", text + "total cost: 0.1 if a = yes\ntotal cost: 0.2 if b = yes")
    (exact, _) = cli("best", path, "--given", "cost <= 0.3", "--json").records
    assert (exact["outcome"], exact["totals"]) == ({"a": "yes", "b": "yes"}, {"cost": 0.3})
    assert len(cli("best", path, "--given", "cost<0.3", "--json").records) == 3
    none = cli("best", path, "--given", "b=yes, cost<=0.199", "--json")
    assert (none.status, none.records[0]["budgets"]) == (1, {"cost": 0.2})
    assert "The least budget for cost that would do is 0.2." in none.err


def test_one_statement_is_named_once_in_a_clash():
    text = "labels a, b\nrequire a = yes, b = yes\nforbid a = yes, b = yes"
    with pytest.raises(lp.InfeasibleError) as caught:
        lp.best(lp.loads(text))
    assert [place.line for place in caught.value.places] == [2, 3]


def test_best_takes_a_number_that_is_given():
    text = "numbers km\nvar bike: city, touring\nprefer km: lower\n"
    text += "prefer bike: touring > city if km >= 30\nprefer bike: city > touring otherwise\n"
    text += "total cost: 900 if bike = touring\ntotal cost: 50 if km > 100\nrequire cost <= 900\n"
    for priority in ("", "priority km > bike"):
        model = lp.loads(text + priority)
        best = {km: lp.best(model, given={"km": km}).optima for km in (12.5, 30, 101)}
        assert [(each.outcome, each.totals) for (each,) in best.values()] == [
            ({"km": 12.5, "bike": "city"}, {"cost": 0}),
            ({"km": 30, "bike": "touring"}, {"cost": 900}),
            ({"km": 101, "bike": "city"}, {"cost": 50}),
        ]


def test_ideal_and_recommend_obey_a_budget(examples):
    text = (examples / "recipes.cpn").read_text()
    labels = list(lp.loads(text).variables)
    text += "".join(f"total cost: {at + 1}.5 if {name} = no\n" for at, name in enumerate(labels))
    model = lp.loads(text + "require cost <= 12")

    def cost(outcome):
        return sum(at + 1.5 for at, name in enumerate(labels) if outcome[name] == "no")

    assert cost(lp.ideal(lp.loads(text), search="enumerate").outcome) > 12
    hill, exact, enumerated = lp.compare_searches(model)
    assert exact.log_likelihood == pytest.approx(enumerated.log_likelihood, abs=1e-3)
    suggested = lp.recommend(model, {"season": "winter"}).solutions
    assert all(cost(each.outcome) <= 12 for each in (hill, exact, enumerated, *suggested))
