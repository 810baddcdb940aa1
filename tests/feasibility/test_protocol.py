"""A kind of constraint that the package has never seen is obeyed by every command.

`AtMost` implements only the abstract methods of `Constraint`, so it also shows the least that a new
kind must do. Its oracle is the same limit spelled out as nogoods.
"""

import random
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pytest

import logicpref as lp
from logicpref.model.constraints.nogood import Nogood
from logicpref.model.constraints.protocol import Constraint
from logicpref.model.domain.conditions import Condition, meets, rows_meeting
from tests.conftest import some_long
from tests.theories import EVERY_KIND, random_model


@dataclass(frozen=True)
class AtMost(Constraint):
    most: int
    counted: tuple[Condition, ...]

    def value_sets(self):
        return self.counted

    def violated_by_rows(self, outcomes, totals):
        return np.sum([rows_meeting(outcomes, [each]) for each in self.counted], axis=0) > self.most

    def encode(self, encoder):
        return list(map(encoder.unmet, combinations(self.counted, self.most + 1)))

    def encode_violation(self, encoder, changes):
        met = sum(meets(changes, [each]) for each in self.counted if each.variable in changes)
        rest = [each for each in self.counted if each.variable not in changes]
        return list(map(encoder.reify, combinations(rest, max(0, self.most + 1 - met))))

    def recoded(self, recode):
        return replace(self, counted=recode(self.counted))

    def text(self, spelling):
        groups = combinations(self.counted, self.most + 1)
        return "\n".join(f"forbid {spelling.conditions(group)}" for group in groups)


def both_ways(model, most, counted):
    nogoods = map(Nogood, combinations(counted, most + 1))
    return [
        model.with_constraints([*model.constraints, *added])
        for added in ([AtMost(most, tuple(counted))], nogoods)
    ]


def front(model):
    try:
        return sorted(str(each.outcome) for each in lp.best(model, top=None).optima)
    except lp.InfeasibleError:
        return None


@pytest.mark.parametrize(
    "kind", some_long(["binary", "multi-valued", "cyclic", "tidy", "wild"], "cyclic")
)
def test_best_rank_ask_and_check_obey_a_new_kind(kind):
    for seed in range(4):
        model, rng = random_model(seed, **EVERY_KIND[kind], budget=seed % 2), random.Random(seed)
        counted = [Condition(x, 1 << rng.randrange(n)) for x, n in enumerate(model.space.sizes)]
        new, old = both_ways(model, 1, counted)
        assert front(new) == front(old) == front(lp.loads(lp.dumps(new)))
        everything = model.space.numbered(0, 60)
        assert [(r.name, r.layer) for r in lp.rank(new, everything)] == [
            (r.name, r.layer) for r in lp.rank(old, everything)
        ]
        assert [w.code for w in lp.check(new).warnings] == [w.code for w in lp.check(old).warnings]
        if front(old):
            assert str(lp.Interview(new).pick) in front(old)


def test_it_is_recoded_where_it_tests_a_number():
    text = "numbers x\nlabels a\nrange x: 1 to 9\nprefer x: higher\nprefer a: yes > no\n"
    model = lp.loads(text + "forbid x >= 5, a = yes")
    new = model.with_constraints([AtMost(1, model.constraints[0].conditions)])
    assert front(new) == ["{'x': 4, 'a': 'yes'}", "{'x': 9, 'a': 'no'}"]


@pytest.mark.parametrize("search", ["hill", "enumerate", "convex", "cpsat"])
def test_ideal_and_recommend_obey_a_new_kind(examples, search):
    model = lp.load(examples / "recipes.cpn")
    new, old = both_ways(model, 1, [Condition(x, 0b01) for x in range(4)])  # one of four is off
    free, limited, expected = (lp.ideal(each, search=search).outcome for each in (model, new, old))
    assert free != limited == expected
    first, second = (lp.recommend(each, {"season": "winter"}).solutions for each in (new, old))
    assert [each.outcome for each in first] == [each.outcome for each in second]
