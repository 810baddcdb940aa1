"""Exact entailment against the model checker ABC, on queries that survive the prefilters."""

import random
from dataclasses import replace
from statistics import median

import numpy as np

import logicpref as lp
from benchmarks.measure import duration, isolated, table, timed
from benchmarks.model_checker import model_check
from benchmarks.nets import hard_pairs_by_verdict, random_net, random_pair, survives
from logicpref.model.cpnet.flips import table as table_module

NEEDS_ABC = True
LIMIT = 10
QUERIES = 9
FAMILIES = {
    "30 binary": (30, 3, 2, None),
    "50 four-valued, 2 parents": (50, 2, 4, None),
    "100 ternary": (100, 3, 3, None),
    "200 binary": (200, 3, 2, None),
    "1,000 binary": (1000, 3, 2, None),
    "1,000 binary, deep": (1000, 3, 2, 10),
}


def net_of(family):
    variables, parents, values, window = FAMILIES[family]
    return random_net(variables, parents, values, window=window)


def unused(model):
    """The same model, as it is before its first query."""
    model = replace(model, net=replace(model.net))
    lp.entails(model, *np.zeros((2, len(model.space)), dtype=int))  # this needs none of its moves
    return model


def unseen(model):
    """An unused model that also shares no table with any earlier one, as in a new process."""
    table_module._recurring.cache_clear()
    return unused(model)


def ask(model, pair):
    return lp.entails(model, *np.array(pair), timeout=LIMIT)


def ours(family):
    """The queries of a run are new to its model: nothing is asked twice."""
    model = net_of(family)
    yeses, noes = hard_pairs_by_verdict(model, 2 * QUERIES)
    pairs = yeses[:QUERIES] + noes[:QUERIES]
    first = [ask(unused(model), pair) for pair in pairs]
    in_use = unused(model)
    for pair in yeses[QUERIES:] + noes[QUERIES:]:
        ask(in_use, pair)
    later = [ask(in_use, pair) for pair in pairs]
    checks = [timed(lp.verify, model, answer) for answer in later]
    assert all(verified for verified, _ in checks)
    cold = [ask(unseen(model), pair) for pair in pairs]
    return pairs, (cold, first, later), [seconds for _, seconds in checks]


def cheap_median(model):
    rng = random.Random(0)
    pairs = [random_pair(model, rng) for _ in range(50)]
    return median(ask(model, pair).seconds for pair in pairs if not survives(model.net, *pair))


def rows_of(family):
    (pairs, runs, checks), _ = isolated(ours, family)
    net = net_of(family).net
    theirs = [model_check(net, *pair, LIMIT) for pair in pairs]
    for (found, _), *answers in zip(theirs, *runs):
        assert found is None or all(bool(answer) == found for answer in answers)
    for verdict, rows in (("yes", slice(QUERIES)), ("no", slice(QUERIES, None))):
        abc = median(seconds for _, seconds in theirs[rows])
        times = [median(each.seconds for each in run[rows]) for run in runs]
        yield [
            family,
            verdict,
            duration(abc),
            *(f"{duration(seconds)}, **{abc / seconds:.1f}x**" for seconds in times),
            f"{sum(found is not None for found, _ in theirs[rows])}/{QUERIES}",
            duration(median(checks[rows])),
        ]


def yes_median(variables):
    model = random_net(variables)
    yeses, _ = hard_pairs_by_verdict(model, 3)
    return median(lp.entails(unused(model), *np.array(pair)).seconds for pair in yeses)


def run(data):
    header = ["net", "verdict", "ABC", "first, with new tables", "first query", "later ones"]
    rows = [row for family in FAMILIES for row in rows_of(family)]
    yield table([*header, "ABC answers", "clingo check"], rows)
    small, large = (isolated(yes_median, variables)[0] for variables in (1000, 10_000))
    cheap = cheap_median(net_of("1,000 binary"))
    yield (
        f"At 1,000 binary variables, a query that a prefilter decides takes {duration(cheap)}. "
        f"At 10,000, a hard yes takes {duration(large)} as a first query: "
        f"{large / small:.0f} times as long as at 1,000."
    )
