"""Learns a CP-net from comparisons of which some are reversed, by penalised likelihood.

Minimising violated clauses would be the wrong aim: a false parent with opposite rows satisfies a
comparison's clause whichever way it points. Instead, a comparison *supports* a CPT if both of its
contexts agree with it, *contradicts* it if both disagree, and otherwise says nothing. With noise
rate e, a CPT scores its log-likelihood ratio against chance, less its description length:

    supports * log(2 - 2e) + contradicts * log(2e) - parent_screening.penalty

With many values, most cells of a CPT have few comparisons or none. Such a variable's parents get
their `borda` score if that is higher.

Each round scores a shortlist of parent sets for each variable, chooses an acyclic graph, and fills
in the CPTs by majority vote. A reversed comparison is wrong about all of its variables at once. So
before the next round, each comparison is reweighted by the chance that it is right, given the
verdicts of the *other* variables. At the end each CPT is solved for at the estimated noise rate.

The search for the graph is a heuristic. A final CPT is optimal for its parents if MaxSAT solved it.
"""

from contextlib import suppress
from itertools import combinations
from math import log, prod, sqrt
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Floats, Ints, logistic
from logicpref.base.errors import OutOfTimeError
from logicpref.learning.cpnet.acyclic import Parents, choose_acyclic
from logicpref.learning.cpnet.borda import MANY_VALUES, BordaScore
from logicpref.learning.cpnet.evidence import Cells, Evidence, FittedCpt
from logicpref.learning.cpnet.formulas import likeliest_table
from logicpref.learning.cpnet.local_search import local_search_table
from logicpref.learning.cpnet.parent_screening import BordaBeam, ParentBeam, penalty
from logicpref.model.domain.space import Space
from logicpref.model.parts.comparisons import Comparisons
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.jobs import Progress, quietly

_ROUNDS = 4  # the parents seldom change after the third
_SHORTLIST = 8  # so many of the beam's best sets get their exact score
_CHANCE_GAIN = 3  # in log-likelihood: odds of 20 to 1
_SEARCH_SHARE = 0.8  # of the time; the rest is for solving the chosen tables
# MaxSAT is exact, but its time explodes with the values to order. A table that it can solve at all
# nearly always takes it well under a second.
_MOST_VALUES_FOR_MAXSAT = 4
_MAXSAT_SECONDS = 3.0
_LEAST_DOUBT = 0.02  # however many CPTs a comparison supports, it may still be reversed

_FIRST_RELIABILITY = 0.8  # until the noise is estimated, one comparison in ten counts as reversed


class NoisyFit(NamedTuple):
    """A CPT for each variable, the noise rate, whether the search ended, and the total score."""

    fits: list[FittedCpt]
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
    """Return a likely acyclic net. Without `solve`, or without time, CPTs are majority votes."""
    variables = [_ParentScores(Evidence(space, data, x)) for x in range(len(space))]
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
            # Among many variables, a few parents outweigh their penalty by luck, so weak edges are
            # dropped. Reweighting would only reinforce this net or its reverse, so the rounds end.
            needed = _CHANCE_GAIN + log(len(variables))
            chosen = {x: parents if gains[x] > needed else () for x, parents in chosen.items()}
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
    score = sum(_ParentScores(fit[0].evidence).score(fit[0].parents) for fit in fits)
    return NoisyFit(fits, noise, complete and solved == len(fits), score)


def _solved(cells: Cells, noise: float, deadline: Deadline) -> Bools:
    """Return the likeliest CPT by MaxSAT where that is quick, and otherwise by local search."""
    if cells.evidence.size <= _MOST_VALUES_FOR_MAXSAT:
        with suppress(OutOfTimeError):
            return likeliest_table(cells, noise, deadline.within(_MAXSAT_SECONDS))
    return local_search_table(cells, noise, deadline)


