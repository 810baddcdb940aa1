import csv
from itertools import product

import numpy as np
import pytest

import logicpref as lp
from benchmarks.nets import chain, random_net
from logicpref.base import limits
from logicpref.reasoning.dominance.batches import prefilter_verdicts
from logicpref.reasoning.dominance.trees import greedy_flips
from logicpref.reasoning.proofs.forms import name_steps
from tests.against_oracle import ask
from tests.oracle import Oracle
from tests.theories import EVERY_KIND, random_model

MATCHING = """
var A: a, b
var B: a, b
prefer A: a > b if B = a
prefer A: b > a if B = b
prefer B: a > b if A = a
prefer B: b > a if A = b
"""


@pytest.mark.parametrize("kind", EVERY_KIND)
@pytest.mark.parametrize(("engine", "nets"), [("auto", 14), ("sat", 14), ("asp", 2)])
def test_exact_engines_agree_with_brute_force(kind, engine, nets, seeds):
    verdicts = set()
    for seed in seeds(nets):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind]))
        verdicts |= {ask(oracle, a, b, engine=engine).verdict for a, b in oracle.pairs(seed, 12)}
    assert "unknown" not in verdicts
    assert len(verdicts) == 2 or engine == "asp"


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_clingo_accepts_fresh_answers(kind):
    for seed in range(4):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind]))
        assert all(ask(oracle, a, b, verify=True).verified for a, b in oracle.pairs(seed, 8))


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_quick_engines_and_their_batch_forms(kind, held_as):
    for seed in range(10):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind]))
        pairs = list(oracle.pairs(seed, 30))
        better, worse = (np.array(side, dtype=np.int16) for side in zip(*pairs))
        passed = lp.reason_batch(oracle.model, better, worse)
        prefiltered = prefilter_verdicts(oracle.model.net, better, worse)
        for (a, b), yes, quick, no in zip(pairs, passed, *prefiltered):
            assert yes == bool(oracle.transparent(a, b))
            assert yes == (ask(oracle, a, b, engine="reason").verdict == "entailed")
            assert not (no and oracle.entails(a, b))
            assert quick <= oracle.entails(a, b)
            ordering = ask(oracle, a, b, engine="ordering")
            if oracle.plain(a) != oracle.plain(b):
                assert (ordering.verdict == "not_entailed") == (no and oracle.model.net.acyclic)


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_bounded_asp_search_proves_entailment_or_is_unknown(kind, monkeypatch):
    monkeypatch.setattr(limits, "ASP_OUTCOMES", 0)
    oracle = Oracle(random_model(1, **EVERY_KIND[kind]))
    for a, b in oracle.pairs(1, 10):
        verdict = ask(oracle, a, b, engine="asp").verdict
        if oracle.plain(a) != oracle.plain(b):
            assert verdict == ("entailed" if oracle.entails(a, b) else "unknown")


@pytest.mark.parametrize("engine", ["auto", "reason", "ordering", "sat", "asp"])
def test_variables_that_match_each_other_entail_neither_way(engine):
    model = lp.loads(MATCHING)
    for better, worse in [("aa", "bb"), ("bb", "aa")]:
        answer = lp.entails(model, list(better), list(worse), engine=engine, verify=True)
        assert answer.verdict != "entailed"
        assert answer.transparent is None


def test_the_examples_of_the_paper(examples):
    model = lp.load(examples / "paper.cpn")
    hidden, refuted, transparent = ((query.better, query.worse) for query in model.queries)
    assert len(lp.entails(model, *hidden, verify=True).proof.flips) == 4
    assert lp.reason(model, *hidden).transparent is False
    assert lp.entails(model, *refuted, verify=True).proof.fixed == ("A", "B")
    assert lp.reason(model, *transparent).proof.flips == (("C", "c1"), ("B", "b1"), ("A", "a2"))
    assert lp.reason(model, hidden[0], hidden[0]).verdict == "not_entailed"


def test_no_time_or_memory_is_unknown_and_no_bool(examples, monkeypatch):
    model = lp.load(examples / "paper.cpn")
    pair = model.queries[0].better, model.queries[0].worse
    answers = [lp.entails(model, *pair, engine=e, timeout=0) for e in ("auto", "sat", "asp")]
    monkeypatch.setattr(limits, "SWEEP_LITERALS", 1)
    monkeypatch.setattr(limits, "WALKED_OUTCOMES", 1)
    monkeypatch.setattr(limits, "TREE_FLIPS", 0)
    monkeypatch.setattr(limits, "AUTOMATON_STATES", 0)
    answers.append(lp.entails(model, *pair))
    assert [answer.method for answer in answers] == ["timeout"] * 3 + ["limit"]
    for answer in answers:
        with pytest.raises(lp.UndecidedError):
            bool(answer)


def test_a_sequence_has_no_detour_that_one_deletion_removes():
    for seed in range(15):
        oracle = Oracle(random_model(seed, **EVERY_KIND["binary"]))
        for a, b in oracle.pairs(seed, 10):
            flips = getattr(ask(oracle, a, b, engine="sat").proof, "flips", ())
            for i, j in product(range(len(flips)), repeat=2):
                if i < j and [name for name, _ in flips[i : j + 1]].count(flips[i][0]) == 2:
                    assert oracle.walk(a, flips[:i] + flips[i + 1 : j] + flips[j + 1 :]) != b


def listed(folder):
    with (folder / "verdicts.tsv").open() as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


@pytest.mark.long
def test_gencpnet_verdicts(data):
    rows = listed(data / "gencpnet")
    for net in sorted({row["net"] for row in rows}):
        mine = [row for row in rows if row["net"] == net]
        model = lp.load(*(data / "gencpnet" / row["query"] for row in mine))
        for query, row in zip(model.queries, mine, strict=True):
            answer = lp.entails(model, query.better, query.worse, verify=True)
            assert (answer.verdict, answer.verified) == (row["verdict"], True)


@pytest.mark.long
def test_hard_verdicts(data):
    rows = listed(data / "hard")
    for file in sorted({row["file"] for row in rows}):
        model = lp.load(data / "hard" / file)
        for row in (row for row in rows if row["file"] == file):
            query = model.queries[int(row["query"]) - 1]
            answer = lp.entails(model, query.better, query.worse)
            assert answer.verdict == row["verdict"]
            assert lp.verify(model, answer)


@pytest.mark.parametrize("values", [2, 3])
def test_the_greedy_search_on_trees(values):
    found = 0
    for seed in range(15):
        oracle = Oracle(random_net(9 - values, 1, values, window=2, seed=seed))
        for a, b in oracle.pairs(seed, 20):
            search = greedy_flips(oracle.model.net.moves, a, b, lp.Deadline())
            with pytest.raises(StopIteration) as done:
                next(search)
            flips = name_steps(oracle.model.space, done.value.value).flips
            assert not flips or oracle.walk(a, flips) == b
            assert values > 2 or bool(flips) == oracle.entails(a, b)
            found += bool(flips)
    assert found > 50


def test_a_chain_that_needs_many_sweeps():
    hard = lp.entails(
        chain(60), list("a" * 30 + "ba" * 15), list("ab" * 15 + "a" * 30), verify=True
    )
    assert len(hard.proof.flips) > 400
    assert (hard.verdict, hard.verified) == ("entailed", True)
