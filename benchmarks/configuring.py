"""A click in a configurator of a real product, against an incremental PySAT loop."""

import random
from statistics import median
from time import process_time

import numpy as np
from pysat.solvers import Solver

import logicpref as lp
from benchmarks.measure import duration, isolated, table
from logicpref.feasibility.encoding import ClauseList
from logicpref.feasibility.feasibility import Feasibility
from logicpref.solvers.bits import Numbering

NEEDS_DATA = True
# For each product: its files, and its sales if it has any.
PRODUCTS = {
    "medium car": (["renault_medium.cpn"], "renault_medium_sales.csv"),
    "large car": (["renault_big.cpn"], "renault_big_sales.csv"),
    "PC": (["pc.dimacs", "pc_prices.cpn"], None),
    "finance": (["finance.uvl"], None),
    "automotive01": (["automotive01.uvl"], None),
    "automotive02": (["automotive02.uvl"], None),
}
CLICKS = 6
SOLVERS = ("minisat22", "glucose4", "cadical195")
BUDGETS = ("<= 900", "<= 1500", ">= 1200, <= 1500")


def cpu_timed(function, *arguments):
    start = process_time()
    return function(*arguments), process_time() - start


def session(shop):
    """The choices after each click of a person who chooses at random, starting with none."""
    rng, givens = random.Random(0), [{}]
    while len(givens) < CLICKS:
        possible = shop.options(givens[-1]).possible
        name = rng.choice([name for name, values in possible.items() if len(values) > 1])
        givens.append(givens[-1] | {name: rng.choice(possible[name])})
    return givens


def click(shop, given):
    now = shop.options(given)
    return now.possible, now.suggested


def by_pysat(solver, literals, assumed, with_phases, allowed_seconds):
    """Ask for each value that no solution has shown yet. Return which are possible, or None."""
    shown, positions = np.zeros(len(literals), dtype=bool), np.abs(literals) - 1
    width, end = positions.max() + 1, process_time() + allowed_seconds
    for at, literal in enumerate(literals.tolist()):
        if not shown[at] and solver.solve([*assumed, literal]):
            shown |= np.array(solver.get_model()[:width])[positions] == literals
            if with_phases:
                solver.set_phases(literals[~shown].tolist())
        if not at % 64 and process_time() > end:
            return None
    return shown


def pysat_seconds(model, givens, expected):
    """The mean time of a click for the best solver and phases. Loading the clauses is free."""
    feasible = Feasibility.of(model)
    encoder = ClauseList(feasible.bits.__getitem__, Numbering(feasible.width))
    encoder.add_all(clause for bits in feasible.bits for clause in bits.exactly_one())
    encoder.add_all([[encoder.selector()]])  # so that a model has even the unconstrained variables
    encoder.add_constraints(model.constraints)
    literals = np.array([bits.equals(code) for bits in feasible.bits for code in range(bits.size)])
    least, values = np.inf, model.variables
    for with_phases in (True, False):
        for name in SOLVERS:
            with Solver(name, encoder.clauses) as solver:
                spent = 0
                for given, possible in zip(givens, expected):
                    codes = model.space.settings(given).items()
                    assumed = [feasible.bits[x].equals(code) for x, code in codes]
                    settings = with_phases, least - spent
                    shown, seconds = cpu_timed(by_pysat, solver, literals, assumed, *settings)
                    spent += seconds
                    if shown is None:  # another setting was faster
                        break
                    flags = [v in possible[n] for n, own in values.items() for v in own]
                    assert shown.tolist() == flags
                least = min(least, spent)
    return least / len(givens)


def prepare(paths):
    return cpu_timed(lambda: lp.Configurator(lp.load(*paths)))[1]


def row(name, paths, sales):
    preparing, peak = isolated(prepare, paths)
    model = lp.load(*paths)
    shop = lp.Configurator(model)
    givens = session(shop)
    results, times = zip(*(cpu_timed(click, shop, given) for given in givens))
    own = sum(times) / len(times)
    baseline = pysat_seconds(model, givens, [possible for possible, _ in results])
    with_sales = ""
    if sales and sales.exists():
        informed = lp.Configurator(model, sales)
        with_sales = duration(sum(cpu_timed(click, informed, own)[1] for own in givens) / CLICKS)
    first = shop.options().possible
    closed = [(n, v) for n, left in results[-1][0].items() for v in first[n] if v not in left]
    asked = random.Random(0).sample(closed, 5)
    explaining = median(cpu_timed(shop.why_not, dict([own]), givens[-1])[1] for own in asked)
    count = shop.options().count
    return [
        name,
        f"{len(model.variables):,}",
        "unknown" if count is None else f"{len(str(count)):,} digits",
        f"{duration(preparing)}, {peak:.0f} MB",
        duration(own),
        with_sales,
        duration(baseline),
        f"{baseline / own:,.0f}",
        duration(explaining),
    ]


def budget_rows(paths):
    shop = lp.Configurator(lp.load(*paths))
    shop.options({"cost": BUDGETS[-1]})  # this imports CP-SAT
    for budget in BUDGETS:
        _, clicking = cpu_timed(click, shop, {"cost": budget})
        _, ranging = cpu_timed(getattr, shop.options({"cost": budget}), "totals")
        yield [f"`{budget}`", duration(clicking), duration(ranging)]


def run(data):
    found = {
        name: ([data / "products" / file for file in files], sales and data / "products" / sales)
        for name, (files, sales) in PRODUCTS.items()
    }
    found = {name: own for name, own in found.items() if all(path.exists() for path in own[0])}
    header = ["product", "variables", "exact count", "read and prepare", "click", "with sales"]
    header += ["PySAT", "ratio", "`why_not`"]
    yield table(header, [row(name, *own) for name, own in found.items()])
    if "PC" in found:
        yield table(["the PC's cost", "click", "`totals`"], budget_rows(found["PC"][0]))
