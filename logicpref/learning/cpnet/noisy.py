"""Learns from comparisons of which some are reversed.

Fewest violations is the wrong aim: a false parent with opposite rows meets a comparison's clause
whichever way it points. So tables are scored by likelihood. A comparison *supports* a table if
both of its contexts agree with it, *contradicts* it if both disagree, and otherwise says nothing.

A reversed comparison is wrong about every variable at once. After a first round, then, each
variable's parents are chosen with what the other variables say about which comparisons to trust.
"""

from contextlib import suppress
from itertools import combinations
from math import log, prod, sqrt
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Floats, Ints, logistic
from logicpref.base.errors import OutOfTimeError
from logicpref.learning.cpnet.acyclic import Parents, choose_acyclic
from logicpref.learning.cpnet.evidence import Cells, Evidence, Fit
from logicpref.learning.cpnet.formulas import likeliest_table
from logicpref.learning.cpnet.local_search import climbed_table
from logicpref.learning.cpnet.parent_screening import Screen, penalty
from logicpref.model.domain.space import Space
from logicpref.model.parts.comparisons import Comparisons
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.jobs import Progress, quietly

_ROUNDS = 4  # the parents seldom change after the third
_SHORTLIST = 8  # of the sets that the screen likes, so many get their exact score
_CHANCE_GAIN = 3  # in log-likelihood: odds of 20 to 1
_SEARCH_SHARE = 0.8  # of the time; the rest is for solving the chosen tables
# MaxSAT is exact, but its time explodes with the values to order. A table that it can solve at all
# nearly always takes it well under a second.
_MOST_VALUES_FOR_MAXSAT = 4
_MAXSAT_SECONDS = 3.0
_LEAST_DOUBT = 0.02  # however many variables vouch for a comparison, it may still be reversed


class NoisyFit(NamedTuple):
    fits: list[Fit]
    noise: float
    complete: bool
    score: float


def learn_noisy(
    space: Space,
    data: Comparisons,
    max_parents: int,
    deadline: Deadline,
    progress: Progress = quietly,
    *,
    solve: bool = True,
) -> NoisyFit:
    """Without `solve`, or for want of time, a table is left to the majority in each row."""
    variables = [_Variable(Evidence(space, data, x)) for x in range(len(space))]
    searching = deadline.share(_SEARCH_SHARE)
    complete = True
    chosen: dict[int, Parents] = {}
    for number in range(1, _ROUNDS + 1):
        try:
            _shortlist(
                variables, max_parents, searching, progress, f"finding parents, round {number}"
            )
        except OutOfTimeError:
            complete = False
        before, chosen = chosen, choose_acyclic([variable.scores for variable in variables])
        gains = [variable.scores[chosen[x]] for x, variable in enumerate(variables)]
        by_chance = sum(gains) < _CHANCE_GAIN * sqrt(len(variables))
        if by_chance:
            # Among many variables, a few parents pay for themselves by luck. And such a net has no
            # witnesses worth hearing: they would talk each other into one of two mirror images.
            lucky = _CHANCE_GAIN + log(len(variables))
            chosen = {x: parents if gains[x] > lucky else () for x, parents in chosen.items()}
        fits = [variable.vote(chosen[x]) for x, variable in enumerate(variables)]
        noise = _noise(fits)
        if chosen == before or by_chance or not complete:
            break
        _update_trust(variables, fits, len(data), noise)
    solved = 0
    with suppress(OutOfTimeError):
        for cells, _ in sorted(fits, key=lambda fit: len(fit[0])) if solve else []:
            progress("solving tables", solved, len(fits))
            fits[cells.evidence.variable] = cells, _solved(cells, noise, deadline)
            solved += 1
    score = sum(_Variable(fit[0].evidence).score(fit[0].parents) for fit in fits)
    return NoisyFit(fits, noise, complete and solved == len(fits), score)


def _solved(cells: Cells, noise: float, deadline: Deadline) -> Bools:
    if cells.evidence.size <= _MOST_VALUES_FOR_MAXSAT:
        with suppress(OutOfTimeError):
            return likeliest_table(cells, noise, deadline.within(_MAXSAT_SECONDS))
    return climbed_table(cells, noise, deadline)


