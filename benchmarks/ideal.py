"""The searches for an ideal solution, and a recommendation from a large case base."""

from dataclasses import replace
from statistics import median

import numpy as np

import logicpref as lp
from benchmarks.measure import duration, table, timed
from logicpref.experiments.search import random_case, search_study
from logicpref.model.parts.cases import Cases, Feature

SIZES = [(12, 45), (17, 60), (20, 90), (30, 90), (50, 500), (100, 2000), (100, 1000)]
SEARCHES = ["exact", "convex", "cpsat", "enumerate"]
SEEDS = range(3)
LIMIT = 10


def figure(results):
    """The median time if most were proved, and else the median gap that was left."""
    proved = sum(result.status == "optimal" for result in results)
    note = "" if proved in (0, len(results)) else f" ({proved} of {len(results)} proved)"
    if 2 * proved > len(results):
        return duration(median(result.seconds for result in results)) + note
    return f"gap {median(result.bound - result.log_likelihood for result in results):.0f}{note}"


def searches(labels, comparisons):
    models = [random_case(labels, comparisons, 10, seed) for seed in SEEDS]
    climbed = [lp.ideal(model, search="hill") for model in models]
    row = [labels, f"{comparisons:,}", duration(median(result.seconds for result in climbed))]
    for name in SEARCHES:
        if name == "enumerate" and labels > 20:
            row.append("refused")
            continue
        results = [lp.ideal(model, search=name, timeout=LIMIT) for model in models]
        assert all(ours.bound >= hill.log_likelihood for ours, hill in zip(results, climbed))
        row.append(figure(results))
    return row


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
    header = ["labels", "comparisons", *(f"`{name}`" for name in ["hill", *SEARCHES])]
    yield table(header, [searches(*size) for size in SIZES])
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
