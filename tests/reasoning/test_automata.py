"""Variable elimination with automata, and clingo's check of what it builds."""

import random
from collections import Counter

import numpy as np
import pytest

import logicpref as lp
from benchmarks.nets import chain, ladder, random_net, thriftily_flipped
from logicpref.base import limits
from logicpref.reasoning.asp.checker import automata_hold
from logicpref.reasoning.automata.elimination import eliminate, refute
from logicpref.reasoning.automata.sequences import flipping_sequence
from logicpref.reasoning.dominance import search
from logicpref.reasoning.proofs.forms import name_steps
from logicpref.solvers.portfolio import finished
from tests.oracle import Oracle
from tests.theories import EVERY_KIND, random_model

THIN = {
    "ternary chain": lambda seed: random_net(5, 1, 3, window=1, seed=seed),
    "ladder": lambda seed: random_net(7, 2, window=2, seed=seed),
    "partial tree": lambda seed: random_net(4, 1, 4, window=3, missing=0.2, seed=seed),
    "three parents": lambda seed: random_net(7, 3, parity=True, seed=seed),
}


def automata_of(net, a, b):
    return finished(eliminate(net.moves, a, b, lp.Deadline()))


@pytest.mark.parametrize("kind", THIN)
def test_elimination_agrees_with_brute_force(kind, held_as):
    verdicts = Counter()
    for seed in range(6):
        oracle = Oracle(THIN[kind](seed))
        for a, b in (pair for pair in oracle.pairs(seed, 10) if pair[0] != pair[1]):
            automata = automata_of(oracle.net, a, b)
            assert refute(automata) != oracle.entails(a, b)
            verdicts[refute(automata)] += 1
            if not refute(automata):
                steps = finished(flipping_sequence(oracle.net.moves, automata, a, b, lp.Deadline()))
                assert oracle.walk(a, name_steps(oracle.model.space, steps).flips) == b
    assert min(verdicts[True], verdicts[False]) > 5


def forgeries(automata, rng):
    """Yield the automata with one of them made to accept nothing, and all later ones dropped."""
    items = list(automata.items())
    for at, (x, automaton) in enumerate(items):
        never = automaton._replace(accepting=[False] * len(automaton.accepting))
        yield dict([*items[:at], (x, never)])
        yield dict([*items[:at], (x, never._replace(successors=[[]]))])
        yield dict([*items[:at], (x, never._replace(strides={}, successors=[[0]]))])
        yield dict(rng.sample([*items[:at], (x, never)], at + 1))


@pytest.mark.parametrize("kind", ["ternary chain", "ladder"])
def test_clingo_accepts_true_automata_and_no_forged_ones(kind):
    rng, judged = random.Random(0), Counter()
    for seed in range(2):
        oracle = Oracle(THIN[kind](seed))
        for a, b in (pair for pair in oracle.pairs(seed, 6) if pair[0] != pair[1]):
            automata = automata_of(oracle.net, a, b)
            holds = automata_hold(oracle.net, (a, b), [], automata, lp.Deadline())
            assert holds != oracle.entails(a, b)
            judged[holds] += 1
            for forged in () if holds else rng.sample(list(forgeries(automata, rng)), 4):
                assert not automata_hold(oracle.net, (a, b), [], forged, lp.Deadline())
    assert min(judged[True], judged[False]) > 0


@pytest.mark.parametrize("kind", ["multi-valued", "tidy", "wild-classes"])
def test_automata_that_ignore_some_moves_prove_nothing_false(kind):
    """They are built from the rules alone, and for another pair, so many of them are wrong."""
    judged = Counter()
    for seed in range(5):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind]))
        only_flips = type(oracle.net)(oracle.net.space, oracle.net.rules)
        only_flips.moves.families = ()
        only_flips.moves.changing = {}
        for a, b in oracle.pairs(seed, 4):
            for automata in (automata_of(only_flips, a, b), automata_of(only_flips, b, a)):
                if refute(automata):
                    holds = automata_hold(oracle.net, (a, b), [], automata, lp.Deadline())
                    assert not (holds and oracle.entails(a, b))
                    judged[holds] += 1
    assert judged[False]


@pytest.mark.parametrize("model", [chain(24, 3), ladder(40)], ids=["ternary chain", "ladder"])
def test_automata_alone_decide_a_thin_net_and_clingo_checks_them(model, monkeypatch):
    monkeypatch.setattr(limits, "SWEEP_LITERALS", 1)
    monkeypatch.setattr(limits, "WALKED_OUTCOMES", 1)
    monkeypatch.setattr(search, "by_cached_bmc", lambda *_: None)
    monkeypatch.setattr(search, "too_few_changes", lambda *_: None)
    monkeypatch.setattr(limits, "ASP_OUTCOMES", 1)
    rng, sizes = random.Random(1), model.space.sizes
    better = [rng.randrange(size) for size in sizes]
    worse = thriftily_flipped(model, better, 3)
    answers = [lp.entails(model, np.array(better), np.array(worse), engine="sat", verify=True)]
    while answers[-1] and len(answers) < 100:
        x = rng.randrange(len(sizes))
        worse[x] = rng.randrange(sizes[x])
        answers.append(lp.entails(model, np.array(better), np.array(worse), engine="sat"))
    assert isinstance(answers[-1].proof, lp.WalkProof)
    assert lp.verify(model, answers[-1]).verified
    # A walk is claimed for a pair that is entailed.
    proof = {"fixed": [], "walked": list(model.space.names)}
    forged = answers[-2].to_json() | {"verdict": "not_entailed", "proof": proof}
    assert lp.verify(model, forged).verified is None


def test_a_long_walk_is_checked_in_a_model_with_numbers_and_a_priority():
    text = lp.dumps(chain(30, 3)) + "numbers p\nprefer p: lower\npriority x29 > p\n"
    better, worse = ["a"] * 30, ["a"] * 29 + ["c"]
    claim = {"better": [*worse, 1.5], "worse": [*better, 2.5], "verdict": "not_entailed"}
    names = [f"x{at}" for at in range(30)]
    model = lp.loads(text)
    assert lp.verify(model, claim | {"proof": {"fixed": [], "walked": names}}).verified
    # Without the root, whose changes all others need, the walk proves nothing.
    assert not lp.verify(model, claim | {"proof": {"fixed": [], "walked": names[1:]}}).verified
