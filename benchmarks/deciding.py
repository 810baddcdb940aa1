"""`best` under many constraints, `rank` against a query for every pair, and `why` and `diff`."""

import random
from contextlib import suppress
from dataclasses import replace
from functools import partial
from statistics import median

import numpy as np

import logicpref as lp
from benchmarks.measure import duration, isolated, table, timed
from benchmarks.nets import lexicographic, random_net
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import require_some
from logicpref.solvers.deadline import Deadline

SEEDS = range(5)
SAMPLED_PAIRS = 10_000
SMALL_MODELS = 300
NUMBERS = [-2, -0.5, 0, 0.5, 1, 2, 3.5]
GROWING = {
    "10 five-valued, no parents": partial(random_net, 10, 0, 5),
    "12 ternary, one priority": partial(lexicographic, 12),
    "a tree of 20 binary": partial(random_net, 20, 1),
    "20 binary, 3 parents": partial(random_net, 20),
    "20 ternary, 3 parents": partial(random_net, 20, 3, 3),
}


def constrained(variables, constraints, seed):
    rng = random.Random(seed)
    forbid = [
        {f"x{x}": rng.choice("ab") for x in rng.sample(range(variables), rng.choice([2, 3, 3]))}
        for _ in range(constraints)
    ]
    return random_net(variables, seed=seed, forbid=forbid)


def front(variables, constraints, top):
    models = [constrained(variables, constraints, seed) for seed in SEEDS]
    runs = [timed(lp.best, model, top=top) for model in models]
    plain = median(timed(require_some, Feasibility.of(m), Deadline())[1] for m in models)
    seconds = [each for _, each in runs]
    return [
        f"{top} of {variables:,} variables, {constraints:,} constraints",
        f"{sum(not result.timed_out for result, _ in runs)}/{len(runs)}",
        duration(median(seconds)),
        duration(max(seconds)),
        f"{median(seconds) / plain:,.0f}x",
    ]


def ranking(values, seed):
    model = random_net(20, values=values, seed=seed)
    rng = np.random.default_rng(seed)
    items = rng.integers(values, size=(1000, 20))
    ranked, seconds = timed(lp.rank, replace(model, net=replace(model.net)), items)
    pairs = rng.integers(len(items), size=(SAMPLED_PAIRS, 2))
    each = timed(lambda: [lp.entails(model, items[a], items[b]) for a, b in pairs])[1] / len(pairs)
    everything = each * len(items) * (len(items) - 1)
    return [
        values,
        ranked[-1].layer,
        duration(seconds),
        duration(everything),
        f"{everything / seconds:.0f}x",
    ]


def ranking_time(family, items):
    model = GROWING[family]()
    rng = np.random.default_rng(0)
    codes = rng.integers(model.space.sizes, size=(items, len(model.space)))
    lp.rank(model, codes[:50])  # imports are no part of the growth
    return timed(lp.rank, model, codes)[1]


def growth(family):
    (few, _), (many, peak) = (isolated(ranking_time, family, items) for items in (1000, 10_000))
    return [family, duration(few), duration(many), f"{many / few:.0f}x", f"{peak:.0f} MB"]


def random_statement(rng, domains):
    """A rule, a priority or a trade-off, which may be invalid beside the others."""
    name, other, *rest = rng.sample(list(domains), len(domains))

    def test(tested):
        relations = ["<", "<=", ">", ">=", "="] if domains[tested] is NUMBERS else ["=", "!="]
        return f"{tested} {rng.choice(relations)} {rng.choice(domains[tested])}"

    def side():
        return ", ".join(f"{each} = {rng.choice(domains[each])}" for each in (name, other))

    tests = ", ".join(test(each) for each in rest if rng.random() < 0.4)
    scope = tests and f" if {tests}"
    kind = rng.choice(["rule"] * 4 + ["priority", "trade-off"])
    if kind == "priority":
        return f"priority {name} > {other}{scope}"
    if kind == "trade-off":
        return f"prefer ({side()}) > ({side()}){scope}"
    orders = [" > ".join(map(str, rng.sample(domains[name], len(domains[name]))))]
    order = rng.choice(["lower", "higher", "near 0"] if domains[name] is NUMBERS else orders)
    scope = rng.choice([scope, scope, f" if {test(other)}", " otherwise"])
    return f"prefer {name}: {order}{scope}" + f" regardless of {other}" * (rng.random() < 0.15)


def small_case(seed):
    """A model of three to five variables, the same but for one statement, and two outcomes."""
    rng = random.Random(seed)
    sizes = [rng.choice([2, 3]) for _ in range(rng.randint(3, 5))]
    domains = {f"x{at}": list("abc"[:size]) for at, size in enumerate(sizes)}
    domains |= dict.fromkeys(rng.sample(list(domains), rng.choice([0, 1, 1, 2, 2, 3])), NUMBERS)
    lines = [
        f"numbers {name}" if values is NUMBERS else f"var {name}: {', '.join(values)}"
        for name, values in domains.items()
    ]

    def add_statement():
        while True:
            with suppress(lp.InputError):
                line = random_statement(rng, domains)
                model = lp.loads("\n".join([*lines, line]))
                lines.append(line)
                return model

    *_, old = (add_statement() for _ in range(rng.randint(len(domains), 2 * len(domains))))
    del lines[rng.randrange(len(domains), len(lines))]
    first, second = ([rng.choice(values) for values in domains.values()] for _ in range(2))
    return old, add_statement(), first, second


def small_models():
    cases = list(map(small_case, range(SMALL_MODELS)))
    times = {
        "`why`": [timed(lp.why, old, first, second)[1] for old, _, first, second in cases],
        "`diff`": [timed(lp.diff, old, new)[1] for old, new, _, _ in cases],
    }
    return [[name, duration(median(own)), duration(max(own))] for name, own in times.items()]


def run(data):
    rows = [front(1000, 1000, 1), front(100, 30, 10), front(100, 100, 10)]
    yield table(["`best`", "finished", "median", "slowest", "against any feasible outcome"], rows)
    header = ["`rank`, 1,000 items of 20 variables: values", "layers", "time", "every pair"]
    yield table([*header, "speed-up"], [ranking(2, 0), ranking(2, 1), ranking(3, 0), ranking(3, 1)])
    yield table(["`rank`", "1,000 items", "10,000", "growth", "peak"], map(growth, GROWING))
    yield table([f"{SMALL_MODELS} small random models", "median", "slowest"], small_models())
