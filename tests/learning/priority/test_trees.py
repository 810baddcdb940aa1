"""`learn(method="priority")` against choosers whose rule is known, and against the definitions."""

from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest

import logicpref as lp
from logicpref.experiments.lexicographic import Chooser, pairs_needed
from logicpref.learning.priority import value_orders
from logicpref.model.parts.comparisons import Comparisons
from tests.oracle import Oracle
from tests.theories import random_model

HEAD = "var use: office, video\nvar brand: a, b, c, d\nvar colour: red, blue\nnumbers price, size\n"


def outcome(rng):
    use, brand, colour = (
        str(rng.choice(own)) for own in (["office", "video"], [*"abcd"], ["red", "blue"])
    )
    price, size = int(rng.integers(1, 9)) * 100, int(rng.integers(10, 30))
    return {"use": use, "brand": brand, "colour": colour, "price": price, "size": size}


def judged_by(key, pairs, seed=0, noise=0.0, stated="", same=()):
    """Return comparisons in which the outcome with the lower key wins."""
    rng, lines = np.random.default_rng(seed), [HEAD, stated]
    for _ in range(pairs):
        a, b = outcome(rng), outcome(rng)
        a, b = sorted([a, b | {name: a[name] for name in same}], key=key)
        if key(a) != key(b):
            sides = (a, b)[:: -1 if rng.random() < noise else 1]
            lines.append(
                "compare " + " > ".join(f"({', '.join(map(str, o.values()))})" for o in sides)
            )
    return lp.loads("\n".join(lines))


def shown(model):
    """Return the statements that are not guesses, without their comments."""
    lines = (line for line in lp.dumps(model).splitlines() if not line.endswith("a guess"))
    return [line.split("  #")[0] for line in lines if line.startswith(("pr", "indifferent"))]


def either_way(is_reversed, *keys):
    return keys[::-1] if is_reversed else keys


def by_brand(o):
    return o["brand"], o["price"], -o["size"], o["use"], o["colour"]


def by_use(o):
    return o["use"], *either_way(o["use"] == "video", o["brand"], o["price"]), o["size"]


def dearer_for_video(o):
    return o["use"], -o["price"] if o["use"] == "video" else o["price"], o["size"]


def by_price(o):
    return o["price"], *either_way(o["price"] < 500, o["brand"], o["colour"]), o["size"]


