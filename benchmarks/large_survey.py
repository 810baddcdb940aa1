"""A million pairs from a CSV file to a model, beside a plain logit on the same pairs."""

import tempfile
from pathlib import Path

import numpy as np

import logicpref as lp
from benchmarks.measure import duration, isolated, table, timed
from logicpref.learning.utility.design import Basis
from logicpref.learning.utility.fit_utility import plain_logit
from logicpref.learning.utility.tasks import Choices
from logicpref.solvers.deadline import Deadline

SIZES = [2, 3, 3, 4, 4, 5, 5, 6, 8, 10]


def write_survey(path, pairs):
    rng = np.random.default_rng(0)
    both = rng.integers(SIZES, size=(2, pairs, len(SIZES)), dtype=np.int8)
    worth = sum(rng.normal(0, 0.6, size)[both[..., x]] for x, size in enumerate(SIZES))
    worth += 1.5 * (both[..., 0] - 0.5) * (both[..., 1] - 1) + rng.gumbel(size=worth.shape)
    wrong = worth[1] > worth[0]
    both[:, wrong] = both[::-1, wrong]
    header = ",".join(f"{side}_x{x}" for side in ("better", "worse") for x in range(len(SIZES)))
    np.savetxt(path, np.hstack(both), "v%d", ",", header=header, comments="")


def learn(path):
    data, reading = timed(lp.load, path)
    learned = lp.learn(data)
    assert learned.method == "tradeoff"
    basis, choices = Basis(data.net, data.choices), Choices.of(data.choices)
    plain = timed(plain_logit, basis, choices, Deadline())[1]
    return reading, learned.seconds, plain


def run(data):
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for pairs in (100_000, 1_000_000):
            write_survey(Path(folder) / "pairs.csv", pairs)
            (reading, learning, plain), peak = isolated(learn, Path(folder) / "pairs.csv")
            times = map(duration, (reading, learning))
            rows.append([f"{pairs:,}", *times, f"{learning / plain:.1f}x", f"{peak:.0f} MB"])
    yield table(
        ["pairs of 10 attributes", "reading", "`learn`", "against a plain logit", "peak memory"],
        rows,
    )
