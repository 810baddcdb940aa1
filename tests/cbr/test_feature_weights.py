import numpy as np
import pytest

import logicpref as lp
from logicpref.cbr import feature_weights
from logicpref.cbr.retrieval import Retriever
from tests.cbr.solution_spaces import doses


@pytest.mark.parametrize("pairs", [0, 15])
def test_the_feature_that_matters_gets_the_weight(pairs):
    model = doses(120, pairs=pairs, useless=8)
    problem = dict.fromkeys(model.cases.feature_index, 0.5) | {"x": 0.1}
    found = lp.recommend(model, problem)
    assert found.weights["x"] > 0.7 * sum(found.weights.values())
    assert np.mean(list(found.weights.values())) == pytest.approx(1)
    assert found.solutions[0].outcome["dose"] == pytest.approx(30, abs=8)
    assert set(lp.recommend(model, problem, scale=False).weights.values()) == {1}


def test_weights_stay_equal_where_no_feature_matters():
    learned = [
        len(set(lp.recommend(doses(60, useless=5, wrong=1, seed=seed)).weights.values())) > 1
        for seed in range(10)
    ]
    assert sum(learned) <= 2


def test_without_time_the_weights_are_equal_for_that_call_only(clock):
    model = doses(60, useless=3)
    clock.tick = 0.004
    assert set(lp.recommend(model, timeout=0).weights.values()) == {1}
    clock.tick = 0
    assert lp.recommend(model).weights["x"] > 2


def mixed_cases(rng):
    rows = [
        {"n": rng.normal(), "o": rng.choice(["s", "m", "l"]), "t": rng.choice(["a", "b", "c"])}
        for _ in range(12)
    ]
    settings = (
        ", ".join(f"{f} = {v}" for f, v in row.items() if rng.random() < 0.8) for row in rows
    )
    head = (
        "labels y\nfeature n: number\nfeature o: s < m < l\nfeature t: a, b, c\nkind k of t: a, b\n"
    )
    return lp.loads(
        head + "\n".join(f"case c{at} ({own})" for at, own in enumerate(settings))
    ).cases


def test_the_factors_multiply_to_the_retrievers_distances():
    rng = np.random.default_rng(0)
    cases, weights = mixed_cases(rng), rng.random(3)
    left, right, owners = Retriever(cases).factors(np.arange(12))
    expected = np.array(list(map(Retriever(cases).weighted(weights, {}).distances, cases.values)))
    assert (left * weights[owners]) @ right.T == pytest.approx(expected**2, abs=1e-9)


def test_the_slopes_are_the_errors_derivatives():
    rng = np.random.default_rng(1)
    left, right, owners = Retriever(mixed_cases(rng)).factors(np.arange(12))
    data = feature_weights._Cases(
        left, right, rng.normal(size=(12, 2)), rng.random(12), np.arange(12)
    )
    _, slopes = feature_weights._errors(np.ones(len(owners)), data, data)
    gradient = np.bincount(owners, (left * (slopes @ right)).sum(axis=0))
    for feature, slope in enumerate(gradient):
        up, down = (
            feature_weights._errors(1 + step * (owners == feature), data, data)[0].sum()
            for step in (0.01, -0.01)
        )
        assert (up - down) / 0.02 == pytest.approx(slope, rel=0.01, abs=1e-3)
