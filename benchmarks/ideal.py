"""Times the searches for an ideal solution, and a recommendation from a large case base."""

from dataclasses import replace
from statistics import median

import numpy as np

import logicpref as lp
from benchmarks.measure import duration, table, timed
from logicpref.experiments.search import random_case, search_study
from logicpref.model.parts.cases import Cases, Feature

SIZES = [(12, 45), (17, 60), (20, 90), (30, 90), (50, 500), (100, 2000), (100, 1000), (100, 20)]
BUDGET_SIZES = [(50, 30), (100, 30), (100, 200), (100, 1000), (100, 2000)]
SEARCHES = ["exact", "convex", "cpsat", "enumerate"]
SEEDS = range(3)
LIMITS = {"exact": 60, "convex": 10, "cpsat": 10, "enumerate": 10}  # seconds
HOPELESS_FOR_CPSAT = 200  # comparisons; from here on it would only use up its time


def figure(results):
    """Return the median time if most results were proved, and else the median remaining gap."""
    proved = sum(result.status == "optimal" for result in results)
    note = "" if proved in (0, len(results)) else f" ({proved} of {len(results)} proved)"
    if 2 * proved > len(results):
        return duration(median(result.seconds for result in results)) + note
    gap = median(result.bound - result.log_likelihood for result in results)
    return f"gap {gap:.0f}{note}" if gap >= 1 else f"gap {gap:.1g}{note}"


def with_tight_budget(model, seed):
    """Give each label a random price from 1 to 9, and allow a tenth of the price of them all."""
    labels = list(model.space.names)
    prices = np.random.default_rng(seed).integers(1, 10, len(labels)).tolist()
    return lp.build(
        labels=labels,
        totals={"cost": [(price, {label: "yes"}) for price, label in zip(prices, labels)]},
        forbid=[{"cost": f"> {sum(prices) // 10}"}],
        better=model.comparisons.better,
        worse=model.comparisons.worse,
    )


def searches(labels, comparisons, *, budget=False):
    """Return the table's row for one size of problem."""
    models = [random_case(labels, comparisons, 10, seed) for seed in SEEDS]
    if budget:
        models = [with_tight_budget(model, seed) for model, seed in zip(models, SEEDS)]
    climbed = [lp.ideal(model, search="hill") for model in models]
    row = [f"{labels}, with a budget" if budget else labels, f"{comparisons:,}"]
    row.append(duration(median(result.seconds for result in climbed)))
    for name in SEARCHES:
        if name == "enumerate" and labels > 20:
            row.append("refused")
            continue
        if name == "cpsat" and comparisons >= HOPELESS_FOR_CPSAT:
            row.append("not run")
            continue
        results = [lp.ideal(model, search=name, timeout=LIMITS[name]) for model in models]
        assert all(ours.bound >= hill.log_likelihood for ours, hill in zip(results, climbed))
        row.append(figure(results))
    return row


def misses():
    """Yield how often and by how much hill climbing misses the optimum, for a few sizes."""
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
    rows = [searches(*size) for size in SIZES]
    yield table(header, rows + [searches(*size, budget=True) for size in BUDGET_SIZES])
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
