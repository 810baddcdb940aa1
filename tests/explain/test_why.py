from itertools import pairwise

import numpy as np
import pytest

import logicpref as lp
from tests.number_oracle import NumberTheory, given_as
from tests.oracle import Oracle
from tests.theories import EVERY_KIND, random_model

RELATIONS = {(1, 0): "better", (0, 1): "worse", (1, 1): "cycle", (0, 0): "incomparable"}


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_why_agrees_with_brute_force_and_each_offer_settles_the_pair(kind):
    for seed in range(3):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind] | {"variables": 4}))
        model, consistent = oracle.model, oracle.shortest_cycle() is None
        for a, b in oracle.pairs(seed, 5):
            found = lp.why(model, np.array(a), np.array(b))
            expected = RELATIONS[oracle.entails(a, b), oracle.entails(b, a)]
            differing = [
                n for n, u, v in zip(model.variables, oracle.plain(a), oracle.plain(b)) if u != v
            ]
            assert found.relation == (expected if differing else "equivalent")
            assert sorted(found.pros + found.cons + found.unranked) == sorted(differing)
            assert bool(found.settle) == (consistent and found.relation == "incomparable")
            assert found._repr_html_()
            if found.proof:
                assert oracle.proof_holds(
                    *(a, b)[:: -1 if expected == "worse" else 1], found.proof.to_json()
                )
            for statement, side in zip(found.settle, found.favours, strict=True):
                wider = Oracle(lp.loads(lp.dumps(model) + statement))
                assert wider.dominates(*(a, b)[:: 1 if side == "first" else -1])
                assert wider.shortest_cycle() is None


def test_offers_about_numbers_settle_the_pair():
    offers = 0
    for theory in map(NumberTheory, range(3)):
        a, b = given_as(theory.outcome()), given_as(theory.outcome())
        for statement in lp.why(theory.model, a, b).settle:
            wider = lp.loads(theory.text() + statement)
            assert lp.why(wider, a, b).relation in ("better", "worse")
            offers += 1
    assert offers


def test_the_weakest_offer_comes_first():
    model = lp.loads("numbers price\nvar ram: 8, 16\nprefer price: lower\nprefer ram: higher")
    found = lp.why(model, [900, 8], [1000, 16])
    assert (found.pros, found.cons, found.favours[:2]) == (
        ("price",),
        ("ram",),
        ("first", "second"),
    )
    own = [lp.loads(lp.dumps(model) + statement) for statement in found.settle[::2]]
    assert found.settle[-2] == "priority price > ram"
    assert {lp.diff(*pair).relation for pair in pairwise([model, *own])} <= {"more", "same"}


def test_a_variable_that_no_rule_orders_is_pointed_out(cli, write):
    model = write("a.cpn", "numbers price\nvar make: acme, apex\nprefer price: lower")
    run = cli("why", model, "(900, acme)", "(price = 1000, make = apex)", "--json", "--verify")
    (record,) = run.records
    assert (record["relation"], record["unranked"]) == ("incomparable", ["make"])
    assert record["settle"][record["favours"].index("first")] == "prefer make: acme > apex"
    assert "indifferent make" in record["settle"]
    assert record["forward"]["verified"] and record["backward"]["verified"]


def test_two_priorities_that_do_not_chain_get_the_missing_one():
    text = "labels a, b, c\n" + "".join(f"prefer {x}: yes > no\n" for x in "ac")
    found = lp.why(lp.loads(text + "priority a > b\npriority b > c"), {"a"}, {"c"})
    assert "priority a > c" in found.settle


def test_a_search_that_gives_up_is_unknown_and_offers_nothing(cli, examples):
    paper = lp.load(examples / "paper.cpn")
    found = lp.why(paper, paper.queries[0].better, paper.queries[0].worse, timeout=0)
    assert (found.relation, found.settle) == ("unknown", ())
