"""Exact entailment at its edges: large nets, large tables, and the shapes that it finds hard."""

from functools import partial
from statistics import median

import numpy as np

import logicpref as lp
from benchmarks.measure import duration, isolated, table, timed
from benchmarks.nets import chain, hard_pairs, random_net, wide_net

LIMIT = 10
QUERIES = 6
FAMILIES = {
    "5,000 binary": partial(random_net, 5000),
    "5,000 binary, deep": partial(random_net, 5000, window=10),
    "200 binary, 8 parents": partial(random_net, 200, 8),
    "100 six-valued, 3 parents": partial(random_net, 100, 3, 6),
    "30 six-valued, 8 parents": partial(wide_net, 30),
    "200 binary, 30% of rows missing": partial(random_net, 200, 4, missing=0.3),
    "200 ternary, 60% of rows missing": partial(random_net, 200, 3, 3, missing=0.6),
    "200 binary, parity tables": partial(random_net, 200, parity=True),
    "60 binary, parity tables, deep": partial(random_net, 60, parity=True, window=5),
    "a chain of 100": partial(chain, 100),
    "a chain of 400": partial(chain, 400),
    "300 binary, 2 parents, very deep": partial(random_net, 300, 2, window=2),
}


def measure(family):
    model = FAMILIES[family]()
    pairs = hard_pairs(model, QUERIES)
    answers = [lp.entails(model, np.array(a), np.array(b), timeout=LIMIT) for a, b in pairs]
    decided = [answer for answer in answers if answer.verdict != "unknown"]
    checks = [timed(lp.verify, model, answer) for answer in decided]
    assert not any(result.verified is False for result, _ in checks)
    seconds = [answer.seconds for answer in answers]
    yes = sum(map(bool, decided))
    return [
        f"{yes} / {len(decided) - yes} / {QUERIES - len(decided)}",
        duration(median(seconds)),
        duration(max(seconds)),
        sum(bool(result.verified) for result, _ in checks),
        duration(max((each for _, each in checks), default=0)),
    ]


def run(data):
    rows = []
    for family in FAMILIES:
        figures, peak = isolated(measure, family)
        rows.append([family, *figures, f"{peak:.0f} MB"])
    header = ["net", "yes / no / unknown", "median", "slowest", "checked", "slowest check"]
    yield table([*header, "peak memory"], rows)
