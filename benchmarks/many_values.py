"""The edges that `noisy` finds in nets with ten values a variable."""

from itertools import starmap

import logicpref as lp
from benchmarks.measure import duration, table

SEEDS = range(100, 103)
SETTINGS = [(1, 2000, 0.1), (2, 10_000, 0.1), (3, 10_000, 0.1), (3, 30_000, 0.1), (3, 10_000, 0.5)]


def edges(model):
    return {(parent, name) for name, parents in model.parents.items() for parent in parents}


def recovery(max_parents, comparisons, noise):
    true = found = false = slowest = 0
    for seed in SEEDS:
        target = lp.generate_net(10, max_parents=max_parents, values=10, seed=seed)
        data = lp.generate_comparisons(target, comparisons, noise=noise, seed=seed).data
        learned = lp.learn(data, method="noisy")
        true += len(edges(target))
        found += len(edges(learned.model) & edges(target))
        false += len(edges(learned.model) - edges(target))
        slowest = max(slowest, learned.seconds)
    return [max_parents, f"{comparisons:,}", noise, f"{found} of {true}", false, duration(slowest)]


def run(data):
    header = ["most parents", "comparisons", "noise", "edges found", "false edges", "slowest"]
    yield table(header, starmap(recovery, SETTINGS))
