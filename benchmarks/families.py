"""Exact entailment at its edges: large nets, large tables, and the shapes that it finds hard."""

from functools import partial
from itertools import islice
from statistics import median

import numpy as np

import logicpref as lp
from benchmarks.measure import duration, isolated, table, timed
from benchmarks.nets import (
    almost_chain,
    chain,
    hard_pairs,
    ladder,
    near_misses,
    random_net,
    side_chain,
    wide_net,
)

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
    "a chain of 1,000": partial(chain, 1000),
    "300 binary, 2 parents, very deep": partial(random_net, 300, 2, window=2),
}
NEAR_MISSES = 60
MOST_UNKNOWN = 3
NEARLY_MISSED = {
    "a chain of 20": partial(chain, 20),
    "a chain of 1,000": partial(chain, 1000),
    "a tree of 1,000": partial(random_net, 1000, 1, window=3, parity=True),
    "an almost-chain of 24": partial(almost_chain, 24),
    "an almost-chain of 100": partial(almost_chain, 100),
    "a chain of 20 with a side parent": partial(side_chain, 20),
    "a ladder of 25": partial(ladder, 25),
    "a ladder of 100": partial(ladder, 100),
    "a ternary chain of 16": partial(chain, 16, 3),
    "a ternary chain of 100": partial(chain, 100, 3),
    "a five-valued chain of 30": partial(chain, 30, 5),
}


def hard(family):
    model = FAMILIES[family]()
    pairs = hard_pairs(model, QUERIES)
    return summary(model, [lp.entails(model, *np.array(pair), timeout=LIMIT) for pair in pairs])


def nearly_missed(family):
    model, answers = NEARLY_MISSED[family](), []
    for answer in islice(near_misses(model, timeout=LIMIT), NEAR_MISSES):
        answers.append(answer)
        if sum(each.verdict == "unknown" for each in answers) == MOST_UNKNOWN:
            break
    return summary(model, answers)


def summary(model, answers):
    decided = [answer for answer in answers if answer.verdict != "unknown"]
    checks = [timed(lp.verify, model, answer, timeout=LIMIT) for answer in decided]
    assert not any(result.verified is False for result, _ in checks)
    seconds = [answer.seconds for answer in answers]
    yes = sum(map(bool, decided))
    return [
        f"{yes} / {len(decided) - yes} / {len(answers) - len(decided)}",
        duration(median(seconds)),
        duration(max(seconds)),
        sum(bool(result.verified) for result, _ in checks),
        duration(max((each for _, each in checks), default=0)),
    ]


def run(data):
    header = ["yes / no / unknown", "median", "slowest", "checked", "slowest check", "peak memory"]
    for title, measure, families in [
        ("hard queries", hard, FAMILIES),
        ("near misses", nearly_missed, NEARLY_MISSED),
    ]:
        rows = []
        for family in families:
            figures, peak = isolated(measure, family)
            rows.append([family, *figures, f"{peak:.0f} MB"])
        yield table([title, *header], rows)
