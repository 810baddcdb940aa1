"""The command `rank` on a million rows, against pandas and moocore, and past its limit."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import duration, table, timed
from logicpref.base import limits

ROWS = 1_000_000
RUNS = 2  # of which the quicker counts, since other work on the machine only ever adds time
NAMES = ["price", "weight", "noise", "battery", "speed", "ram"]
LOWER = NAMES[:3]
PLAIN = f"numbers {', '.join(NAMES)}\n" + "".join(
    f"prefer {name}: {'lower' if name in LOWER else 'higher'}\n" for name in NAMES
)
RICH = PLAIN.replace("prefer speed: higher\n", "") + """
prefer speed: higher if ram >= 16
prefer speed: near 10 otherwise
priority {price, weight} > noise
priority battery > noise if ram < 16
"""  # fmt: skip
BASELINE = f"""
import sys, moocore, pandas
points = pandas.read_csv(sys.argv[1])[{NAMES}].to_numpy()
print(moocore.is_nondominated(points, maximise={[name not in LOWER for name in NAMES]}).sum())
"""
# The child reports its own peak, as its last line of standard error.
WITH_PEAK = """
import atexit, re, sys
status = lambda: open("/proc/self/status").read()
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", status())[1], file=sys.stderr))
"""
COMMAND = "from logicpref.cli.main import main; main()"


def catalogue(rows, dependence, blanks=0.0):
    """Nearly all prices differ. With `dependence`, dearer items tend to be better in all else."""
    rng = np.random.default_rng(0)
    dearness = rng.random(rows)
    frame = pd.DataFrame({"id": [f"item {row}" for row in range(rows)]})
    frame["price"] = (300 + 99_000 * dearness).round(2)
    for name in NAMES[1:]:
        quality = dependence * dearness + (1 - dependence) * rng.random(rows)
        frame[name] = (20 * (1.1 - quality if name in LOWER else quality)).round(2)
    frame["ram"] = 2 ** (2 + frame["ram"] // 4).astype(int)
    frame[NAMES] = frame[NAMES].mask(rng.random((rows, len(NAMES))) < blanks)
    return frame


def measured(program, *arguments, status=0):
    """The time of a fresh process with its start-up, and its peak memory."""
    command = [sys.executable, "-c", WITH_PEAK + program, *map(str, arguments)]
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}  # an installed package has its bytecode
    runs = [
        timed(subprocess.run, command, capture_output=True, text=True, env=env) for _ in range(RUNS)
    ]
    done, seconds = min(runs, key=lambda run: run[1])
    assert done.returncode == status, done.stderr
    return seconds, f"{int(done.stderr.split()[-1]) / 1024:,.0f} MB"


def compared(folder, rows, dependence):
    items, model = folder / "items.csv", folder / "wishes.cpn"
    catalogue(rows, dependence).to_csv(items, index=False)
    baseline, _ = measured(BASELINE, items)
    for wishes, text, blanks in [
        ("plain", PLAIN, 0),
        ("priorities, conditions, 5% blanks", RICH, 0.05),
    ]:
        catalogue(rows, dependence, blanks).to_csv(items, index=False)
        model.write_text(text)
        seconds, peak = measured(COMMAND, "rank", model, "--items", items, "--top", 5)
        name = f"{rows:,} rows, {'dearer is better' if dependence else 'independent'}"
        yield [
            name,
            wishes,
            duration(seconds),
            peak,
            duration(baseline),
            f"{seconds / baseline:.1f}x",
        ]


def whole_jobs(folder, data):
    items, model, written = folder / "items.csv", folder / "wishes.cpn", folder / "ranking.csv"
    model.write_text(PLAIN)
    jobs = []
    if data:
        unlimited = (data / "catalogues" / "diamonds.cpn").read_text().partition("require")[0]
        (folder / "diamonds.cpn").write_text(unlimited)
        arguments = folder / "diamonds.cpn", "--items", data / "catalogues" / "diamonds.csv"
        jobs.append(("all layers of 53,940 diamonds, with `-o`", (*arguments, "-o", written), 0))
    most = limits.CATALOGUE_ROWS.most
    items.write_text(f"{','.join(NAMES)}\n" + "1299.99,1.37,12.5,10.25,14.1,16\n" * (most + 1))
    jobs.append((f"refusing {most + 1:,} rows", (model, "--items", items), 2))
    for name, arguments, status in jobs:
        seconds, peak = measured(COMMAND, "rank", *arguments, status=status)
        yield [name, duration(seconds), peak]


def run(data):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shapes = [(ROWS, 0), (ROWS, 0.4), (2 * ROWS, 0)]
        rows = [row for shape in shapes for row in compared(folder, *shape)]
        yield table(
            ["`rank --top 5`", "model", "time", "peak", "pandas and moocore", "ratio"], rows
        )
        yield table(["`rank`", "time", "peak"], whole_jobs(folder, data))
