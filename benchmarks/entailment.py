"""Exact entailment against the model checker ABC, on queries that survive the cheap tests."""

import random
from dataclasses import replace
from statistics import median

import numpy as np

import logicpref as lp
from benchmarks.measure import duration, isolated, table, timed
from benchmarks.model_checker import model_check
from benchmarks.nets import hard_pairs, random_net, random_pair, survives

NEEDS_ABC = True
LIMIT = 10
QUERIES = 8
FAMILIES = {
    "30 binary": (30, 3, 2, None),
    "50 binary, 4 parents": (50, 4, 2, None),
    "50 four-valued, 2 parents": (50, 2, 4, None),
    "100 ternary": (100, 3, 3, None),
    "200 binary": (200, 3, 2, None),
    "1,000 binary": (1000, 3, 2, None),
    "1,000 binary, deep": (1000, 3, 2, 10),
}


def problem(family):
    variables, parents, values, window = FAMILIES[family]
    model = random_net(variables, parents, values, window=window)
    return model, hard_pairs(model, QUERIES)


def ours(family):
    model, pairs = problem(family)
    model = replace(model, net=replace(model.net))  # nothing cached from choosing the pairs
    answers = [lp.entails(model, np.array(a), np.array(b), timeout=LIMIT) for a, b in pairs]
    checks = [timed(lp.verify, model, answer) for answer in answers]
    assert all(verified for verified, _ in checks)
    rng = random.Random(0)
    easy = [random_pair(model, rng) for _ in range(50)]
    cheap = [lp.entails(model, *map(np.array, p)) for p in easy if not survives(model.net, *p)]
    return answers, median(s for _, s in checks), median(answer.seconds for answer in cheap)


def run(data):
    rows = []
    for family in FAMILIES:
        (answers, check, cheap), peak = isolated(ours, family)
        model, pairs = problem(family)
        theirs = [model_check(model.net, *pair, LIMIT) for pair in pairs]
        assert all(found in (None, bool(a)) for (found, _), a in zip(theirs, answers))
        seconds = [answer.seconds for answer in answers]
        their_median = median(spent for _, spent in theirs)
        rows.append(
            [
                family,
                duration(cheap),
                f"{sum(map(bool, answers))}/{QUERIES}",
                *map(duration, (median(seconds), max(seconds), check)),
                f"{peak:.0f} MB",
                f"{sum(found is not None for found, _ in theirs)}/{QUERIES}",
                duration(their_median),
                f"{their_median / median(seconds):.1f}",
            ]
        )
    header = ["net", "cheap median", "entailed", "hard median", "slowest", "clingo check"]
    yield table([*header, "peak memory", "ABC answers", "ABC median", "ABC / ours"], rows)
