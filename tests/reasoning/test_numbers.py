import json
import math
from dataclasses import replace
from itertools import pairwise

import pytest

import logicpref as lp
from logicpref.reasoning.consistency import interval_moves
from logicpref.reasoning.consistency.consistency import is_shown_consistent
from tests.number_oracle import (
    given_as,
    hold_answer,
    hold_number_consistency,
    hold_number_rank,
    number_theory,
)


@pytest.mark.parametrize("seed", range(16))
def test_answers_rankings_and_consistency_agree_with_a_fine_grid(seed):
    own = number_theory(seed)
    for engine, (a, b) in zip(["auto", "sat"] * 4 + ["ordering"], own.pairs(9)):
        answer = hold_answer(own, a, b, engine=engine, verify=engine == "sat")
        assert answer.verdict != "unknown" or engine == "ordering"
        assert answer.verified or engine != "sat"
    assert hold_number_consistency(own) is not None
    hold_number_rank(own, 8)


@pytest.mark.parametrize("seed", range(16, 32))
def test_the_interval_test_alone_agrees_with_a_search_of_the_abstraction(seed, monkeypatch):
    model = number_theory(seed).model
    monkeypatch.setattr(interval_moves, "_QUICK_WITHOUT_SCIPY", 0 if seed % 3 else 10_000)
    passes = interval_moves.passes_interval_test(model.net, lp.Deadline())
    monkeypatch.setattr(interval_moves, "_FEW_EDGES", 0)
    assert is_shown_consistent(model, lp.Deadline()) is passes


def test_clingo_rejects_a_refutation_that_belongs_to_another_pair():
    rejected = 0
    for own in map(number_theory, range(6)):
        answers = [lp.entails(own.model, *map(given_as, pair)) for pair in own.pairs(8)]
        proofs = [each.proof for each in answers if each.proof and not each]
        for answer, proof in zip(filter(None, answers), proofs):
            forged = replace(answer, verdict="not_entailed", proof=proof)
            assert lp.verify(own.model, forged).verified is False
            rejected += 1
    assert rejected > 5


def test_a_number_can_move_within_an_interval_as_often_as_a_proof_needs():
    """Each step of z needs w to have been set back, which takes one more rise of the price."""
    values = [f"z{i}" for i in range(12)]
    text = f"numbers price\nvar w: on, off\nvar z: {', '.join(values)}\n"
    text += "prefer price: lower\npriority price > w\n"
    text += "".join(f"prefer (z = {a}, w = on) > (z = {b}, w = off)\n" for a, b in pairwise(values))
    model = lp.loads(text)
    answer = lp.entails(model, [100, "on", "z0"], [100.01, "on", "z11"], verify=True)
    prices = [move["price"] for move in answer.proof.moves if "price" in move]
    assert answer.verified
    assert len(prices) == 11
    assert prices == sorted(set(prices))
    assert not lp.entails(model, [100, "on", "z0"], [100, "off", "z11"], verify=True)


def test_a_number_can_cross_its_centre_again_and_again():
    text = "numbers s\nvar z: a, b, c, d\nprefer s: near 14\n"
    text += "prefer z: a > b if s > 14\nprefer z: b > c if s < 14\nprefer z: c > d if s > 14\n"
    model = lp.loads(text)
    assert lp.entails(model, [13.9, "a"], [13.8, "d"], verify=True).verified
    for far in (14.1, 13.9):
        assert not lp.entails(model, [13.9, "a"], [far, "d"], verify=True)


