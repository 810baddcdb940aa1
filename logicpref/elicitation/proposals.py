"""The candidate source for an interview without a catalogue: any feasible outcome of the model.

Each free number is first limited to a few values. If few outcomes are then left, they are listed.
Otherwise `SolverCandidates` finds the pick with `best`, and samples feasible neighbours of it as
the other candidates. That is a heuristic: the confidence is measured only against those neighbours,
so it is too high.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Bools, Codes
from logicpref.base.errors import UndecidedError
from logicpref.base.masks import members
from logicpref.catalogue.items import catalogue_of_codes
from logicpref.elicitation.candidates import (
    CandidateSet,
    CandidateSource,
    ListedCandidates,
    undominated,
    utilities_of,
)
from logicpref.elicitation.features import Features
from logicpref.elicitation.posterior import Posterior
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import require_some
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.numbers import EXACT, Value
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.model import Model
from logicpref.model.transform.finite import statements_of
from logicpref.model.transform.given import Given, conditioned_on, fixed_by, range_constraint
from logicpref.optimize.best import Front, best
from logicpref.optimize.ranges import candidates_in_ranges
from logicpref.reasoning.dominance.batches import prefilter_verdicts
from logicpref.solvers.deadline import Allowance, or_undecided

Numbers = Mapping[int, Sequence[Decimal]]

_MOST_LISTED_OUTCOMES = 2_048  # with rules, their Pareto front takes up to a second
_NUMBERS_IN_A_RANGE = 5  # its two ends, and three between them
_MOST_DIFFERENCES = 8  # between the two sides of a question; a person cannot weigh many more
_SAMPLE = 500  # outcomes, from which a number's or a total's spread is taken
_DRAWS = 300  # of a utility; a chance is then right to about three points
_STEPS_OF_WORTH = 25  # up to the largest; a few answers tell no worth more finely
_PATIENCE_SECONDS = 2.0  # for a pick; it takes longer only with many rules under a budget
_NEIGHBOURS_PER_DRAW = 3  # so that enough are left once constraints have ruled many out
_FEWEST_NEIGHBOURS = 8  # if constraints leave fewer of the changes, a solver looks for more


def feasible_source(
    model: Model, given: Given | None, likely: Numbers, seed: int, allowance: Allowance
) -> CandidateSource:
    """Return a source of the outcomes that meet the model's constraints and `given`.

    Numbers that are `likely` to be wanted are offered in place of evenly spread ones.
    """
    fixed = fixed_by(model, given)
    model = _with_numbers_in_range(conditioned_on(model, given), fixed, likely)
    feasible = Feasibility.of(model)
    with or_undecided("a feasible outcome was found"):
        require_some(feasible, allowance.start())
    domains = [list(members(values)) for values in feasible.domains]
    if prod(map(len, domains)) > _MOST_LISTED_OUTCOMES:
        return SolverCandidates(model, fixed, domains, seed, allowance)
    everything = model.space.stack(list(product(*domains)))
    outcomes = everything[feasible.allowed(everything)]
    is_first = undominated(catalogue_of_codes(model, outcomes), np.arange(len(outcomes)), allowance)
    return ListedCandidates(model, outcomes, None, is_first)


def _with_numbers_in_range(model: Model, fixed: Mapping[str, Value], likely: Numbers) -> Model:
    """Limit each number that is not fixed to the candidates of `best` and a few round numbers."""
    offered = {
        x: {*own.numbers, *(likely.get(x) or _round_numbers(*model.ranges[x], own.step))}
        for x, own in candidates_in_ranges(model, fixed, "ask").items()
    }
    domains = {
        x: NumericDomain.through([*offered[x], *model.space.numeric_domains[x].breakpoints])
        for x in offered
    }
    model = model.in_space(model.space.with_numeric_domains(domains))
    ranges = (range_constraint(model, x, numbers) for x, numbers in offered.items())
    return model.with_constraints([*model.constraints, *ranges])


def _round_numbers(low: Decimal, high: Decimal, step: Decimal) -> list[Decimal]:
    """Return evenly spread numbers inside a range: multiples of the step, if it has enough."""
    parts = _NUMBERS_IN_A_RANGE - 1
    width = EXACT.subtract(high, low)
    # Two significant digits of the width keep the numbers round, and still apart.
    unit = Decimal(1).scaleb(max(width.adjusted() - 2, -limits.NUMBER_DECIMALS))
    unit = max(unit, step) if width >= parts * step else unit
    inner = (EXACT.fma(width, Decimal(at) / parts, low) for at in range(1, parts))
    return [number.quantize(unit, context=EXACT) for number in inner] if width else []


def _coarse(learned: Model) -> Model:
    """Round the utility, since proving an optimum's last digits under a budget can take seconds."""
    step = max((abs(term.amount) for term in learned.utility), default=1) / _STEPS_OF_WORTH
    terms = (term._replace(amount=step * round(term.amount / step)) for term in learned.utility)
    return replace(learned, utility=tuple(term for term in terms if term.amount))


