"""The searches for an ideal solution, and a recommendation from a large case base."""

from dataclasses import replace
from statistics import median

import numpy as np

import logicpref as lp
from benchmarks.measure import duration, table, timed
from logicpref.experiments.search import random_case, search_study
from logicpref.model.cases import Cases, Feature

SIZES = [(10, 45), (14, 45), (17, 60), (20, 90), (30, 90)]
SEEDS = range(3)


def searches(labels, comparisons):
    models = [random_case(labels, comparisons, 10, seed) for seed in SEEDS]
    names = ["hill", "exact", "enumerate"][: 3 if labels <= 20 else 2]
    results = {name: [lp.ideal(model, search=name) for model in models] for name in names}
    seconds = {name: median(result.seconds for result in own) for name, own in results.items()}
    proved = sum(result.status == "optimal" for result in results["exact"])
    brute = seconds.get("enumerate")
    return [
        labels,
        comparisons,
        duration(seconds["hill"]),
        duration(seconds["exact"]),
        f"{proved}/{len(models)}",
        duration(brute) if brute else "refused",
        f"{brute / seconds['exact']:.2f}" if brute else "",
    ]


def misses():
    for row in search_study([(6, 15), (10, 45), (14, 45)], 10, 60, 40, 0, 1)["summary"]:
        yield (
            row["labels"],
            row["comparisons"],
            f"{row['hill_misses']:.0%}",
            f"{row['worst_gap']:.2f}",
        )


def large_case_base(cases=100_000, features=20, pairs=7):
    model = random_case(10, cases * pairs, 10, 0)
    values = np.random.default_rng(0).normal(size=(cases, features))
    columns = tuple(Feature(f"f{i}", "number") for i in range(features))
    return replace(
        model,
        comparisons=replace(model.comparisons, case=np.arange(cases * pairs) // pairs),
        cases=Cases(columns, tuple(map(str, range(cases))), values),
    )


def run(data):
    header = ["labels", "comparisons", "`hill`", "`exact`", "proved", "`enumerate`"]
    yield table([*header, "`enumerate` / `exact`"], [searches(*size) for size in SIZES])
    yield table(["labels", "comparisons", "`hill` misses", "worst gap"], list(misses()))
    model = large_case_base()
    values = model.cases.values
    problems = [dict(zip(model.cases.feature_index, row + 0.1)) for row in values[:21]]
    first, *rest = (timed(lp.recommend, model, problem)[1] for problem in problems)
    scan = median(
        timed(lambda r=r: ((values - r) ** 2).sum(axis=1).argsort())[1] for r in values[:9]
    )
    yield (
        f"One recommendation from 100,000 cases of 20 features takes {duration(median(rest))}, "
        f"{median(rest) / scan:.1f} times a plain numpy scan and sort of the features. The first, "
        f"which also prepares the case base, takes {duration(first)}."
    )
