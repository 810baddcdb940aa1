"""A learned model says only what its data does, and keeps what its input states."""

from itertools import combinations, pairwise
from random import Random

import numpy as np
import pandas
import pytest

import logicpref as lp
from logicpref.learning.orders import order_of, rules_that_give
from tests.learning.surveys import LAYOUT, survey, survey_frame
from tests.oracle import Oracle

METHODS = ["auto", "exact", "noisy", "tradeoff", "logit"]


def entailed_pairs(model):
    oracle = Oracle(lp.loads(lp.dumps(model)))
    return {(a, b) for a in oracle.points for b in oracle.reach(a)}


@pytest.mark.parametrize("method", METHODS)
def test_without_guesses_values_are_ordered_just_as_the_answers_imply(method):
    random = Random(0)
    for _ in range(25):
        order = random.sample(range(6), 6)
        pairs = random.sample(list(combinations(order, 2)), random.randint(1, 7))
        better, worse = np.array(pairs).T[..., np.newaxis]
        data = lp.build({"x": list("abcdef")}, better=better, worse=worse)
        rules = [lp.Prefer("x", ["abcdef"[a], "abcdef"[b]]) for a, b in pairs]
        implied = entailed_pairs(lp.build(data.variables, rules))
        assert entailed_pairs(lp.learn(data, method=method, guess=False).model) == implied
        lines = lp.dumps(lp.learn(data, method=method).model).splitlines()
        unmarked = "\n".join(line for line in lines if not line.endswith("a guess"))
        assert entailed_pairs(lp.loads(unmarked)) == implied


def test_any_partial_order_is_written_as_rules_that_give_just_it():
    rng = np.random.default_rng(0)
    for density in np.linspace(0, 0.9, 150):
        order = order_of(np.triu(rng.random((8, 8)) < density, 1))
        above = np.zeros((8, 8), dtype=bool)
        for upper, lower in (pair for tiers in rules_that_give(order) for pair in pairwise(tiers)):
            above[np.ix_(upper, lower)] = True
        assert order_of(above) == order


def test_an_attribute_that_nobody_minds_is_seldom_ordered():
    ordered = 0
    for seed in range(20):
        data = survey(30, 10, of_price=lambda price: 0 * price, seed=seed)
        ordered += "prefer price" in lp.dumps(lp.learn(data, method="tradeoff", guess=False).model)
    assert ordered <= 3


STATED = """numbers price
var size: s, m, l
var colour: red, blue
prefer price: lower
prefer size: l > s
priority size > colour
total cost: 3 if size = l
require cost <= 5
forbid size = m, colour = red
"""
ANSWERS = """compare (12, s, blue) > (10, s, blue)
compare (10, m, red) > (10, s, red)
compare (10, l, red) > (10, l, blue)
choose (10, l, blue) over (10, m, blue), (11, s, red)
"""


@pytest.mark.parametrize("method", METHODS)
def test_what_is_stated_is_kept_and_the_rest_is_filled_in(method):
    learned = lp.learn(lp.loads(STATED + ANSWERS), method=method)
    assert set(STATED.splitlines()) <= set(lp.dumps(learned.model).splitlines())
    assert (learned.against_stated, learned.against_stated_lines) == ((0,), (10,))
    assert lp.entails(learned.model, [10, "m", "red"], [10, "s", "red"])
    assert lp.entails(learned.model, [10, "l", "red"], [10, "l", "blue"])


@pytest.mark.parametrize("method", ["noisy", "tradeoff"])
def test_data_never_takes_back_a_statement_or_makes_a_cycle(method):
    for seed in range(25):
        random = Random(seed)
        other = lp.generate_net(4, values=3, max_parents=2, seed=seed + 100)
        rules = lp.generate_net(4, values=3, max_parents=1, seed=seed).rules
        kept = random.sample(rules, len(rules) // 2)
        roots = [rule.variable for rule in kept if not rule.when]
        if len(roots) > 1:
            kept.append(lp.Priority(roots[:2]))
        stated = lp.build(other.variables, kept)
        pairs = lp.generate_comparisons(other, 60, seed=seed).data.comparisons
        data = lp.build(other.variables, kept, better=pairs.better, worse=pairs.worse)
        learned = entailed_pairs(lp.learn(data, method=method).model)
        assert entailed_pairs(stated) <= learned
        assert not any(a == b for a, b in learned)


def test_statements_may_stand_beside_a_csv_file(cli, write, tmp_path):
    rules = write("a.cpn", "numbers price\nvar brand: a, b, c, d\nprefer brand: a > d")
    table = write("a.csv", survey_frame(20, 5).to_csv(index=False))
    options = "--choice", "chosen", "--task", "task", "--person", "person"
    assert cli("learn", rules, table, *options, "-o", tmp_path / "b.cpn").status == 0
    learned = lp.load(tmp_path / "b.cpn")
    assert lp.entails(learned, [10, "a"], [20, "d"])
    assert lp.consistency(learned)


def test_a_net_is_not_misled_by_dear_brands_that_are_liked():
    rng = np.random.default_rng(0)
    brand = rng.integers(3, size=(1500, 2))
    price = 10 * brand + rng.integers(15, size=brand.shape)
    worth = 3 * brand - 0.15 * price + rng.gumbel(size=brand.shape)
    columns = {"person": np.indices(brand.shape)[0], "task": 0 * brand, "price": price}
    columns |= {"brand": np.array(list("abc"))[brand], "chosen": worth > worth[:, ::-1]}
    frame = pandas.DataFrame({name: cells.ravel() for name, cells in columns.items()})
    learned = lp.learn(lp.load_choices(frame, LAYOUT), method="noisy")
    assert "prefer price: lower\n" in lp.dumps(learned.model)


def test_auto_gives_a_utility_to_surveys_and_few_answers_and_a_net_to_nets():
    target = lp.generate_net(10)
    samples = [(8, 0), (400, 0), (1000, 0.15)]
    data = [lp.generate_comparisons(target, n, noise=noise).data for n, noise in samples]
    methods = [lp.learn(each).method for each in (survey(30, 5), *data)]
    assert methods == ["tradeoff", "tradeoff", "exact", "noisy"]


@pytest.mark.parametrize("option", [("--ignore", "price"), ("--attributes", "days")])
def test_an_option_cannot_leave_out_a_stated_variable(cli, write, examples, tmp_path, option):
    stated = write("a.cpn", "numbers price, days")
    run = cli("learn", stated, examples / "bids.csv", *option, "-o", tmp_path / "b.cpn")
    assert f"price is a variable of the model, so {option[0]} cannot" in run.err


def test_what_is_left_of_a_guessed_priority_goes_against_no_answer():
    text = """
    var drink: espresso, filter
    var roast: dark, light, medium
    numbers price
    prefer drink: espresso > filter if roast != light
    prefer drink: filter > espresso if roast = light
    prefer roast: dark > medium > light if drink = espresso
    prefer roast: light > medium > dark if drink = filter
    prefer price: lower
    compare (espresso, dark, 4.2) > (filter, light, 2.8)
    compare (espresso, dark, 4.2) > (espresso, medium, 2.4)
    compare (espresso, dark, 3.9) > (espresso, dark, 4.2)
    """
    assert lp.learn(lp.loads(text), method="priority").contradicted == 0