@pytest.mark.parametrize(
    ("statements", "consistent"),
    [
        ("priority p > w", True),
        ("priority p > w\npriority w > p", False),
        ("priority p > w if u = x\npriority w > p if u = y", True),
        ("prefer (p = 2, w = 1) > (p = 1, w = 2)\nprefer (p = 3, w = 9) > (p = 4, w = 8)", True),
        ("prefer (p = 2, w = 1) > (p = 1, w = 2)\npriority p > w", False),
        ("prefer p: lower if w > 5 regardless of u\nprefer (p = 2, w = 1) > (p = 1, w = 2)", True),
        (
            "prefer p: lower if u = x regardless of w\nprefer w: lower if u = y regardless of p",
            True,
        ),
    ],
)
def test_moves_within_an_interval_alone_make_no_cycle(statements, consistent):
    model = lp.loads(f"numbers p, w\nvar u: x, y\nprefer p: lower\nprefer w: lower\n{statements}")
    report = lp.check(model)
    assert report.consistent is consistent
    assert consistent or (report.blamed and lp.verify(model, report.consistency.to_json()))


def test_numbers_are_exact_and_survive_json():
    model = lp.loads("numbers p\nprefer p: lower")
    assert lp.entails(model, ["1.1e3"], [1100.0]).method == "identical"
    answer = lp.entails(model, ["1100"], ["1100.000000000000000000001"])
    assert lp.verify(model, json.loads(json.dumps(answer.to_json())))
    no = lp.entails(model, [0.3], [0.1]).to_json()
    assert (no["better"], no["proof"]["unreachable"]) == ({"p": 0.3}, [{"p": ["(-inf, 0.3)"]}])


@pytest.mark.parametrize(
    "proof",
    [
        {"flips": [["p", 900], ["p", 1200]]},
        {"flips": [["p", 1000], ["p", 1200]]},
        {"moves": [{"w": 1}, {"p": 1200}]},
        {"flips": [["p", "dear"]]},
        {"flips": [["p", float("nan")]]},
    ],
)
def test_a_false_step_among_numbers_is_rejected(proof):
    model = lp.loads("numbers p, w\nprefer p: lower\nprefer w: lower\npriority p > w")
    saved = lp.entails(model, [1000, 2], [1200, 1]).to_json() | {"proof": proof}
    assert lp.verify(model, saved).verified is False


def test_a_region_must_allow_for_a_move_within_an_interval():
    """It says that w stays high until the price is 1200, but any small rise frees w."""
    model = lp.loads("numbers p, w\nprefer p: lower\npriority p > w")
    regions = [{"p": ["(-inf, 1000)"]}, {"p": ["[1000, 1200]"], "w": [1]}]
    saved = {"better": [1000, 2], "worse": [1200, 1], "verdict": "not_entailed"}
    assert not lp.verify(model, saved | {"proof": {"fixed": [], "unreachable": regions}})


@pytest.mark.parametrize(
    ("edit", "relation"),
    [
        ("prefer s: near 14\npriority p > s", "more"),
        ("prefer s: near 14 if p < 10", "less"),
        ("prefer s: near 14 if p < 10\nprefer s: near 14.0 if p >= 10", "same"),
        ("prefer s: near 15", "different"),
    ],
)
def test_diff_of_numbers(edit, relation):
    start = "numbers p, s\nprefer p: lower\n"
    found = lp.diff(lp.loads(start + "prefer s: near 14"), lp.loads(start + edit), verify=True)
    assert found.relation == relation
    assert all(each.new and not each.old for each in found.gained)
    assert all(each.old and not each.new for each in found.lost)


def test_comparisons_with_numbers_are_checked_and_evaluated(write):
    text = "numbers p\nprefer p: lower\nutility p: -0.5 per unit\n"
    text += "compare (1) > (2.5)\ncompare (7) > (3)\n"
    model = lp.loads(text)
    assert [(each.code, each.place.line) for each in lp.check(model).warnings] == [
        ("contradicted-comparison", 5)
    ]
    survey = lp.load_choices(write("a.csv", "better_p,worse_p\n0.1,9\n4,4.5\n6,5\n"), like=model)
    fit = lp.evaluate(model, survey)
    assert (fit.entailed, fit.contradicted, fit.accuracy) == (2, 1, pytest.approx(2 / 3))
    assert lp.entails(model, [0], [2]).probability == pytest.approx(1 / (1 + math.exp(-1)))
    assert lp.reason_batch(model, [[1], [4]], [[1.5], [4]]).tolist() == [True, False]
