"""Trees, counts and walks: the methods that decide a query when the SAT searches do not."""

import random
from collections import Counter

import numpy as np
import pytest

import logicpref as lp
from benchmarks.nets import chain, hard_pairs, random_net
from logicpref.base import limits
from logicpref.reasoning.dominance import search
from logicpref.reasoning.dominance.counting import too_few_changes
from logicpref.reasoning.dominance.sat import cached_bmc
from logicpref.reasoning.dominance.trees import fewest_flips
from logicpref.reasoning.prefilters.fixing import fix
from logicpref.reasoning.proofs.forms import name_refutation, name_steps
from tests.against_oracle import ask
from tests.conftest import ROOT, some_long
from tests.oracle import Oracle
from tests.theories import EVERY_KIND, random_model

KINDS_HERE = some_long(
    EVERY_KIND, "binary", "multi-valued", "partial", "cyclic", "tidy", "wild", "wild-classes"
)


@pytest.fixture
def without_sat(monkeypatch):
    monkeypatch.setattr(limits, "SWEEP_LITERALS", 1)
    monkeypatch.setattr(limits, "AUTOMATON_STATES", 0)
    monkeypatch.setattr(search, "by_cached_bmc", lambda *_: None)


def accepts(oracle, a, b, proof):
    decode = oracle.model.space.decode
    claim = {"better": decode(a), "worse": decode(b), "verdict": "not_entailed", "proof": proof}
    return lp.verify(oracle.model, claim).verified


@pytest.mark.parametrize("kind", KINDS_HERE)
def test_trees_counts_and_walks_decide_every_small_query_and_clingo_agrees(kind, without_sat):
    methods = Counter()
    for seed in range(8):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind]))
        for a, b in oracle.pairs(seed, 8):
            answer = ask(oracle, a, b, engine="sat", verify=True)
            assert answer.verified
            methods[answer.verdict, answer.method] += 1
    assert methods["entailed", "walk"]
    assert methods["not_entailed", "walk"] + methods["not_entailed", "counts"]


@pytest.mark.parametrize(("window", "missing"), [(1, 0), (3, 0), (1, 0.15), (2, 0.3)])
def test_on_a_binary_tree_there_are_flips_or_else_counts(window, missing):
    verdicts = Counter()
    for seed in range(25):
        oracle = Oracle(random_net(8, 1, window=window, missing=missing, seed=seed))
        net, space = oracle.net, oracle.model.space
        for a, b in (pair for pair in oracle.pairs(seed, 25) if pair[0] != pair[1]):
            flips = name_steps(space, fewest_flips(net.moves, a, b, lp.Deadline())).flips
            assert bool(flips) == oracle.entails(a, b)
            assert not flips or oracle.walk(a, flips) == b
            if fix(net.moves, a, b).stuck is None:
                assert bool(flips) == (counts_for(net, a, b) is None)
                verdicts[bool(flips)] += 1
    assert verdicts[True] > 100
    assert verdicts[False]


def counts_for(net, a, b):
    fixed = fix(net.moves, a, b).fixed
    return too_few_changes(net, [x for x in net.moves.flips if x not in fixed], a, b, fixed)


@pytest.mark.parametrize("kind", KINDS_HERE)
def test_clingo_accepts_no_forged_counts_or_walk(kind):
    rng = random.Random(0)
    judged = Counter()
    for seed in range(6):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind]))
        space = oracle.model.space
        order = [space.names[x] for x in oracle.net.moves.flips]
        for a, b in oracle.pairs(seed, 10):
            agreeing = [name for x, name in enumerate(space.names) if a[x] == b[x]]
            fixed = rng.sample(agreeing, min(len(agreeing), rng.choice([0, 0, 1])))
            some = [name for name in order if name not in fixed][: rng.randint(1, len(order))]
            counts = [[name, rng.choice([0, 1, 1, 2, 3])] for name in some[:-1]]
            counts += [[name, rng.choice([-1, 0])] for name in some[-1:]]
            walked = rng.sample(some, rng.randint(0, len(some)))
            for key, listed in (("counts", counts), ("walked", walked)):
                proof = {"fixed": fixed, key: listed}
                accepted = accepts(oracle, a, b, proof)
                assert not accepted or oracle.proof_holds(a, b, proof), (seed, a, b, proof)
                judged[accepted] += 1
    assert judged[False] > 50
    assert judged[True]


