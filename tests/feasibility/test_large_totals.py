"""Totals near their limit of 10^15 units, of which a few thousand would overflow 64 bits."""

import random
from dataclasses import replace
from decimal import Decimal
from itertools import compress, product

import pytest

import logicpref as lp
from logicpref.model.parts.totals import Part
from logicpref.solvers.cpsat import CpSat
from logicpref.solvers.deadline import Deadline

LIMIT = 10**15
LABELS = "abcdef"


def with_many_totals(count):
    """Each total allows `a` or `b` but not both. The amounts have no common divisor."""
    model = lp.loads(
        "labels a, b\npriority a > b\nprefer a: yes > no\nprefer b: yes > no\n"
        f"total t: 1 if a = yes\ntotal t: 1 if b = yes\nrequire t <= {LIMIT // 2}"
    )
    # Copying the one total is much quicker than parsing thousands.
    (total,), (constraint,) = model.totals, model.constraints
    parts = tuple(
        Part(part.conditions, Decimal(LIMIT // 2 - at)) for at, part in enumerate(total.parts)
    )
    (test,) = constraint.total_tests
    return replace(
        model,
        totals=tuple(replace(total, name=f"t{at}", parts=parts) for at in range(count)),
        constraints=tuple(
            replace(constraint, total_tests=(test._replace(total=at),)) for at in range(count)
        ),
    )


def test_totals_whose_sum_passes_64_bits():
    model = with_many_totals(2**63 // LIMIT + 100)
    assert lp.best(model, top=1).optima[0].outcome == {"a": "yes", "b": "no"}


@pytest.mark.parametrize("room", [0, LIMIT, 2**60], ids=["no variable", "one", "all"])
@pytest.mark.parametrize("seed", range(4))
def test_large_totals_are_exact_to_the_unit(seed, room, monkeypatch):
    """Each bound is the sum of some outcome, or one unit less."""
    monkeypatch.setattr("logicpref.feasibility.sums._ROOM_FOR_TOTALS", room)
    rng = random.Random(seed)
    text = f"labels {', '.join(LABELS)}\npriority {' > '.join(LABELS)}\n"
    text += "".join(f"prefer {label}: yes > no\n" for label in LABELS)
    text += "".join(f"compare {{{', '.join(rng.sample(LABELS, 3))}}} > {{}}\n" for _ in range(5))
    points = list(product([1, 0], repeat=len(LABELS)))  # from the best to the worst
    for name in ("t", "u", "v"):
        amounts = [LIMIT // len(LABELS) - rng.randrange(10 ** rng.choice([1, 14])) for _ in LABELS]
        bound = sum(rng.sample(amounts, 4)) - rng.randrange(2)
        text += "".join(f"total {name}: {n} if {x} = yes\n" for x, n in zip(LABELS, amounts))
        text += f"require {name} <= {bound}\n"
        points = [point for point in points if sum(compress(amounts, point)) <= bound]
    model = lp.loads(text)
    (best,) = lp.best(model).optima
    assert tuple(value == "yes" for value in best.outcome.values()) == points[0]
    by_cpsat, enumerated = (lp.ideal(model, search=each) for each in ("cpsat", "enumerate"))
    assert by_cpsat.log_likelihood == pytest.approx(enumerated.log_likelihood, abs=1e-3)
    with pytest.raises(lp.InfeasibleError) as caught:
        lp.best(model, given={"a": "yes", "b": "yes", "v": "<= 0"})
    assert caught.value.budgets == {"v": amounts[0] + amounts[1]}


@pytest.mark.parametrize("room", [0, 2**60])
def test_a_large_amount_on_very_many_values(room, monkeypatch):
    monkeypatch.setattr("logicpref.feasibility.sums._ROOM_FOR_TOTALS", room)
    text = f"var x: {', '.join(f'v{at}' for at in range(1000))}\nlabels y\nprefer y: yes > no\n"
    text += f"total t: {LIMIT - 1} if x != v0\ntotal t: 1 if y = yes\nrequire t < {LIMIT}\n"
    optima = lp.best(lp.loads(text), given={"x": "v7"}).optima
    assert [each.outcome for each in optima] == [{"x": "v7", "y": "no"}]


def test_an_objective_past_64_bits_is_a_limit_error():
    problem = CpSat(Deadline())
    with pytest.raises(lp.LimitError, match="64-bit"):
        problem.solve(least=problem.sum_of((literal, 2**61) for literal in range(1, 5)))
