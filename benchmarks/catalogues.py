"""`rank` on large catalogues with numbers, and `best` under a budget or a partial utility."""

import importlib.util
import random
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np

import logicpref as lp
from benchmarks.deciding import constrained
from benchmarks.measure import duration, isolated, table, timed
from logicpref.base.masks import only
from logicpref.solvers import cpsat

ITEMS = 10_000
SEEDS = range(3)
NUMBERS = ["price", "weight", "battery", "screen", "speed", "noise"]
LISTED = {"ram": [8, 16, 32, 64], "disk": [256, 512, 1024], "ports": [2, 3, 4], "years": [1, 2, 3]}
LOWER = ["price", "weight", "screen", "noise"]
NAMES = [*NUMBERS, *LISTED]
WISHES = {
    "ten orders": "",
    "and one chain of priorities": f"priority {' > '.join(NAMES)}",
    "and tiers, a condition and a trade-off": """
        priority {price, ram} > {weight, battery} > noise
        prefer years: 3 > 1 if price >= 1500 regardless of ports
        prefer (ram = 32, disk = 256) > (ram = 16, disk = 1024)
    """,
    "and two priorities that chain": "priority price > weight\npriority weight > battery",
}


def catalogue(seed=0):
    """Dearer items tend to be better in all else, so the first layer is large."""
    rng = np.random.default_rng(seed)
    price = rng.choice(np.arange(30_000, 300_000), ITEMS, replace=False) / 100
    columns = {"price": price}
    for name in NAMES[1:]:
        quality = np.clip(price / 6000 + rng.uniform(0, 0.5, ITEMS), 0, 0.999)
        if name in LISTED:
            columns[name] = np.array(LISTED[name])[(quality * len(LISTED[name])).astype(int)]
        else:
            columns[name] = (20 * (1.1 - quality if name in LOWER else quality)).round(2)
    return columns


def ranked(wishes):
    """From the file to the layers."""
    text = f"numbers {', '.join(NUMBERS)}\n"
    text += "".join(f"var {name}: {str(values)[1:-1]}\n" for name, values in LISTED.items())
    text += "".join(f"prefer {n}: {'lower' if n in LOWER else 'higher'}\n" for n in NAMES)
    rows = zip(range(ITEMS), *(column.tolist() for column in catalogue().values()))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "items.csv"
        path.write_text("\n".join(",".join(map(str, row)) for row in [["id", *NAMES], *rows]))
        model = lp.loads(text + wishes)
        ranking, seconds = timed(lambda: lp.rank(model, lp.load_items(path, model)))
    assert not any(each.undecided for each in ranking)
    return {int(each.name): each.layer for each in ranking}, seconds


def against_sorting(layers, seconds):
    """Non-dominated sorting in C, which is given an array and knows only the ten orders."""
    if not importlib.util.find_spec("moocore"):
        return "skipped, as it needs moocore"
    import moocore

    costs = np.array([v if name in LOWER else -v for name, v in catalogue().items()]).T
    fronts, theirs = timed(moocore.pareto_rank, costs)
    assert (fronts - fronts.min() + 1).tolist() == [layers[item] for item in range(ITEMS)]
    return f"{seconds / theirs:.0f}x its {duration(theirs)}"


def ranking(name):
    (layers, seconds), peak = isolated(ranked, WISHES[name])
    first = sum(layer == 1 for layer in layers.values())
    baseline = "" if WISHES[name] else against_sorting(layers, seconds)
    return [
        name,
        f"{max(layers.values()):,}",
        f"{first:,}",
        duration(seconds),
        f"{peak:.0f} MB",
        baseline,
    ]


def configurator(seed, forbids, share_with_a_parent):
    """Dearer values are better, but where there is a parent, the order is random."""
    rng = random.Random(seed)
    values = {f"x{i}": ["a", "b", "c", "d"][: rng.choice([2, 3, 3, 4])] for i in range(200)}
    names, rules, parts = list(values), [], []
    for at, (name, own) in enumerate(values.items()):
        prices = sorted(rng.randint(100, 20_000) / 100 for _ in own)
        parts += [(price, {name: value}) for price, value in zip(prices, own)]
        if at and rng.random() < share_with_a_parent:
            parent = rng.choice(names[:at])
            rules += [
                lp.Prefer(name, rng.sample(own, len(own)), {parent: v}) for v in values[parent]
            ]
        else:
            rules.append(lp.Prefer(name, own[::-1]))
    forbid = [
        {name: rng.choice(values[name]) for name in rng.sample(names, 2)} for _ in range(forbids)
    ]
    return lp.build(values, rules, forbid=[*forbid, {"cost": "> 15000"}], totals={"cost": parts})


def cheapest_by_hand(model):
    """CP-SAT alone, on the same constraints. It ignores the preferences."""
    from ortools.sat.python import cp_model

    program = cp_model.CpModel()
    has = [[program.new_bool_var("") for _ in range(size)] for size in model.space.sizes]
    for own in has:
        program.add_exactly_one(own)
    for constraint in model.constraints[:-1]:
        program.add_bool_or([~has[x][only(values)] for x, values in constraint.conditions])
    parts = model.totals[0].parts_in_units
    program.minimize(sum(units * has[x][only(values)] for ((x, values),), units in parts))
    assert cp_model.CpSolver().solve(program) == cp_model.OPTIMAL


def first_and_tenth(model):
    start, moments = perf_counter(), []
    lp.best(model, on_found=lambda _: moments.append(perf_counter() - start))
    return moments[0], moments[9]


def budget(forbids, share_with_a_parent):
    models = [configurator(seed, forbids, share_with_a_parent) for seed in SEEDS]
    cpsat.library()
    first, tenth = zip(*map(first_and_tenth, models))
    by_hand = median(timed(cheapest_by_hand, model)[1] for model in models)
    return [
        f"{forbids} constraints, {share_with_a_parent:.0%} with a parent",
        duration(median(first)),
        duration(median(tenth)),
        f"{median(first) / by_hand:.1f}x",
    ]


def partial_utility(name, models):
    plain = sum(timed(lp.best, model)[1] for model in models)
    seconds = 0
    for seed, model in enumerate(models):
        rng = random.Random(seed)
        rated = rng.sample(list(model.variables.items()), 3)
        terms = "".join(
            f"utility {n} = {rng.choice(values)}: {rng.random()}\n" for n, values in rated
        )
        front, taken = timed(lp.best, lp.loads(lp.dumps(model) + terms))
        assert not front.timed_out
        seconds += taken
    return [
        name,
        duration(plain / len(models)),
        duration(seconds / len(models)),
        f"{seconds / plain:.1f}x",
    ]


def run(data):
    header = [
        f"`rank`, {ITEMS:,} items",
        "layers",
        "in the first",
        "time",
        "peak",
        "against moocore",
    ]
    yield table(header, map(ranking, WISHES))
    header = [
        "`best`, 200 variables and a budget",
        "first",
        "tenth",
        "against the cheapest outcome",
    ]
    yield table(header, [budget(0, 0), budget(100, 0), budget(100, 0.7), budget(300, 0.7)])
    bike = Path(__file__).resolve().parent.parent / "examples" / "bike.cpn"
    rows = [
        partial_utility("the bicycle example", [lp.load(bike) for _ in range(5)]),
        partial_utility(
            "100 variables, 30 constraints", [constrained(100, 30, s) for s in range(5)]
        ),
    ]
    yield table(["`best`, ten outcomes", "no utility", "three random terms", "ratio"], rows)
