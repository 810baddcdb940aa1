"""Entailment with priorities and trade-offs, against ABC; and long chains of priorities."""

import random
from dataclasses import replace
from statistics import median

import numpy as np

import logicpref as lp
from benchmarks.measure import duration, table, timed
from benchmarks.model_checker import model_check
from benchmarks.nets import hard_pairs, lexicographic, random_pair, random_theory, walked_pairs

NEEDS_ABC = True
LIMIT = 10
QUERIES = 6
FAMILIES = {
    "binary": {},
    "binary, deep": {"window": 10},
    "binary, any direction": {"tidy": False},
    "ternary": {"values": 3},
}


def answers_to(model, pairs):
    answers = [lp.entails(model, np.array(a), np.array(b), timeout=LIMIT) for a, b in pairs]
    checks = [timed(lp.verify, model, answer) for answer in answers]
    assert not any(result.verified is False for result, _ in checks)
    yes = sum(answer.verdict == "entailed" for answer in answers)
    seconds = [answer.seconds for answer in answers]
    return answers, [
        f"{yes} / {sum(answer.verdict == 'not_entailed' for answer in answers)}",
        f"{sum(bool(result.verified) for result, _ in checks)}/{len(pairs)}",
        *map(duration, (median(seconds), max(seconds), max(each for _, each in checks))),
    ]


def theory(family):
    model = random_theory(1000, 100, **FAMILIES[family])
    pairs = hard_pairs(model, QUERIES) + walked_pairs(model, QUERIES // 3)
    model = replace(model, net=replace(model.net))  # nothing cached from choosing the pairs
    answers, figures = answers_to(model, pairs)
    theirs = [model_check(model.net, *pair, LIMIT) for pair in pairs]
    assert all(found in (None, bool(answer)) for (found, _), answer in zip(theirs, answers))
    their_median = median(spent for _, spent in theirs)
    result, seconds = timed(lp.consistency, model)
    return [
        family,
        *figures,
        f"{sum(found is not None for found, _ in theirs)}/{len(pairs)}",
        f"{their_median / median(answer.seconds for answer in answers):.1f}",
        f"{ {True: 'yes', False: 'no', None: 'unknown'}[result.consistent] }, {duration(seconds)}",
    ]


def chain(variables):
    """The two outcomes agree on the first so many variables, so that the whole chain is used."""
    rng = random.Random(0)
    model = lexicographic(variables)
    pairs = []
    for agreeing in range(0, variables, variables // 20):
        better, worse = random_pair(model, rng)
        pairs.append((better, better[:agreeing] + worse[agreeing:]))
    return [f"{variables:,}", *answers_to(model, pairs)[1]]


def run(data):
    header = ["yes / no", "checked", "median", "slowest", "slowest check"]
    yield table(
        ["1,000 variables", *header, "ABC answers", "ABC / ours", "consistent"],
        map(theory, FAMILIES),
    )
    yield table(["one `priority` over all variables", *header], map(chain, (100, 1000)))
