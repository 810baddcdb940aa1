"""Learns a utility: a worth for each value, and the two-way interactions that earn a place.

An interaction earns it by predicting held-out people better, by more than the best of so many
candidates would by luck. That is judged with one Newton step for each fold, not a refit.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from math import log

import numpy as np

from logicpref import limits
from logicpref.errors import OutOfTimeError
from logicpref.learning import folds
from logicpref.learning.logit import ROUNDING_RIDGE, Block, Design, Logit, fit_logit
from logicpref.model.arrays import Floats, Ints, logistic
from logicpref.model.comparisons import Comparisons
from logicpref.model.feedback import Feedback, from_comparisons
from logicpref.model.space import Space
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.jobs import Progress, quietly

# A ridge is one over the variance of a normal prior. Worths of about 1 are what surveys show, and
# interactions are taken to be half that size.
_MAIN_RIDGE = 1.0
_INTERACTION_RIDGE = 4.0
_FOLDS = 5
# Interactions are chosen on a sample whose dense matrix takes at most 32 MB.
_SAMPLE_CELLS = 4_000_000
_LARGEST_SAMPLE = 100_000
_SHORTLIST = 6  # candidates that get the held-out test in one round; the rough score ranks the rest
_LARGEST_BLOCK = 400  # coefficients of one interaction: 20 values by 20 is already past reading
# A worthless candidate gains g in held-out log-likelihood with a chance of at most exp(-g). So the
# best of n gains this much more than log(n) about once in 30 times.
_BEYOND_LUCK = 3.5
# A much weaker gain may be an echo of the strongest, and waits until that one has been fitted.
_SHARE_OF_STRONGEST = 0.5


def plain_logit(space: Space, pairs: Feedback, deadline: Deadline) -> Logit:
    design = Design.main_effects(space)
    return fit_logit(design, pairs, _ridge(design), deadline)


def learn_utility(
    space: Space,
    data: Comparisons,
    max_parents: int,
    seed: int,
    deadline: Deadline,
    progress: Progress = quietly,
) -> Logit:
    """No variable is in more than `max_parents` interactions. They are chosen on a sample."""
    part = folds.sample(data, min(_LARGEST_SAMPLE, _SAMPLE_CELLS // len(space.owners)), seed)
    # The fold rides along in the place of the case.
    pairs = from_comparisons(replace(part, case=folds.by_person(part, _FOLDS, seed)))
    logit = plain_logit(space, pairs, deadline)
    with suppress(OutOfTimeError):
        while earned := _earned(logit, pairs, max_parents, deadline):
            design = Design(space, [*logit.design.blocks, *earned])
            progress(
                "finding interactions",
                len(design.blocks) - len(space),
                len(space) * max_parents // 2,
            )
            start = np.pad(logit.coefficients, (0, design.width - logit.design.width))
            logit = fit_logit(design, pairs, _ridge(design), deadline, start)
    if part is data:
        return logit
    design = logit.design
    return fit_logit(design, from_comparisons(data), _ridge(design), deadline, logit.coefficients)


def _ridge(design: Design) -> Floats:
    ridges = [_MAIN_RIDGE if len(block) == 1 else _INTERACTION_RIDGE for block in design.blocks]
    return np.repeat(ridges, design.sizes)


def _earned(logit: Logit, pairs: Feedback, max_parents: int, deadline: Deadline) -> list[Block]:
    """The best interaction that earns its place, and any others on quite different variables."""
    candidates = _candidates(logit.design, max_parents)
    if not candidates:
        return []
    gains = _held_out_gains(logit, pairs, candidates, deadline)
    needed = max(_BEYOND_LUCK + log(len(candidates)), _SHARE_OF_STRONGEST * max(gains.values()))
    earned: list[Block] = []
    for block in sorted(gains, key=gains.__getitem__, reverse=True):
        apart = all(set(block).isdisjoint(other) for other in earned)
        if apart and gains[block] > needed:
            earned.append(block)
    return earned


def _candidates(design: Design, max_parents: int) -> list[Block]:
    """The interactions that are not taken, and that there is room for."""
    sizes = design.space.sizes
    used = Counter(x for block in design.blocks if len(block) == 2 for x in block)
    free = [x for x, size in enumerate(sizes) if used[x] < max_parents and size > 1]
    room = min(_LARGEST_BLOCK, (limits.COEFFICIENTS.most - design.width) // _SHORTLIST)
    taken = set(design.blocks)
    untaken = (block for block in combinations(free, 2) if block not in taken)
    return [(x, y) for x, y in untaken if sizes[x] * sizes[y] <= room]


def _held_out_gains(
    logit: Logit, pairs: Feedback, candidates: list[Block], deadline: Deadline
) -> dict[Block, float]:
    """For the most promising candidates, what each adds to the held-out log-likelihood."""
    deadline.check()
    space = logit.design.space
    chance_wrong = logistic(-logit.margins(pairs))
    slope = pairs.weights * chance_wrong
    curvature = slope * (1 - chance_wrong)
    promise = _promise(space, pairs, slope, curvature)
    matrix = logit.design.matrix(pairs)
    gains = {}
    for block in sorted(candidates, key=lambda block: -promise[block])[:_SHORTLIST]:
        deadline.check()
        extra = Design(space, [block]).matrix(pairs)
        # Only what the present coefficients cannot mimic is new.
        overlap = matrix.T @ (extra * curvature[:, np.newaxis])
        extra -= matrix @ np.linalg.solve(logit.precision, overlap)
        gains[block] = _held_out_gain(extra, slope, curvature, pairs.case)
    return gains


def _promise(space: Space, pairs: Feedback, slope: Floats, curvature: Floats) -> Floats:
    """A rough z-score for every two variables at once, from the gradient in each of their cells.

    `slope` and `curvature` are those of each pair's log-likelihood, in its margin.
    """
    winners, losers = space.one_hot(pairs.winners), space.one_hot(pairs.losers)

    def cells(values: Floats, weights: Floats) -> Floats:
        return np.asarray(values.T @ (values * weights[:, np.newaxis].astype(np.float32)))

    gradient = cells(winners, slope) - cells(losers, slope)
    on_both_sides = cells(winners * losers, curvature)
    variance = cells(winners, curvature) + cells(losers, curvature) - 2 * on_both_sides
    squares = gradient**2 / (np.maximum(variance, 0) + _INTERACTION_RIDGE)
    chi_squared = np.add.reduceat(np.add.reduceat(squares, space.offsets), space.offsets, axis=1)
    free_values = np.subtract(space.sizes, 1)
    freedom = np.maximum(1, np.outer(free_values, free_values))
    return np.asarray((chi_squared - freedom) / np.sqrt(freedom))


def _held_out_gain(extra: Floats, slope: Floats, curvature: Floats, fold: Ints) -> float:
    """For each fold, take a Newton step on the others, and see what it gains on this one."""
    in_fold = [fold == number for number in range(_FOLDS)]
    gradients = np.array([slope[rows] @ extra[rows] for rows in in_fold])
    curved = extra * curvature[:, np.newaxis]
    hessians = np.array([extra[rows].T @ curved[rows] for rows in in_fold])
    ridge = (_INTERACTION_RIDGE + ROUNDING_RIDGE * hessians.max()) * np.eye(extra.shape[1])
    gain = 0.0
    for gradient, hessian in zip(gradients, hessians):
        others_hessian = hessians.sum(axis=0) - hessian + ridge
        step = np.linalg.solve(others_hessian, gradients.sum(axis=0) - gradient)
        gain += float(gradient @ step - step @ hessian @ step / 2)
    return gain
