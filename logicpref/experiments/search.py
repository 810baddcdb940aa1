"""How often and by how much hill climbing misses the optimum, and what exact search costs.

Each instance is one synthetic case, which both "hill" and "exact" solve. The *gap* is the
difference between their log-likelihoods, and a gap above the proof tolerance is a miss.
"""

from collections.abc import Sequence

import numpy as np

from logicpref.cbr.distances import Hamming
from logicpref.cbr.grid import Grid
from logicpref.cbr.ideal.inference import ideal
from logicpref.cbr.likelihood import TOLERANCE
from logicpref.cbr.solutions import SolutionSpace
from logicpref.experiments.agents import random_pairs
from logicpref.experiments.episodes import noisy_feedback
from logicpref.experiments.study import Record, Study, averaged
from logicpref.model.model import Model
from logicpref.model.transform.build import build
from logicpref.solvers.jobs import Progress, quietly, run_jobs

LABELS = (6, 10, 14, 18)
COMPARISONS = (15, 45, 90)
BETA = 10.0


def random_case(labels: int, comparisons: int, beta: float, seed: int) -> Model:
    """Return random pairs of label sets, decided by the logit model around a random ideal."""
    rng = np.random.default_rng([seed, labels, comparisons])
    names = [f"l{number}" for number in range(labels)]
    solutions = SolutionSpace(build(labels=names))
    truth, pairs = random_pairs(rng, solutions, 1)[0, 0], random_pairs(rng, solutions, comparisons)
    feedback = noisy_feedback(rng, Hamming(Grid(solutions)), truth, pairs, beta)
    return build(labels=names, better=feedback.winners, worse=feedback.losers)


def search_study(
    sizes: Sequence[tuple[int, int]],
    beta: float,
    timeout: float,
    repeats: int,
    seed: int,
    jobs: int,
    progress: Progress = quietly,
) -> Study:
    """Solve `repeats` instances of each size, which is a number of labels and of comparisons.

    The result has the tables "summary" and "instances".
    """
    calls = [(*size, beta, timeout, seed + repeat) for size in sizes for repeat in range(repeats)]
    runs = list(run_jobs(_instance, calls, jobs, progress, "instances"))
    summary = averaged(runs, ["labels", "comparisons"])
    for at, row in enumerate(summary):
        row["worst_gap"] = max(run["gap"] for run in runs[at * repeats : (at + 1) * repeats])
    return {"summary": summary, "instances": runs}


def _instance(labels: int, comparisons: int, beta: float, timeout: float, seed: int) -> Record:
    model = random_case(labels, comparisons, beta, seed)
    climbed, best = ideal(model, search="hill"), ideal(model, search="exact", timeout=timeout)
    gap = best.log_likelihood - climbed.log_likelihood
    return {
        "labels": labels,
        "comparisons": comparisons,
        "hill_misses": int(gap > TOLERANCE),
        "gap": gap,
        "labels_apart": sum(best.outcome[name] != value for name, value in climbed.outcome.items()),
        "proved": int(best.status == "optimal"),
        "hill_seconds": climbed.seconds,
        "exact_seconds": best.seconds,
    }
