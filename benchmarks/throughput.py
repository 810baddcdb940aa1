"""Batch `reason`, the reader and start-up."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np

import logicpref as lp
from benchmarks.measure import duration, isolated, table, timed
from benchmarks.nets import random_net

DINNER = Path(__file__).resolve().parent.parent / "examples" / "dinner.cpn"


def near_pairs(rows, variables=20):
    rng = np.random.default_rng(0)
    better = rng.integers(2, size=(rows, variables), dtype=np.int16)
    return better, better ^ (rng.random(better.shape) < 0.15)


def read(path):
    lp.loads("var x: a")
    return timed(lp.load, path)[1]


def split_lines(path):
    return [
        [word.strip("() ") for word in line.split(",")] for line in path.read_text().split("\n")
    ]


def start(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return median(timed(subprocess.check_output, command)[1] for _ in range(9))


def run(data):
    model = random_net(20)
    better, worse = near_pairs(1_000_000)
    passed, batch = timed(lp.reason_batch, model, better, worse)
    single, loop = timed(
        lambda: [lp.reason(model, a, b).transparent for a, b in zip(better, worse)]
    )
    assert passed.tolist() == single
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "pairs.cpn"
        lp.dump(lp.build(model.variables, better=better[:100_000], worse=worse[:100_000]), path)
        reading, peak = isolated(read, path)
        splitting = timed(split_lines, path)[1]
    query = start("-m", "logicpref", "query", DINNER, "--verify")
    imports = start("-c", "import numpy, lark, click, clingo")
    rows = [
        ["`reason_batch`, a million pairs of 20 variables", batch, "a loop of `reason`", loop],
        [
            f"reading 100,000 such pairs: {100_000 / reading:,.0f} lines/s, {peak:.0f} MB",
            reading,
            "splitting the lines at commas",
            splitting,
        ],
        [
            "`query examples/dinner.cpn --verify`, with start-up",
            query,
            "its imports alone",
            imports,
        ],
    ]
    yield table(
        ["task", "time", "baseline", "its time", "baseline / ours"],
        [[task, duration(a), base, duration(b), f"{b / a:.2f}"] for task, a, base, b in rows],
    )
