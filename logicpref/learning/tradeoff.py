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
from logicpref.cbr.feedback import Feedback, from_comparisons
from logicpref.learning import folds
from logicpref.learning.logit import Block, Design, Logit, fit_logit
from logicpref.model.arrays import Floats, Ints, logistic
from logicpref.model.comparisons import Comparisons
from logicpref.model.space import Space
from logicpref.solvers.deadline import Deadline, OutOfTimeError
from logicpref.solvers.jobs import Progress, quietly

_MAIN_RIDGE = 1.0
_INTERACTION_RIDGE = 4.0
_SEARCH_CELLS = 4_000_000
_FOLDS = 5
_SHORTLIST = 6
_LARGEST_BLOCK = 400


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
    part = folds.sample(data, _SEARCH_CELLS // max(40, len(space.owners)), seed)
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
    design, space = logit.design, logit.design.space
    used = Counter(x for block in design.blocks if len(block) == 2 for x in block)
    free = [x for x in range(len(space)) if used[x] < max_parents and space.sizes[x] > 1]
    room = min(_LARGEST_BLOCK, (limits.COEFFICIENTS.most - design.width) // _SHORTLIST)
    taken = set(design.blocks)
    options = [
        b
        for b in combinations(free, 2)
        if b not in taken and space.sizes[b[0]] * space.sizes[b[1]] <= room
    ]
    if not options:
        return []
    deadline.check()
    wrong = logistic(-logit.margins(pairs))
    pull, bend = pairs.weights * wrong, pairs.weights * wrong * (1 - wrong)
    promise = _promise(space, pairs, pull, bend)
    matrix = design.matrix(pairs)
    gains = {}
    for block in sorted(options, key=lambda block: -promise[block])[:_SHORTLIST]:
        deadline.check()
        extra = Design(space, [block]).matrix(pairs)
        # Only what the present coefficients cannot mimic is new.
        extra -= matrix @ np.linalg.solve(logit.precision, matrix.T @ (extra * bend[:, np.newaxis]))
        gains[block] = _held_out_gain(extra, pull, bend, pairs.case)
    luck = 3.5 + log(len(options))
    earned: list[Block] = []
    for block in sorted(gains, key=gains.__getitem__, reverse=True):
        if gains[block] > max(luck, max(gains.values()) / 2) and all(
            set(block).isdisjoint(b) for b in earned
        ):
            earned.append(block)
    return earned


def _promise(space: Space, pairs: Feedback, pull: Floats, bend: Floats) -> Floats:
    """A rough z-score for every two variables at once, from the gradient in each of their cells."""
    winners, losers = space.one_hot(pairs.winners), space.one_hot(pairs.losers)

    def cells(values: Floats, weights: Floats) -> Floats:
        return np.asarray(values.T @ (values * weights[:, np.newaxis].astype(np.float32)))

    gradient = cells(winners, pull) - cells(losers, pull)
    variance = cells(winners, bend) + cells(losers, bend) - 2 * cells(winners * losers, bend)
    squares = gradient**2 / (np.maximum(variance, 0) + _INTERACTION_RIDGE)
    sums = np.add.reduceat(np.add.reduceat(squares, space.offsets), space.offsets, axis=1)
    freedom = np.maximum(1, np.outer(np.subtract(space.sizes, 1), np.subtract(space.sizes, 1)))
    return np.asarray((sums - freedom) / np.sqrt(freedom))


def _held_out_gain(extra: Floats, pull: Floats, bend: Floats, fold: Ints) -> float:
    parts = [(extra[rows], pull[rows], bend[rows]) for rows in (fold == f for f in range(_FOLDS))]
    gradients = np.array([p @ own for own, p, _ in parts])
    hessians = np.array([own.T @ (own * b[:, np.newaxis]) for own, _, b in parts])
    ridge = (_INTERACTION_RIDGE + 1e-12 * hessians.max()) * np.eye(extra.shape[1])
    gain = 0.0
    for gradient, hessian in zip(gradients, hessians):
        step = np.linalg.solve(
            hessians.sum(axis=0) - hessian + ridge, gradients.sum(axis=0) - gradient
        )
        gain += float(gradient @ step - step @ hessian @ step / 2)
    return gain