class SolverCandidates(CandidateSource):
    """A source for spaces that are too large to list. The pick is always its first candidate."""

    draws = _DRAWS

    def __init__(
        self,
        model: Model,
        fixed: Mapping[str, Value],
        domains: list[list[int]],
        seed: int,
        allowance: Allowance,
    ) -> None:
        self.model, self._fixed, self._allowance = model, fixed, allowance
        self._feasible = Feasibility.of(model)
        rng = np.random.default_rng(seed)
        columns = [rng.permutation(np.resize(values, _SAMPLE)) for values in domains]
        self.sample = np.array(columns, dtype=np.int16).T
        self._changes = np.array([(x, v) for x, values in enumerate(domains) for v in values])

    def _best(self, model: Model, fixed: Mapping[str, Value], top: int) -> Front:
        front = best(model, given=fixed, top=top, timeout=self._allowance.start())
        if not front.optima:
            raise UndecidedError("time ran out before an undominated outcome was found.")
        return front

    @cached_property
    def _has_one_optimum(self) -> bool:
        """Whether the rules alone leave just one undominated outcome."""
        bare = replace(statements_of(self.model), utility=(), slopes=())
        if not bare.net.statements:
            return False
        front = self._best(bare, self._fixed, top=2)
        return front.complete and len(front.optima) == 1

    def candidates(
        self, features: Features, posterior: Posterior, rng: np.random.Generator
    ) -> CandidateSet:
        space, learned = self.model.space, self._learned(features, posterior)
        outcomes = self._undominated(learned, top=1)
        pick = outcomes[0]
        if not self._has_one_optimum:
            outcomes = self._not_dominated_by(
                pick, self._neighbours(pick, features, posterior, rng)
            )
            if len(outcomes) <= _FEWEST_NEIGHBOURS:
                others = self._undominated(learned, top=_FEWEST_NEIGHBOURS)
                outcomes = self._not_dominated_by(pick, np.vstack([outcomes, others]))
        rows = features.of(space, outcomes)
        return CandidateSet(outcomes, None, rows, utilities_of(rows, posterior), 0)

    def _learned(self, features: Features, posterior: Posterior) -> Model:
        learned = features.model_with(posterior.mean)
        return _coarse(learned) if self._feasible.needs_sums else learned

    def _undominated(self, learned: Model, top: int) -> Codes:
        """Return the best outcomes by utility, or if that is too slow, any undominated one."""
        waiting = self._allowance.start().within(_PATIENCE_SECONDS)
        optima = best(learned, given=self._fixed, top=top, timeout=waiting).optima
        return self.model.encode(
            [each.outcome for each in optima or self._by_rules(learned).optima]
        )

    def _by_rules(self, learned: Model) -> Front:
        """Fix by utility the variables that no move changes, and optimise the rest by the rules."""
        (liked,) = self._best(replace(learned, net=Net(learned.space)), self._fixed, top=1).optima
        moves, names = self.model.abstraction.net.moves, learned.space.names
        is_ordered = (x in moves.changing or any(moves.flips[x].reach) for x in range(len(names)))
        settled = {name: liked.outcome[name] for name, own in zip(names, is_ordered) if not own}
        return self._best(
            replace(learned, utility=(), slopes=()), {**self._fixed, **settled}, top=1
        )

    def _neighbours(
        self, pick: Codes, features: Features, posterior: Posterior, rng: np.random.Generator
    ) -> Codes:
        """Return feasible changes to the pick: all single ones, and a few that each draw likes."""
        variables, values = self._changes[self._changes[:, 1] != pick[self._changes[:, 0]]].T
        singles = np.tile(pick, (len(values), 1))
        singles[np.arange(len(values)), variables] = values
        rows = features.of(self.model.space, np.vstack([pick, singles]))
        gains = np.repeat(posterior.draws @ (rows[1:] - rows[0]).T, _NEIGHBOURS_PER_DRAW, axis=0)
        # The noise lets in changes for the worse, which a budget may need in exchange.
        liking = gains + rng.gumbel(size=gains.shape) * gains.std() * rng.random((len(gains), 1))
        sizes = rng.integers(2, _MOST_DIFFERENCES + 1, len(gains))
        changed = np.tile(pick, (len(gains), 1))
        favourites = np.argsort(-liking, axis=1)[:, :_MOST_DIFFERENCES]
        for place, changes in reversed(list(enumerate(favourites.T))):
            own = np.flatnonzero(sizes > place)
            changed[own, variables[changes[own]]] = values[changes[own]]
        both = np.vstack([singles, changed])
        return both[self._feasible.allowed(both)]

    def _not_dominated_by(self, pick: Codes, others: Codes) -> Codes:
        """Return the pick, and the distinct others that no prefilter shows it to dominate."""
        outcomes, abstraction = np.vstack([pick, others]), self.model.abstraction
        classes = self.model.net.classes.rows(outcomes)
        firsts = {classes[at].tobytes(): at for at in reversed(range(len(outcomes)))}
        outcomes = outcomes[sorted(firsts.values())]
        pairs = abstraction.pairs(self.model.space, np.tile(pick, (len(outcomes), 1)), outcomes)
        return outcomes[~prefilter_verdicts(abstraction.net, *pairs).yes]

    def easy_to_compare(self, first: Codes, second: Codes) -> Bools:
        """Accept the pairs that differ in few variables, or else those that differ least."""
        differences = (first != second).sum(axis=1)
        return np.asarray(differences <= max(_MOST_DIFFERENCES, differences.min(initial=1 << 30)))

    def finalists(
        self, features: Features, posterior: Posterior, candidates: CandidateSet, top: int
    ) -> CandidateSet:
        pick = candidates.outcomes[candidates.pick]
        outcomes = self._not_dominated_by(
            pick, self._undominated(self._learned(features, posterior), top)
        )
        rows = features.of(self.model.space, outcomes)
        return CandidateSet(outcomes, None, rows, utilities_of(rows, posterior), 0)
