"""`learn` with its default options, on simulated lexicographic and additive choosers."""

from dataclasses import replace
from statistics import median

import numpy as np

import logicpref as lp
from benchmarks.measure import duration, table, timed
from logicpref.experiments.lexicographic import Chooser

SEEDS = 5
SHAPES = [(10, 2), (20, 3), (8, 5)]  # variables, values
TEST_PAIRS = 2_000


def judged(train, test):
    learned, seconds = timed(lp.learn, train)
    return learned.method, lp.evaluate(learned.model, test).shares, seconds


def lexicographic(noise, conditional):
    for variables, values in SHAPES:
        for seed in range(SEEDS):
            rng = np.random.default_rng([seed, variables])
            chooser = Chooser.random(rng, variables, values, conditional=conditional)
            yield judged(
                chooser.comparisons(rng, 1_000, noise), chooser.comparisons(rng, TEST_PAIRS)
            )


def additive(noise, falling):
    """Each variable's worths are `falling` times as large as those of the one before."""
    for variables, values in SHAPES:
        for seed in range(SEEDS):
            rng = np.random.default_rng([seed, variables])
            chooser = Chooser.random(rng, variables, values)
            worths = rng.normal(size=(variables, values)) * falling ** np.arange(variables)[:, None]
            parts = []
            for size, reversed_share in [(1_000, noise), (TEST_PAIRS, 0)]:
                model = chooser.comparisons(rng, size)
                sides = np.array([model.comparisons.better, model.comparisons.worse])
                first, second = worths[np.arange(variables), sides].sum(axis=2)
                first_wins = (first > second) ^ (rng.random(size) < reversed_share)
                better, worse = np.where(first_wins[:, np.newaxis], sides, sides[::-1])
                parts.append(
                    model.with_choices(replace(model.comparisons, better=better, worse=worse))
                )
            yield judged(*parts)


def large():
    rng = np.random.default_rng(0)
    for values, noise in [(2, 0), (3, 0.1)]:
        chooser = Chooser.random(rng, 50, values)
        data = chooser.comparisons(rng, 20_000, noise)
        method, shares, seconds = judged(data, chooser.comparisons(rng, TEST_PAIRS))
        alone, logit = (timed(lp.learn, data, method=each)[1] for each in ("priority", "logit"))
        times = f"{duration(seconds)}, {seconds / logit:.0f}x", duration(alone)
        yield [values, f"{noise:.0%}", f"`{method}`", f"{shares['entailed']:.1%}", *times]


def run(data):
    rows = []
    for name, runs in [
        ("lexicographic", lexicographic(0, conditional=False)),
        ("with 10% reversed", lexicographic(0.1, conditional=False)),
        ("conditional", lexicographic(0, conditional=True)),
        ("conditional, with 10% reversed", lexicographic(0.1, conditional=True)),
        ("additive", additive(0, 1)),
        ("additive, with 10% reversed", additive(0.1, 1)),
        ("additive, nearly lexicographic", additive(0, 0.4)),
        ("the same, with 10% reversed", additive(0.1, 0.4)),
    ]:
        methods, shares, _ = zip(*runs)
        entailed, wrong = ([each[key] for each in shares] for key in ("entailed", "contradicted"))
        chosen = f"{methods.count('priority')} of {len(methods)}"
        figures = (
            f"{median(entailed):.1%} ({min(entailed):.1%})",
            f"{median(wrong):.1%} ({max(wrong):.1%})",
        )
        rows.append([name, chosen, *figures])
    yield table(["chooser", "`priority` chosen", "entailed (least)", "contradicted (most)"], rows)
    header = [
        "values",
        "reversed",
        "method",
        "entailed",
        "time, against `logit`",
        "`priority` alone",
    ]
    yield table(header, list(large()))
