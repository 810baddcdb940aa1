import copy
import random
from collections import Counter

import numpy as np
import pytest

import logicpref as lp
from logicpref.model.cpnet.move import Change
from logicpref.reasoning.prefilters import transparent
from tests.conftest import some_long
from tests.oracle import Oracle, changed
from tests.theories import EVERY_KIND, THEORIES, random_model


def mutated(rng, proof, variables):
    proof = copy.deepcopy(proof)
    name = rng.choice(list(variables))
    values = rng.sample(variables[name], rng.randint(1, len(variables[name])))
    key = rng.choice(list(proof))
    items = proof[key]
    at = rng.randrange(len(items)) if items else 0
    move = rng.choice(["drop", "shuffle", "add", "alter"]) if items else "add"
    if move == "drop":
        del items[at]
    elif move == "shuffle":
        rng.shuffle(items)
    elif move == "alter" and key == "moves":
        items[at][name] = values[0]
    elif move == "alter" and key == "unreachable":
        items[at][name] = values
    else:
        fresh = {
            "flips": [name, values[0]],
            "moves": {name: values[0]},
            "fixed": name,
            "unreachable": {name: values},
        }[key]
        items[at : at + (move == "alter")] = [fresh]
    return proof


@pytest.mark.parametrize(
    "kind", some_long(EVERY_KIND, "binary", "partial", "cyclic", "tidy", "wild")
)
def test_clingo_and_brute_force_judge_mutated_proofs_alike(kind):
    rng = random.Random(0)
    judged = []
    for seed in range(8):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind]))
        for a, b in oracle.pairs(seed, 6):
            saved = lp.entails(oracle.model, np.array(a), np.array(b)).to_json()
            for _ in range(3 * bool(saved["proof"])):
                proof = mutated(rng, saved["proof"], oracle.model.variables)
                judged.append(lp.verify(oracle.model, saved | {"proof": proof}).verified)
                assert judged[-1] == oracle.proof_holds(a, b, proof), proof
    assert min(judged.count(True), judged.count(False)) > 5


@pytest.mark.parametrize("kind", some_long(THEORIES, "tidy", "wild"))
def test_clingo_and_brute_force_judge_any_step_and_any_fixed_variable_alike(kind):
    rng = random.Random(0)
    judged = Counter()
    for seed in range(10):
        oracle = Oracle(random_model(seed, **THEORIES[kind]))
        space = oracle.model.space
        for _ in range(6):
            a = rng.choice(oracle.points)
            b = rng.choice(sorted(oracle.steps(oracle.plain(a))) or oracle.points)
            x = rng.randrange(len(a))
            b = changed(b, x, rng.choice([b[x], rng.randrange(space.sizes[x])]))
            differing = [x for x in range(len(a)) if a[x] != b[x]]
            agreeing = [name for x, name in enumerate(space.names) if x not in differing]
            claims = {
                "entailed": {"moves": [space.decode(b)]},
                "not_entailed": {
                    "fixed": rng.sample(agreeing, rng.randint(0, len(agreeing))),
                    "unreachable": [{space.names[x]: [space[x].values[b[x]]]} for x in differing],
                },
            }
            for verdict, proof in claims.items():
                pair = {"better": space.decode(a), "worse": space.decode(b)}
                found = lp.verify(
                    oracle.model, pair | {"verdict": verdict, "proof": proof}
                ).verified
                assert found == oracle.proof_holds(a, b, proof), (seed, a, b, proof)
                judged[verdict, found] += 1
    assert (
        min(judged["entailed", True], judged["entailed", False], judged["not_entailed", False]) > 2
    )


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"verdict": "not_entailed"}, "opposite verdict"),
        ({"verdict": "yes"}, "not a verdict"),
        ({"proof": None}, "no proof"),
        ({"proof": {"flips": []}}, "wrong value"),
        ({"proof": {"flips": [["main", "meat"]]}}, "no rule allows flip 1"),
        ({"proof": {"flips": [["main", "tofu"]]}}, "no value 'tofu'"),
        ({"proof": {"flips": [["main", None]]}}, "a proof is"),
        ({"worse": "usual", "proof": {"flips": []}}, "better than itself"),
        ({"verdict": "not_entailed", "proof": {"fixed": [], "unreachable": [{}]}}, "better"),
    ],
)
def test_a_tampered_answer_is_rejected_with_the_reason(examples, change, reason):
    model = lp.load(examples / "dinner.cpn")
    saved = lp.entails(model, "usual", ["fish", "white", "rice"]).to_json()
    result = lp.verify(model, saved | change)
    assert result.verified is False
    assert reason in result.reason


@pytest.mark.parametrize("fake", [None, [(Change(0, 1),)]])
def test_a_wrong_reason_is_a_loud_error(examples, monkeypatch, fake):
    model = lp.load(examples / "dinner.cpn")
    monkeypatch.setattr(transparent, "reason", lambda *_: fake)
    with pytest.raises(lp.CrossCheckError):
        lp.entails(model, "usual", ["fish", "white", "rice"], verify=True)


def test_a_check_that_runs_out_of_time_is_no_verdict(examples):
    model = lp.load(examples / "dinner.cpn")
    result = lp.verify(model, lp.entails(model, "usual", ["fish", "white", "rice"]), timeout=0)
    with pytest.raises(lp.UndecidedError):
        bool(result)
