"""`agree` for ten members and 10,000 items, beside one `rank` for each member."""

import contextlib
import io
import random
import tempfile
from pathlib import Path

from benchmarks.measure import duration, table, timed
from logicpref.cli.run import run as command

MEMBERS, ITEMS = 10, 10_000
NUMBERS, LISTED, VALUES = [f"n{at}" for at in range(6)], [f"v{at}" for at in range(4)], "abcd"
KINDS = ["plain rules", "conditional rules", "priorities", "utilities"]


def member(kind, rng):
    (first, second), (parent, child) = rng.sample(NUMBERS, 2), rng.sample(LISTED, 2)

    def order():
        return " > ".join(rng.sample(VALUES, len(VALUES)))

    lines = [f"prefer {name}: {rng.choice(['lower', 'higher'])}" for name in (first, second)]
    lines.append(f"prefer {parent}: {order()}")
    if kind == "plain rules":
        lines.append(f"prefer {child}: {order()}")
    else:
        lines += [f"prefer {child}: {order()} if {parent} = {value}" for value in VALUES]
    if kind == "priorities":
        lines.append(f"priority {parent} > {first} > {child}")
    if kind == "utilities":
        lines += [f"utility {name}: {rng.gauss(0, 1e-5):.8f} per unit" for name in NUMBERS]
    return "\n".join(lines)


def seconds(*arguments):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        status, taken = timed(command, list(map(str, arguments)))
    assert status == 0
    return taken


def row(folder, name, kinds, rng):
    files = [folder / f"member{at}.cpn" for at in range(MEMBERS)]
    for at, file in enumerate(files):
        file.write_text(member(kinds[at % len(kinds)], rng))
    shared = folder / "shared.cpn", "--items", folder / "items.csv"
    ours = seconds("agree", *shared, *(word for file in files for word in ("--member", file)))
    ranks = sum(seconds("rank", *shared, "--member", f, "--top", 5) for f in files)
    return [name, duration(ours), f"{ours / ranks:.1f}x"]


def run(data):
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        declared = [f"var {each}: {', '.join(VALUES)}" for each in LISTED]
        (folder / "shared.cpn").write_text("\n".join([f"numbers {', '.join(NUMBERS)}", *declared]))
        lines = [["id", *NUMBERS, *LISTED]] + [
            [f"i{at}", *(str(rng.randrange(100_000)) for _ in NUMBERS), *rng.choices(VALUES, k=4)]
            for at in range(ITEMS)
        ]
        (folder / "items.csv").write_text("\n".join(map(",".join, lines)))
        groups = {kind: [kind] for kind in KINDS} | {"all four kinds": KINDS}
        rows = [row(folder, *each, rng) for each in groups.items()]
    yield table(["members have", "time", "against ten runs of `rank --top 5`"], rows)