class _ParentScores:
    """The scores of one variable's parent sets.

    `strength` is the weight of each comparison's vote, which `trust` revises between rounds.
    """

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.strength = evidence.weight
        self._log_odds: Floats | None = None
        self.scores: dict[Parents, float] = {}
        self._borda = BordaScore(evidence, _FIRST_RELIABILITY)
        self.consider(())

    def beam(self, deadline: Deadline) -> BordaBeam | ParentBeam:
        """Return a search that proposes parent sets, at the current weights."""
        if self.evidence.size >= MANY_VALUES:
            return BordaBeam(self.evidence, self._borda, deadline)
        return ParentBeam(self.evidence, self.strength, deadline)

    def trust(self, chance_right: Floats) -> None:
        """Reweight the comparisons by their chances of being right, and rescore the best sets."""
        self._log_odds = self.evidence.weight * np.log([2 * chance_right, 2 - 2 * chance_right])
        self.strength = self._log_odds[0] - self._log_odds[1]
        self._borda = BordaScore(self.evidence, 2 * chance_right - 1)
        best = sorted(self.scores, key=self.scores.__getitem__)[-_SHORTLIST:]
        self.scores = {}
        for parents in [(), *best]:
            self.consider(parents)

    def vote(self, parents: Parents) -> FittedCpt:
        """Return the CPT that a weighted majority gives in each cell."""
        cells = self.evidence.cells(parents)
        return cells, cells.votes(self.strength) > 0

    def score(self, parents: Parents) -> float:
        self.consider(parents)
        return self.scores[parents]

    def consider(self, parents: Parents) -> None:
        if parents in self.scores:
            return
        evidence, (cells, choice) = self.evidence, self.vote(parents)
        fit = self._likelihood(cells.verdicts(choice))
        if evidence.size < MANY_VALUES:
            cost = penalty(evidence, prod(evidence.shape(parents)), len(parents))
            self.scores[parents] = fit - float(cost)
            return
        # So many majorities fit far more than an order could, so each cell pays a bit of its own.
        by_cell = fit - cells.mentioned.sum() * log(2) - penalty(evidence, 0, len(parents))
        score = max(float(by_cell), *self._borda.of([parents]))
        # A sparser table scores nearer to 0, so parents must clearly beat chance as well.
        self.scores[parents] = score - _CHANCE_GAIN if parents else max(score, 0)

    def _likelihood(self, verdicts: Ints) -> float:
        """Return the log-likelihood ratio against chance.

        In the first round there are no weights yet, so each CPT gets the noise rate that suits it
        best.
        """
        if self._log_odds is not None:
            return float(self._log_odds[0] @ (verdicts > 0) + self._log_odds[1] @ (verdicts < 0))
        counts = [self.evidence.weight @ (verdicts == side) for side in (1, -1)]
        return float(sum(n * log(2 * n / sum(counts)) for n in counts if n))


def _shortlist(
    variables: list[_ParentScores],
    max_parents: int,
    deadline: Deadline,
    progress: Progress,
    stage: str,
) -> None:
    """Score the most promising parent sets of each variable.

    All variables get their small sets first, so that running out of time harms them all alike.
    """
    beams = [variable.beam(deadline) for variable in variables]
    sizes = min(max_parents, len(variables) - 1)
    for step in range(sizes * len(variables)):
        progress(stage, step, sizes * len(variables))
        variable = variables[step % len(variables)]
        for parents in beams[step % len(variables)].grow()[:_SHORTLIST]:
            deadline.check()
            variable.consider(parents)
        best = max(variable.scores, key=variable.scores.__getitem__)
        for fewer in combinations(best, max(0, len(best) - 1)):
            variable.consider(fewer)


def _noise(fits: list[FittedCpt]) -> float:
    """Return the share of contradictions, kept inside (0, 1/2) so that the score stays finite."""
    against = decided = 0.0
    for cells, choice in fits:
        verdicts = cells.verdicts(choice)
        against += cells.evidence.weight[verdicts < 0].sum()
        decided += cells.evidence.weight[verdicts != 0].sum()
    return float(np.clip(round((against + 0.5) / (decided + 1), 4), 0.0001, 0.499))


def tally(fits: list[FittedCpt], comparisons: int) -> tuple[Ints, Ints]:
    """Return for each comparison how many CPTs it supports, and how many it contradicts."""
    supports, contradicts = np.zeros((2, comparisons), dtype=np.int64)
    for cells, choice in fits:
        verdicts = cells.verdicts(choice)
        supports[cells.evidence.rows] += verdicts > 0
        contradicts[cells.evidence.rows] += verdicts < 0
    return supports, contradicts


def _update_trust(
    variables: list[_ParentScores], fits: list[FittedCpt], comparisons: int, noise: float
) -> None:
    """Give each variable the chance that each comparison is right, judging by the other CPTs.

    The CPTs count as independent voters with one error rate r, as in naive Bayes. Two of them
    disagree with chance 2r(1 - r), so r is estimated from how often they do.
    """
    supports, contradicts = tally(fits, comparisons)
    verdicts = supports + contradicts
    disagreement = ((supports * contradicts).sum() + 1) / (
        (verdicts * (verdicts - 1) // 2).sum() + 2
    )
    error_rate = (1 - np.sqrt(max(0, 1 - 2 * disagreement))) / 2
    log_odds_per_verdict = log((1 - error_rate) / error_rate)
    for variable, (cells, choice) in zip(variables, fits):
        others = (supports - contradicts)[variable.evidence.rows] - cells.verdicts(choice)
        odds = log((1 - noise) / noise) + log_odds_per_verdict * others
        chance_right = logistic(odds)
        least_doubt = min(noise, max(error_rate, _LEAST_DOUBT))
        variable.trust(np.clip(chance_right, least_doubt, 1 - least_doubt))
