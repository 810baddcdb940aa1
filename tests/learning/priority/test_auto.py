"""When `auto` claims priorities, and what the commands say about them."""

import numpy as np
import pytest

import logicpref as lp
from logicpref.experiments.lexicographic import Chooser
from tests.learning.priority.test_trees import HEAD, by_brand, judged_by, outcome


@pytest.mark.parametrize(("noise", "conditional"), [(0, False), (0.1, False), (0, True)])
def test_a_lexicographic_chooser_gets_priorities(noise, conditional):
    rng = np.random.default_rng(0)
    chooser = Chooser.random(rng, 6, 3, conditional=conditional)
    learned = lp.learn(chooser.comparisons(rng, 1000, noise))
    assert learned.method == "priority"
    assert learned.noise == pytest.approx(noise, abs=0.02)
    assert lp.evaluate(learned.model, chooser.comparisons(rng, 500)).shares["entailed"] > 0.97


@pytest.mark.parametrize("noise", [0, 0.1])
def test_someone_who_trades_off_gets_a_utility(noise):
    data = judged_by(
        lambda o: o["price"] / 100 - o["size"] / 4 + "abcd".index(o["brand"]), 600, noise=noise
    )
    assert lp.learn(data).method == "tradeoff"
    assert "tradeoff" in "".join(lp.learn(data, method="priority").notes)


@pytest.mark.parametrize("noise", [0, 0.1])
def test_the_comparisons_of_a_net_claim_no_priority(noise):
    data = lp.generate_comparisons(lp.generate_net(8, seed=1), 800, noise=noise, seed=1).data
    assert lp.learn(data).method == ("noisy" if noise else "exact")


def test_the_command_shows_what_matters_more(cli, write, tmp_path):
    data = write("a.cpn", lp.dumps(judged_by(by_brand, 300)))
    assert (
        "What matters more:\n  priority brand > price > "
        in cli("learn", data, "-o", tmp_path / "m.cpn").out
    )
    assert "No warnings" in cli("check", tmp_path / "m.cpn").out
    refused = cli(
        "learn", data, "-o", tmp_path / "m.cpn", "--method", "priority", "--money", "price"
    )
    assert "needs a utility" in refused.err


def test_a_real_catalogues_lexicographic_pairs_are_all_entailed(data):
    train, test = (
        lp.load(data / "learning" / f"lexicographic_{part}.csv") for part in ("train", "test")
    )
    assert lp.evaluate(lp.learn(train).model, test).shares["entailed"] >= 0.99


def test_an_interviews_answers_become_rules():
    rng, key = np.random.default_rng(0), by_brand
    items = [outcome(rng) for _ in range(80)]
    interview = lp.Interview(lp.loads(HEAD + "prefer price: lower"), items)
    for _ in range(30):
        interview.answer(
            "a" if key(interview.question.first) < key(interview.question.second) else "b"
        )
    interview.answer("skip")
    learned = lp.learn(interview.data, method="priority")
    assert learned.comparisons == learned.entailed == 30
    assert key(lp.rank(learned.model, items)[0].outcome) == min(map(key, items))