# Each chooser's key, under a part of the statement that it calls for.
CHOOSERS = {
    "priority brand > price > ": by_brand,
    "prefer size: near 20": lambda o: (o["use"], abs(o["size"] - 20), o["size"] % 2, o["price"]),
    "indifferent brand: b, c": lambda o: (o["brand"].replace("c", "b"), o["price"], o["size"]),
    "prefer price: higher if use = video": dearer_for_video,
    "if use = video": by_use,
    "if price < 500": by_price,
    "prefer price: 300 > ": lambda o: ("37158246".index(str(o["price"] // 100)), o["size"]),
}


@pytest.mark.parametrize(("statement", "key"), CHOOSERS.items(), ids=CHOOSERS)
@pytest.mark.parametrize("noise", [0, 0.1])
def test_it_finds_each_form_of_chooser(statement, key, noise):
    model = lp.learn(judged_by(key, 1500, noise=noise), method="priority").model
    assert any(statement in line for line in shown(model))
    assert lp.loads(lp.dumps(model)) == model
    assert lp.consistency(model)
    assert lp.evaluate(model, judged_by(key, 300, seed=1)).shares["entailed"] > 0.96


def test_a_context_that_never_differs_can_be_a_condition():
    key = by_use
    model = lp.learn(judged_by(key, 400, same=["use"]), method="priority").model
    assert {line[:22] for line in shown(model) if line.startswith("priority")} == {
        "priority brand > price",
        "priority price > brand",
    }
    assert not any(line.startswith("prefer use") for line in lp.dumps(model).splitlines())


def test_a_variable_that_seldom_differs_can_matter_most():
    rng = np.random.default_rng(0)
    chooser = Chooser.random(rng, 5)
    data = chooser.comparisons(rng, 1500).comparisons
    top = chooser.chains[0, 0]
    kept = data[(data.better[:, top] == data.worse[:, top]) | (rng.random(len(data)) < 0.03)]
    model = lp.learn(replace(chooser.model, comparisons=kept), method="priority").model
    assert model.net.priorities[0].tiers[0] == (top,)


def arbitrary(seed, model):
    """Return comparisons that follow one tree in part, another in part, and chance for the rest."""
    rng, sizes = np.random.default_rng(seed), model.space.sizes
    sides = rng.integers(sizes, size=(2, rng.choice([8, 60, 600]), len(sizes))).astype(np.int16)
    sides[1] = np.where(rng.random(sides[1].shape) < 0.5, sides[0], sides[1])
    worths = rng.random((3, len(sizes), max(sizes))) * 9.0 ** np.argsort(
        rng.random((3, len(sizes), 1)), 1
    )
    worths[:, 0] = 1e9 * np.arange(max(sizes))
    context = (sides[0, :, :1] + sides[0, :, 1:2] * (seed % 2)) % 3
    first, second = worths[context, np.arange(len(sizes)), sides].sum(axis=2)
    first_wins = (first > second) ^ (rng.random(len(first)) < rng.choice([0, 0.1, 0.5]))
    return replace(
        model, comparisons=Comparisons.of(*np.where(first_wins[:, np.newaxis], sides, sides[::-1]))
    )


@pytest.mark.parametrize("seed", range(40))
def test_the_model_is_consistent_and_its_counts_are_true(seed):
    sizes = np.random.default_rng(seed).choice([2, 2, 3], 4)
    data = arbitrary(seed, lp.build({f"x{x}": [*"abc"[:size]] for x, size in enumerate(sizes)}))
    learned = lp.learn(data, method="priority", guess=seed % 4 > 0)
    oracle = Oracle(lp.loads(lp.dumps(learned.model)))
    pairs = list(
        zip(
            *(
                map(tuple, side.tolist())
                for side in (data.comparisons.better, data.comparisons.worse)
            )
        )
    )
    assert not oracle.shortest_cycle()
    assert learned.entailed == sum(oracle.entails(a, b) for a, b in pairs)
    assert learned.contradicted == sum(oracle.entails(b, a) for a, b in pairs)
    assert list(learned.errors) == [at for at, (a, b) in enumerate(pairs) if oracle.entails(b, a)]


@pytest.mark.parametrize("seed", range(40))
def test_what_is_stated_is_kept_and_the_model_stays_consistent(seed):
    stated = random_model(
        seed, sizes=[2, 3], variables=4, wider=seed % 3, tidy=True, classes=seed % 4 == 0
    )
    stated = replace(stated, net=replace(stated.net, rules=stated.net.rules[:: 1 + seed % 3]))
    model = lp.learn(arbitrary(seed, stated), method="priority").model
    assert set(stated.net.statements) <= set(model.net.statements)
    assert Oracle(stated).shortest_cycle() or not Oracle(lp.loads(lp.dumps(model))).shortest_cycle()


def test_a_stated_priority_and_rule_win_against_the_data():
    key = by_brand
    data = judged_by(
        key, 500, stated="priority colour > price\nprefer size: lower\nprefer colour: red > blue"
    )
    model = lp.learn(data, method="priority").model
    first = outcome(np.random.default_rng(0)) | {"brand": "a", "colour": "red", "price": 800}
    assert lp.entails(model, first, first | {"colour": "blue", "price": 100})
    assert lp.entails(model, first | {"colour": "blue"}, first | {"brand": "b", "price": 100})
    assert "prefer size: higher" not in lp.dumps(model)


@pytest.mark.parametrize("seed", range(30))
def test_the_order_of_values_is_nearly_always_the_best(seed, monkeypatch):
    monkeypatch.setattr(value_orders, "_ENUMERATED", 5 * (seed % 3 == 0))
    rng = np.random.default_rng(seed)
    wins = rng.poisson(1.5, (5, 5)) * (1 - np.eye(5))
    if seed % 2:
        wins = np.triu(wins)[np.ix_(*[rng.permutation(5)] * 2)]

    def against(order):
        return np.tril(wins[np.ix_(order, order)]).sum()

    assert against(value_orders._linear_order(wins)) <= min(
        map(against, permutations(range(5)))
    ) + (seed % 2 == 0)


@pytest.mark.parametrize("seed", range(12))
def test_the_chain_errs_hardly_more_than_the_best_of_all_chains(seed):
    rng = np.random.default_rng(seed)
    data = Chooser.random(rng, 4).comparisons(rng, 150, noise=0.15)
    leads = data.comparisons.better - data.comparisons.worse

    def errors(order, signs):
        own = (leads * signs)[:, order]
        return (own[np.arange(len(own)), (own != 0).argmax(axis=1)] < 0).sum()

    fewest = min(map(errors, *zip(*product(permutations(range(4)), product([1, -1], repeat=4)))))
    assert len(lp.learn(data, method="priority").errors) <= fewest + 2


def test_coin_flips_show_nothing():
    claims = [
        shown(lp.learn(judged_by(str, 300, seed, noise=0.5), method="priority", guess=False).model)
        for seed in range(10)
    ]
    assert sum(map(bool, claims)) <= 1


def test_with_no_time_the_model_is_still_whole():
    learned = lp.learn(judged_by(by_use, 200), method="priority", timeout=0)
    assert not learned.complete
    assert lp.consistency(learned.model)


def test_noise_calls_for_more_pairs():
    clean, noisy = (
        sum(pairs_needed(kind, 5, seed)["pairs"] for seed in range(3))
        for kind in ("plain", "noisy")
    )
    assert clean < noisy < 3000


def test_of_two_variables_that_always_agree_neither_is_shown_to_matter_more():
    rows = "".join(f"compare ({n + 1}, {n + 2}) > ({n}, {n})\n" for n in range(20))
    model = lp.learn(lp.loads(f"numbers ram, screen\n{rows}"), method="priority").model
    assert not any(line.startswith("priority") for line in shown(model))
    assert lp.entails(model, [9, 9], [1, 1])
