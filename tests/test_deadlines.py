"""Every long call watches the one clock. Here the tests hold that clock, so none is timed."""

import threading

import numpy as np
import pytest

import logicpref as lp
from benchmarks.nets import hard_pairs, random_net
from tests.cli.test_choosing import LOOP
from tests.conftest import ROOT, endless

NET = random_net(12, seed=1, forbid=[{"x0": "a", "x5": "b"}, {"x1": "b", "x7": "a"}])
HARD = [(np.array(a), np.array(b)) for a, b in hard_pairs(NET, 12)]
ITEMS = [side for pair in HARD for side in pair]
DATA = lp.build(NET.variables, better=ITEMS[::2], worse=ITEMS[1::2])
PAIRS = lp.generate_comparisons(NET, 300, noise=0.1).data
ANSWER = lp.entails(NET, *HARD[0])


def recipes():
    return lp.load(ROOT / "examples" / "recipes.cpn")


def finishes(call):
    def finished(timeout):
        try:
            call(timeout)
        except lp.UndecidedError:
            return False
        return True

    return finished


CALLS = {
    "entails": lambda t: lp.entails(NET, *HARD[0], timeout=t).verdict != "unknown",
    "asp": lambda t: lp.entails(NET, *HARD[0], engine="asp", timeout=t).verdict != "unknown",
    "verify": lambda t: lp.verify(NET, ANSWER, timeout=t).verified,
    "consistency": lambda t: lp.consistency(lp.loads(LOOP), timeout=t).consistent is not None,
    "check": lambda t: "unchecked" not in [w.code for w in lp.check(NET, timeout=t).warnings],
    "best": lambda t: not lp.best(NET, timeout=t).timed_out,
    "rank": finishes(lambda t: any(r.undecided for r in lp.rank(NET, ITEMS, timeout=t)) and fail()),
    "diff": lambda t: lp.diff(NET, lp.build(NET.variables), timeout=t).relation != "unknown",
    "evaluate": lambda t: not lp.evaluate(NET, DATA, timeout=t).unknown,
    "noisy": lambda t: lp.learn(PAIRS, method="noisy", timeout=t).complete,
    "tradeoff": lambda t: lp.learn(PAIRS, method="tradeoff", timeout=t).complete,
    "vote": finishes(lambda t: lp.recommend(recipes(), {"season": "winter"}, timeout=t)),
    "ideal": finishes(lambda t: lp.ideal(recipes(), timeout=t).status == "optimal" or fail()),
}


def fail():
    raise lp.UndecidedError


@pytest.mark.parametrize("name", CALLS)
def test_a_call_ends_when_the_clock_says_so_and_only_then(name, clock):
    assert CALLS[name](1e-9)
    clock.tick = 100
    assert not CALLS[name](1)


@pytest.mark.parametrize("name", CALLS)
def test_a_cancelled_deadline_ends_a_call(name):
    deadline = lp.Deadline()
    deadline.cancel()
    assert not CALLS[name](deadline)


def test_another_thread_cancels_in_mid_search():
    deadline = lp.Deadline()
    threading.Timer(0.3, deadline.cancel).start()
    model = endless()
    (query,) = model.queries
    assert lp.entails(model, query.better, query.worse, timeout=deadline).method == "timeout"


def test_the_total_limit_ends_a_ranking_that_shows_progress(clock):
    def each_pair_takes_a_second(stage, done, total):
        stages.append(stage)
        clock.time += "pair" in stage

    stages = []
    assert not any(each.undecided for each in lp.rank(NET, ITEMS, timeout=5))
    ranked = lp.rank(NET, ITEMS, timeout=5, total_timeout=2, progress=each_pair_takes_a_second)
    assert any(each.undecided for each in ranked)
    assert "ranking, after 2 pairs" in stages
    assert "ranking, after 3 pairs" not in stages


def test_the_total_limit_of_a_command(cli, examples, write):
    paper = examples / "paper.cpn"
    run = cli("query", paper, "--json", "--total-timeout", 0)
    assert (run.status, run.records[0]["method"]) == (3, "timeout")
    saved = write("a.jsonl", cli("query", paper, "--json").out)
    assert cli("verify", paper, saved, "--total-timeout", 0).status == 3
    net, data = write("net.cpn", lp.dumps(NET)), write("data.cpn", lp.dumps(DATA))
    assert cli("evaluate", net, data, "--total-timeout", 0).status == 3


def test_a_drawn_order_says_what_is_undecided(cli, write, tmp_path):
    whole, cut = (lp.draw_order(NET, ITEMS, total_timeout=limit) for limit in (None, 0))
    assert (whole.undecided, sum(edge.link == "undecided" for edge in cut.edges)) == (0, 20)
    for sure, hasty in zip(whole.nodes, cut.nodes):
        assert hasty.shade in (sure.shade, "unsure")
    named = lp.build(NET.variables, NET.rules, outcomes={f"o{i}": o for i, o in enumerate(ITEMS)})
    command = "draw", write("a.cpn", lp.dumps(named)), "--order", "-o", tmp_path / "a.dot"
    run = cli(*command, "--total-timeout", 0)
    assert (run.status, "pairs undecided" in run.out) == (3, True)


def test_what_a_call_does_to_its_deadline_is_not_the_callers(clock):
    deadline = lp.Deadline(100)
    lp.best(NET, top=1, timeout=deadline)
    assert deadline.remaining == 100
