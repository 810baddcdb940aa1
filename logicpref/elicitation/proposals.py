"""What an interview can show and pick without a catalogue: any feasible outcome.

A few are listed. Among many, a solver finds the pick, and its challengers are changes to it.
"""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Bools, Codes
from logicpref.base.errors import UndecidedError
from logicpref.base.masks import full, members
from logicpref.elicitation.candidates import Field, Listing, Offer, utilities_of
from logicpref.elicitation.features import Traits
from logicpref.elicitation.posterior import Posterior
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import require_some
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.numbers import EXACT, Value
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.model import Model
from logicpref.model.transform.finite import statements_of
from logicpref.model.transform.given import Given, conditioned_on, fixed_by
from logicpref.optimize.best import Front, best
from logicpref.optimize.ranges import candidates_in_ranges, range_constraint
from logicpref.reasoning.dominance.batches import cheap_verdicts
from logicpref.solvers.deadline import Allowance, or_undecided

_MOST_LISTED_OUTCOMES = 2_048  # with rules, their first layer takes up to a second
_NUMBERS_IN_A_RANGE = 5
_MOST_DIFFERENCES = 8  # between the two sides of a question; a person cannot weigh many more
_SAMPLE = 500  # outcomes, from which a number's or a total's spread is taken
_DRAWS = 300
_STEPS_OF_WORTH = 25  # up to the largest; a few answers tell no worth more finely
_PATIENCE_SECONDS = 2.0  # for a pick; it takes longer only with many rules under a budget
_CHALLENGERS_PER_DRAW = 3
_FEWEST_CHALLENGERS = 8  # if constraints leave fewer of the changes, a solver looks for more


def proposing_offer(model: Model, given: Given | None, seed: int, allowance: Allowance) -> Offer:
    fixed = fixed_by(model, given)
    model = _with_numbers_in_range(conditioned_on(model, given), fixed)
    feasible = Feasibility.of(model)
    with or_undecided("a feasible outcome was found"):
        require_some(feasible, allowance.start())
    domains = _domains(feasible)
    if prod(map(len, domains)) > _MOST_LISTED_OUTCOMES:
        return Proposals(model, fixed, domains, seed, allowance)
    everything = model.space.stack(list(product(*domains)))
    return Listing(model, everything[feasible.allowed(everything)], None, allowance)


def _with_numbers_in_range(model: Model, fixed: Mapping[str, Value]) -> Model:
    """Limit each number that is not fixed to the candidates of `best` and a few round numbers."""
    offered = {
        x: {*own.numbers, *_round_numbers(*model.ranges[x], own.step)}
        for x, own in candidates_in_ranges(model, fixed, "ask").items()
    }
    lines = {
        x: NumericDomain.through([*offered[x], *model.space.numeric_domains[x].breakpoints])
        for x in offered
    }
    model = model.in_space(model.space.with_numeric_domains(lines))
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


def _domains(feasible: Feasibility) -> list[list[int]]:
    """Each variable's values, but for those that a constraint on it alone forbids."""
    allowed = list(map(full, feasible.space.sizes))
    for constraint in feasible.constraints:
        if len(constraint.conditions) == 1 and not constraint.sums:
            ((x, values),) = constraint.conditions
            allowed[x] &= ~values
    return [list(members(values)) for values in allowed]


def _coarse(learned: Model) -> Model:
    """Proving the last digits of an optimum under a budget can take many seconds."""
    step = max((abs(term.amount) for term in learned.utility), default=1) / _STEPS_OF_WORTH
    terms = (term._replace(amount=step * round(term.amount / step)) for term in learned.utility)
    return replace(learned, utility=tuple(term for term in terms if term.amount))


class Proposals(Offer):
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
        bare = replace(statements_of(self.model), utility=(), slopes=())
        if not bare.net.statements:
            return False
        front = self._best(bare, self._fixed, top=2)
        return front.complete and len(front.optima) == 1

    def field(self, traits: Traits, posterior: Posterior, rng: np.random.Generator) -> Field:
        space, learned = self.model.space, self._learned(traits, posterior)
        outcomes = self._undominated(learned, top=1)
        pick = outcomes[0]
        if not self._has_one_optimum:
            outcomes = self._unbeaten(pick, self._challengers(pick, traits, posterior, rng))
            if len(outcomes) <= _FEWEST_CHALLENGERS:
                others = self._undominated(learned, top=_FEWEST_CHALLENGERS)
                outcomes = self._unbeaten(pick, np.vstack([outcomes, others]))
        rows = traits.of(space, outcomes)
        return Field(outcomes, None, rows, utilities_of(rows, posterior), 0)

    def _learned(self, traits: Traits, posterior: Posterior) -> Model:
        learned = traits.model_with(posterior.mean)
        return _coarse(learned) if self._feasible.tests_totals else learned

    def _undominated(self, learned: Model, top: int) -> Codes:
        """The best by the utility, if that is found before the person has waited too long."""
        waiting = self._allowance.start().within(_PATIENCE_SECONDS)
        optima = best(learned, given=self._fixed, top=top, timeout=waiting).optima
        return self.model.encode(
            [each.outcome for each in optima or self._by_rules(learned).optima]
        )

    def _by_rules(self, learned: Model) -> Front:
        """The utility settles the variables that no move changes, and the rules settle the rest."""
        (liked,) = self._best(replace(learned, net=Net(learned.space)), self._fixed, top=1).optima
        moves, names = self.model.abstraction.net.moves, learned.space.names
        is_ordered = (x in moves.changing or any(moves.flips[x].reach) for x in range(len(names)))
        settled = {name: liked.outcome[name] for name, own in zip(names, is_ordered) if not own}
        return self._best(
            replace(learned, utility=(), slopes=()), {**self._fixed, **settled}, top=1
        )

    def _challengers(
        self, pick: Codes, traits: Traits, posterior: Posterior, rng: np.random.Generator
    ) -> Codes:
        """Each single change to the pick, and for each draw, a few of the changes that it likes."""
        variables, values = self._changes[self._changes[:, 1] != pick[self._changes[:, 0]]].T
        singles = np.tile(pick, (len(values), 1))
        singles[np.arange(len(values)), variables] = values
        rows = traits.of(self.model.space, np.vstack([pick, singles]))
        gains = np.repeat(posterior.draws @ (rows[1:] - rows[0]).T, _CHALLENGERS_PER_DRAW, axis=0)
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

    def _unbeaten(self, pick: Codes, others: Codes) -> Codes:
        """The pick, and then those that differ from it and that it does not plainly dominate."""
        outcomes, abstraction = np.vstack([pick, others]), self.model.abstraction
        classes = self.model.net.classes.rows(outcomes)
        firsts = {classes[at].tobytes(): at for at in reversed(range(len(outcomes)))}
        outcomes = outcomes[sorted(firsts.values())]
        pairs = abstraction.pairs(self.model.space, np.tile(pick, (len(outcomes), 1)), outcomes)
        return outcomes[~cheap_verdicts(abstraction.net, *pairs).yes]

    def easy_to_compare(self, first: Codes, second: Codes) -> Bools:
        """Or else as easy as any is."""
        differences = (first != second).sum(axis=1)
        return np.asarray(differences <= max(_MOST_DIFFERENCES, differences.min(initial=1 << 30)))

    def finalists(self, traits: Traits, posterior: Posterior, field: Field, top: int) -> Field:
        pick = field.outcomes[field.pick]
        outcomes = self._unbeaten(pick, self._undominated(self._learned(traits, posterior), top))
        rows = traits.of(self.model.space, outcomes)
        return Field(outcomes, None, rows, utilities_of(rows, posterior), 0)
