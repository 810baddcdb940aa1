"""The learners: accuracy on fresh nets, speed against a plain search, and growth with the data."""

import tracemalloc
from itertools import combinations

import logicpref as lp
from benchmarks.measure import duration, isolated, table
from logicpref.base.errors import OutOfTimeError
from logicpref.learning.cpnet.evidence import Evidence
from logicpref.learning.cpnet.formulas import fitting_table
from logicpref.solvers.deadline import Deadline

BASELINE_LIMIT = 120
SEEDS = range(100, 105)


def each_set_in_turn(data, deadline, max_parents=3):
    """The baseline: the same 2-SAT test on every parent set, none of them twice."""
    evidence = [Evidence(data.space, data.comparisons, x) for x in range(len(data.space))]
    placed, failed = [], set()

    def fits(x, parents):
        if (x, parents) not in failed and fitting_table(
            evidence[x].cells(parents), deadline
        ) is not None:
            return True
        failed.add((x, parents))
        return False

    for most in range(max_parents + 1):
        before = None
        while before != len(placed):
            before = len(placed)
            for x in sorted(set(range(len(evidence))) - set(placed)):
                sets = (s for size in range(most + 1) for s in combinations(placed, size))
                if any(fits(x, parents) for parents in sets):
                    placed.append(x)
    return len(placed) == len(evidence)


def sample(variables, comparisons, noise=0.0, values=2, seed=0):
    target = lp.generate_net(variables, values=values, seed=seed)
    train = lp.generate_comparisons(target, comparisons, noise=noise, seed=seed).data
    return train, lp.generate_comparisons(target, 1000, seed=seed + 1).data


def accuracy(variables, comparisons, noise, values):
    runs = []
    for seed in SEEDS:
        train, test = sample(variables, comparisons, noise, values, seed)
        learned = lp.learn(train)
        runs.append((learned, lp.evaluate(learned.model, test, engine="reason")))
    return [
        f"{variables} x {values}",
        f"{comparisons:,}",
        noise,
        f"{sum(fit.entailed for _, fit in runs) / len(runs) / 10:.1f}%",
        f"{min(fit.entailed for _, fit in runs) / 10:.1f}%",
        f"{max(fit.contradicted for _, fit in runs) / 10:.1f}%",
        f"{max(abs(learned.noise - noise) for learned, _ in runs):.3f}",
        duration(max(learned.seconds for learned, _ in runs)),
    ]


def cost(method, comparisons):
    train, _ = sample(50, comparisons, noise=0.2 if method == "noisy" else 0)
    seconds = lp.learn(train, method=method).seconds
    tracemalloc.start()
    lp.learn(train, method=method)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return seconds, peak


def exact_at_scale(variables):
    train, test = sample(variables, 100 * variables)
    learned = lp.learn(train, method="exact", timeout=None)
    return learned.seconds, lp.evaluate(learned.model, test, engine="reason").entailed


def scale(variables):
    (seconds, entailed), peak = isolated(exact_at_scale, variables)
    sizes = f"{variables:,}", f"{100 * variables:,}"
    return [*sizes, duration(seconds), f"{entailed / 10:.1f}%", f"{peak:.0f} MB"]


def run(data):
    settings = [(20, 700, 0, 2), (100, 10_000, 0, 2), (12, 3000, 0, 3)]
    settings += [(20, 2000, 0.2, 2), (20, 2000, 0.3, 2), (50, 10_000, 0.2, 2)]
    header = ["variables x values", "comparisons", "noise", "entailed", "at worst"]
    header += ["most contradicted", "worst noise error", "slowest"]
    yield table(header, [accuracy(*setting) for setting in settings])

    train = sample(100, 10_000)[0]
    ours = lp.learn(train, method="exact").seconds
    deadline, about = Deadline(BASELINE_LIMIT), ""
    try:
        assert each_set_in_turn(train, deadline)
    except OutOfTimeError:
        about = "more than "
    yield (
        f"`exact` on 100 variables and 10,000 comparisons takes {duration(ours)}. Testing each "
        f"parent set in turn takes {about}{duration(deadline.elapsed)}: "
        f"{about}{deadline.elapsed / ours:.0f} times as long."
    )

    header = ["`exact`: variables", "comparisons", "time", "entailed", "peak, with the data"]
    yield table(header, map(scale, (100, 300, 1000)))

    rows = []
    for method in ("exact", "noisy"):
        (time, memory), (more_time, more_memory) = cost(method, 10_000), cost(method, 100_000)
        rows.append(
            [
                f"`{method}`",
                f"{duration(time)}, {memory:.0f} MB",
                f"{duration(more_time)}, {more_memory:.0f} MB",
                f"{more_time / time:.1f}x, {more_memory / memory:.1f}x",
            ]
        )
    yield table(["50 variables", "10,000 comparisons", "100,000 comparisons", "growth"], rows)