@pytest.mark.parametrize("missing", [0, 0.2])
def test_no_count_can_be_lowered(missing):
    lowered = 0
    for seed in range(6):
        oracle = Oracle(random_net(7, 1, window=1, missing=missing, seed=seed))
        for a, b in oracle.pairs(seed, 10):
            if counts := counts_for(oracle.net, a, b):
                proof = name_refutation(oracle.model.space, counts).to_json()
                assert accepts(oracle, a, b, proof)
                for entry in proof["counts"]:
                    entry[1] -= 2
                    assert accepts(oracle, a, b, proof) is False
                    entry[1] += 2
                    lowered += 1
    assert lowered > 10


def test_a_chain_of_a_thousand_is_decided_either_way():
    model, waves = chain(1000), list("aabb" * 250)
    shifted = ["b", *waves[:-1]]
    assert lp.entails(model, waves, shifted, verify=True).verified
    shifted[-7:] = "bbbbbbb"
    no = lp.entails(model, waves, shifted, verify=True)
    assert (no.verdict, no.verified) == ("not_entailed", True)
    assert len(no.proof.counts) > 990


def test_the_first_refutation_that_is_found_is_returned():
    """On a binary chain that is the one by counts, although IC3 would soon find regions."""
    model = lp.load(ROOT / "tests" / "stored" / "counts.cpn")
    answer = lp.entails(model, "first", "second", verify=True)
    assert isinstance(answer.proof, lp.CountProof)
    assert answer.verified


def test_people_are_told_what_was_counted_or_walked(cli, without_sat, monkeypatch):
    stored = ROOT / "tests" / "stored" / "counts.cpn"
    run = cli("query", stored, "--verify")
    assert "at most so often: a 1, b 1, c 0." in run.out
    assert "Every way to change" in run.out
    assert run.status == 0
    model = lp.load(stored)
    pages = [lp.entails(model, q.better, q.worse)._repr_html_() for q in model.queries]
    assert ["most changes" in pages[0], "walked" in pages[1]] == [True, True]
    assert "incomparable" in cli("why", stored, "first", "second").out.lower()

    monkeypatch.setattr(limits, "ASP_OUTCOMES", 4)
    run = cli("query", stored, "--verify")
    assert "clingo could not repeat the walk" in run.err
    assert run.status == 3


def test_the_cached_solver_gives_proofs_that_hold():
    models = [random_net(40, seed=1), random_net(25, 2, 3, window=4)]
    asked = [(model, np.array(pair)) for model in models for pair in hard_pairs(model, 12)]
    answers = [lp.entails(model, *pair) for model, pair in asked]
    assert all(model.net.moves in cached_bmc._cache for model in models)
    assert all(lp.verify(model, answer) for (model, _), answer in zip(asked, answers))
    assert len(set(map(bool, answers))) == 2


def test_verify_replaces_a_walk_that_clingo_cannot_repeat(monkeypatch):
    """The walk gets every turn before the SAT searches do, so it is always the first proof."""
    model = random_net(10, 2, 3, seed=1, missing=0.3)
    monkeypatch.setattr(search, "_USUAL_SECONDS", -1e6)
    monkeypatch.setattr(search, "by_cached_bmc", lambda *_: None)
    monkeypatch.setattr(search, "too_few_changes", lambda *_: None)
    monkeypatch.setattr(search.Ancestors, "growing", lambda _: ())
    monkeypatch.setattr(limits, "ASP_OUTCOMES", 2)
    monkeypatch.setattr(limits, "AUTOMATON_STATES", 0)
    answers = [lp.entails(model, *np.array(pair)) for pair in hard_pairs(model, 6)]
    walks = [answer for answer in answers if answer.method == "walk" and not answer]
    assert walks
    for answer in walks:
        assert lp.verify(model, answer).verified is None
        assert lp.entails(model, answer.better, answer.worse, verify=True).verified
