"""`best` under many constraints, and `rank` against a query for every pair."""

import random
from dataclasses import replace
from functools import partial
from statistics import median

import numpy as np

import logicpref as lp
from benchmarks.measure import duration, isolated, table, timed
from benchmarks.nets import lexicographic, random_net
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import require_some
from logicpref.solvers.deadline import Deadline

SEEDS = range(5)
SAMPLED_PAIRS = 10_000
GROWING = {
    "10 five-valued, no parents": partial(random_net, 10, 0, 5),
    "12 ternary, one priority": partial(lexicographic, 12),
    "a tree of 20 binary": partial(random_net, 20, 1),
    "20 binary, 3 parents": partial(random_net, 20),
}


def constrained(variables, constraints, seed):
    rng = random.Random(seed)
    forbid = [
        {f"x{x}": rng.choice("ab") for x in rng.sample(range(variables), rng.choice([2, 3, 3]))}
        for _ in range(constraints)
    ]
    return random_net(variables, seed=seed, forbid=forbid)


def front(variables, constraints, top):
    models = [constrained(variables, constraints, seed) for seed in SEEDS]
    runs = [timed(lp.best, model, top=top) for model in models]
    plain = median(timed(require_some, Feasibility.of(m), Deadline())[1] for m in models)
    seconds = [each for _, each in runs]
    return [
        f"{top} of {variables:,} variables, {constraints:,} constraints",
        f"{sum(not result.timed_out for result, _ in runs)}/{len(runs)}",
        duration(median(seconds)),
        duration(max(seconds)),
        f"{median(seconds) / plain:,.0f}x",
    ]


def ranking(values, seed):
    model = random_net(20, values=values, seed=seed)
    rng = np.random.default_rng(seed)
    items = rng.integers(values, size=(1000, 20))
    ranked, seconds = timed(lp.rank, replace(model, net=replace(model.net)), items)
    pairs = rng.integers(len(items), size=(SAMPLED_PAIRS, 2))
    each = timed(lambda: [lp.entails(model, items[a], items[b]) for a, b in pairs])[1] / len(pairs)
    everything = each * len(items) * (len(items) - 1)
    return [
        values,
        ranked[-1].layer,
        duration(seconds),
        duration(everything),
        f"{everything / seconds:.0f}x",
    ]


def ranking_time(family, items):
    model = GROWING[family]()
    rng = np.random.default_rng(0)
    codes = rng.integers(model.space.sizes, size=(items, len(model.space)))
    lp.rank(model, codes[:50])  # imports are no part of the growth
    return timed(lp.rank, model, codes)[1]


def growth(family):
    (few, _), (many, peak) = (isolated(ranking_time, family, items) for items in (1000, 10_000))
    return [family, duration(few), duration(many), f"{many / few:.0f}x", f"{peak:.0f} MB"]


def run(data):
    rows = [front(1000, 1000, 1), front(100, 30, 10), front(100, 100, 10)]
    yield table(["`best`", "finished", "median", "slowest", "against any feasible outcome"], rows)
    header = ["`rank`, 1,000 items of 20 variables: values", "layers", "time", "every pair"]
    yield table([*header, "speed-up"], [ranking(2, 0), ranking(2, 1), ranking(3, 0)])
    yield table(["`rank`", "1,000 items", "10,000", "growth", "peak"], map(growth, GROWING))
