from dataclasses import replace

import pytest

import logicpref as lp
from benchmarks.nets import lexicographic, random_net
from logicpref.differences import reuse
from tests.against_oracle import edited, hold_diff
from tests.conftest import BUYER
from tests.theories import EVERY_KIND, random_model


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_diff_agrees_with_brute_force(kind, seeds):
    seen = set()
    for seed in seeds(8):
        model = random_model(seed, **EVERY_KIND[kind] | {"variables": 4})
        seen.add(hold_diff(*[model, edited(model, seed)][:: (-1) ** (seed // 2)]))
    assert len(seen) >= 2


def test_other_words_for_the_same_meaning_are_the_same():
    head = "var a: x, y\nvar b: p, q, r\nprefer a: x > y\n"
    chained = lp.loads(head + "prefer b: p > q > r\npriority a > b")
    spelled = lp.loads(
        head + "prefer b: q > r\nprefer b: p > q\nprefer (a = x, b = r) > (a = y, b = p)"
    )
    assert hold_diff(chained, spelled) == "same"


def test_one_detour_matches_the_steps_of_many_numbers(monkeypatch):
    searches, search = [], reuse.steps_if_entailed
    monkeypatch.setattr(reuse, "steps_if_entailed", lambda *q: searches.append(q) or search(*q))
    head = "numbers p\nvar a: x, y\nprefer a: x > y\nprefer p: lower if a = y\n"
    head += "prefer (a = y) > (a = x)\nprefer (p = 1, a = x) > (p = 2, a = y)\n"
    assert lp.diff(lp.loads(head), lp.loads(head + "prefer p: lower if a = x")).relation == "same"
    assert len(searches) <= 3


def test_a_circle_between_values_that_became_equally_good_is_lost():
    head = "var a: x, y\nvar b: p, q\nprefer (a = x) > (a = y) regardless of b\nprefer a: y > x\n"
    assert hold_diff(lp.loads(head), lp.loads(head + "indifferent b")) == "less"


def test_large_models_are_compared_exactly():
    old = random_net(300)
    *rest, last = old.rules
    assert (
        lp.diff(old, lp.build(dict(reversed(old.variables.items())), old.rules[::-1])).relation
        == "same"
    )
    assert lp.diff(old, lp.build(old.variables, rest)).relation == "less"
    turned = lp.diff(
        old, lp.build(old.variables, [*rest, replace(last, order=last.order[::-1])]), verify=True
    )
    assert (turned.relation, turned.changed) == ("different", (last.variable,))
    assert all(each.old.verified and each.new.verified for each in turned.gained + turned.lost)
    chain = lexicographic(60)
    assert lp.diff(lp.build(chain.variables, chain.rules[:-1]), chain).relation == "more"


def test_examples_change_no_more_than_they_must(examples):
    old = lp.load(BUYER)
    new = lp.build(old.variables, [rule for rule in old.rules if rule != lp.Indifferent("colour")])
    difference = lp.diff(old, new)
    assert (difference.relation, difference.changed, len(difference.lost)) == (
        "less",
        ("colour",),
        1,
    )
    chain = lexicographic(30)
    for each in lp.diff(lp.build(chain.variables, chain.rules[:-1]), chain).gained:
        assert sum(value != each.worse[name] for name, value in each.better.items()) == 2


def test_a_large_model_shows_the_context_of_an_example_and_skips_what_is_unrelated(cli, write):
    text = "var use: office, video\nvar c: u, v\n"
    text += "".join(f"var y{i}: a, b\nprefer y{i}: a > b\n" for i in range(40))
    edit = write("new.cpn", text + "priority y0 > y1 if use = video")
    assert "(y0 = b, y1 = a) where use = video\n" in cli("diff", write("old.cpn", text), edit).out
    circular = text + "priority y0 > y1\npriority y1 > y0\n"
    assert lp.diff(lp.loads(circular), lp.loads(circular + "indifferent c")).relation == "more"


def test_the_command(cli, write):
    old = write("old.cpn", "var a: x, y\nvar b: p, q\nprefer a: x > y\nprefer b: p > q\n")
    new = write("new.cpn", old.read_text() + "priority a > b")
    (record,) = cli("diff", old, new, "--json").records
    (gained,) = record["gained"]
    assert (record["relation"], record["lost"]) == ("more", [])
    assert (gained["better"], gained["worse"]) == ({"a": "x", "b": "q"}, {"a": "y", "b": "p"})
    assert lp.verify(lp.load(old), gained["old"]) and lp.verify(lp.load(new), gained["new"])
    assert "(x, q) > (y, p)\n" in cli("diff", new, old).out
    assert cli("diff", old, new, "--timeout", 0).status == 3
    other = cli("diff", old, write("other.cpn", "var a: x, y, z\nvar b: p, q"))
    assert (other.status, "the old model lacks a = z" in other.err) == (2, True)
