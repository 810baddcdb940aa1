import numpy as np
import pytest

import logicpref as lp
from tests.oracle import Oracle
from tests.theories import KINDS, random_model


def pairs_of(sample):
    data = sample.data.comparisons
    return list(zip(map(tuple, data.better.tolist()), map(tuple, data.worse.tolist())))


def test_a_target_is_acyclic_complete_and_repeats_by_seed():
    model = lp.generate_net(15, max_parents=2, values=3, seed=4)
    assert model.net.acyclic
    assert max(map(len, model.parents.values())) == 2
    assert len(model.net.rules) == sum(3 ** len(parents) for parents in model.parents.values())
    assert model == lp.generate_net(15, max_parents=2, values=3, seed=4)
    assert model != lp.generate_net(15, max_parents=2, values=3, seed=5)


@pytest.mark.parametrize("kind", KINDS)
def test_pairs_are_entailed_in_just_so_many_flips(kind):
    oracle = Oracle(random_model(2, **KINDS[kind]))
    sample = lp.generate_comparisons(
        oracle.model, 200, flips=2, equal_flips=True, transparent_only=False
    )
    pairs = pairs_of(sample)
    assert all(a != b and any(b in oracle.flips(mid) for mid in oracle.flips(a)) for a, b in pairs)
    assert sample.transparent == np.mean([bool(oracle.transparent(*pair)) for pair in pairs])


def test_noise_reverses_just_the_rows_that_it_lists():
    oracle = Oracle(lp.generate_net(7, seed=1))
    sample = lp.generate_comparisons(oracle.model, 400, flips=4, noise=0.25)
    assert 70 < len(sample.reversed) < 130
    for row, (a, b) in enumerate(pairs_of(sample)):
        assert oracle.transparent(*((b, a) if row in sample.reversed else (a, b)))


def test_the_statistics_of_a_net_where_they_are_known():
    model = lp.loads(
        "var x: a, b\nvar y: a, b\nvar z: a, b\nprefer x: a > b\nprefer y: a > b if z = a"
    )
    sample = lp.generate_comparisons(model, 500, flips=1)
    assert (sample.u1, sample.u2) == (2 / 4, (1 + 1 / 2 + 0) / 3)
    single = lp.generate_comparisons(lp.loads("var x: a, b\nprefer x: a > b"), 4000)
    assert (single.attempts, single.discarded) == (1, pytest.approx(1, abs=0.1))


def test_impossible_settings_end_with_a_message():
    with pytest.raises(lp.InputError, match="between 1 and 5"):
        lp.generate_comparisons(lp.generate_net(5), 10, flips=6)
    with pytest.raises(lp.InputError, match="hardly any outcome"):
        lp.generate_comparisons(lp.loads("var x: a, b"), 10)
    with pytest.raises(lp.LimitError):
        lp.generate_net(200, max_parents=30)