class _Variable:
    """A variable's scored parent sets, given how far each of its comparisons is trusted."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.strength = evidence.weight
        self._log_odds: Floats | None = None
        self.scores: dict[Parents, float] = {}
        self.consider(())

    def trust(self, chance_right: Floats) -> None:
        self._log_odds = self.evidence.weight * np.log([2 * chance_right, 2 - 2 * chance_right])
        self.strength = self._log_odds[0] - self._log_odds[1]
        best = sorted(self.scores, key=self.scores.__getitem__)[-_SHORTLIST:]
        self.scores = {}
        for parents in [(), *best]:
            self.consider(parents)

    def vote(self, parents: Parents) -> Fit:
        cells = self.evidence.cells(parents)
        return cells, cells.votes(self.strength) > 0

    def score(self, parents: Parents) -> float:
        self.consider(parents)
        return self.scores[parents]

    def consider(self, parents: Parents) -> None:
        if parents not in self.scores:
            cells, choice = self.vote(parents)
            cost = penalty(self.evidence, prod(self.evidence.shape(parents)), len(parents))
            self.scores[parents] = self._likelihood(cells.verdicts(choice)) - float(cost)

    def _likelihood(self, verdicts: Ints) -> float:
        """Against chance. Until trust is known, each table gets the noise rate that suits it."""
        if self._log_odds is not None:
            return float(self._log_odds[0] @ (verdicts > 0) + self._log_odds[1] @ (verdicts < 0))
        counts = [self.evidence.weight @ (verdicts == side) for side in (1, -1)]
        return float(sum(n * log(2 * n / sum(counts)) for n in counts if n))


def _shortlist(
    variables: list[_Variable], max_parents: int, deadline: Deadline, progress: Progress, stage: str
) -> None:
    """Small sets come first for all variables, so that running out of time harms all alike."""
    screens = [Screen(variable.evidence, variable.strength, deadline) for variable in variables]
    sizes = min(max_parents, len(variables) - 1)
    for step in range(sizes * len(variables)):
        progress(stage, step, sizes * len(variables))
        variable = variables[step % len(variables)]
        for parents in screens[step % len(variables)].grow()[:_SHORTLIST]:
            deadline.check()
            variable.consider(parents)
        best = max(variable.scores, key=variable.scores.__getitem__)
        for fewer in combinations(best, max(0, len(best) - 1)):
            variable.consider(fewer)


def _noise(fits: list[Fit]) -> float:
    """The share of contradictions, kept inside (0, 1/2) so that the score stays finite."""
    against = decided = 0.0
    for cells, choice in fits:
        verdicts = cells.verdicts(choice)
        against += cells.evidence.weight[verdicts < 0].sum()
        decided += cells.evidence.weight[verdicts != 0].sum()
    return float(np.clip(round((against + 0.5) / (decided + 1), 4), 0.0001, 0.499))


def tally(fits: list[Fit], comparisons: int) -> tuple[Ints, Ints]:
    """Per comparison, how many tables it supports and how many it contradicts."""
    supports, contradicts = np.zeros((2, comparisons), dtype=np.int64)
    for cells, choice in fits:
        verdicts = cells.verdicts(choice)
        supports[cells.evidence.rows] += verdicts > 0
        contradicts[cells.evidence.rows] += verdicts < 0
    return supports, contradicts


def _update_trust(
    variables: list[_Variable], fits: list[Fit], comparisons: int, noise: float
) -> None:
    """Treat the other variables as witnesses, as reliable as their agreement shows them to be."""
    supports, contradicts = tally(fits, comparisons)
    heard = supports + contradicts
    disagreement = ((supports * contradicts).sum() + 1) / ((heard * (heard - 1) // 2).sum() + 2)
    slip = (1 - np.sqrt(max(0, 1 - 2 * disagreement))) / 2
    witness = log((1 - slip) / slip)
    for variable, (cells, choice) in zip(variables, fits):
        others = (supports - contradicts)[variable.evidence.rows] - cells.verdicts(choice)
        odds = log((1 - noise) / noise) + witness * others
        chance_right = logistic(odds)
        floor = min(noise, max(slip, _LEAST_DOUBT))
        variable.trust(np.clip(chance_right, floor, 1 - floor))
