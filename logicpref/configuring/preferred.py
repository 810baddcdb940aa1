"""Finds an outcome that `best` would list, fast enough to suggest its values on every click.

A net without cyclic components is swept stage by stage, as in `optimize.lexicographic`: each
variable gets its best value that still leaves a feasible outcome. Many stages are decided at once,
as the digits of one cost. A utility that agrees with the net, and has no interactions, is itself
such a cost. All other models are left to `best`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.base.errors import OutOfTimeError
from logicpref.base.masks import mask_of, members
from logicpref.configuring.by_solver import BySolver
from logicpref.configuring.selection import Request, Selection, how_many, span, specs_of
from logicpref.model.domain.conditions import Condition
from logicpref.model.domain.space import Point
from logicpref.model.model import Model
from logicpref.model.parts.utility import Slope, Term
from logicpref.optimize.best import best
from logicpref.reasoning.consistency.agreement import agrees_with_utility
from logicpref.reasoning.consistency.stages import stages
from logicpref.solvers.deadline import Deadline

_LARGEST_COST = 2**50  # floats add whole numbers exactly up to 2^53


class Preferred(NamedTuple):
    """An undominated feasible outcome, and the variables whose values the preferences speak for."""

    outcome: dict[str, Any]
    favoured: list[int]


class _Step(NamedTuple):
    """One stage of the sweep: the rank of each possible value of a variable. The best have 0."""

    variable: int
    ranks: dict[int, int]


class Preferences:
    """What a model prefers, prepared once."""

    def __init__(self, model: Model, deadline: Deadline) -> None:
        self._model, self._space = model, model.space
        self._order: list[int] | None = None
        self._costs: Floats | None = None
        self._parents: set[int] = set()
        ordering = {rule.variable for rule in model.net.rules}
        self._traded = {trade.variable for each in model.net.trade_offs for trade in each.trades}
        self.is_silent = not (ordering or self._traded or model.has_utility)
        if self.is_silent:
            self._order = []
        elif not model.space.is_finite:
            return
        elif not model.utility:
            found = stages(model.net, deadline)
            if not any(stage.component for stage in found):
                self._parents = {x for own in model.net.parents.values() for x in own}
                kept = ordering | self._parents
                self._order = [x for stage in found for x in stage.variables if x in kept]
        elif all(len(term.conditions) < 2 for term in model.utility) and (
            not (ordering or self._traded) or agrees_with_utility(model, deadline)
        ):
            self._costs = np.zeros(len(model.space.owners))
            for (x, values), amount in ((c, t.amount) for t in model.utility for c in t.conditions):
                self._costs[span(model.space, x)][members(values)] -= amount

    def preferred(
        self, product: BySolver, request: Request, selection: Selection, deadline: Deadline
    ) -> Preferred:
        """Return the best of a selection, which must allow just its possible values."""
        point = None
        if self._order is not None:
            point = self._any(product, self._swept(product, selection, deadline), deadline)
        elif self._costs is not None:
            point = product.relaxed_cheapest(selection.allowed, self._costs)
            if self._is_feasible(product, selection, point, deadline):
                kept = ((x, 1 << point[x]) for x in self._favoured(point, selection))
                point = self._any(product, selection.within(self._space, kept), deadline)
            else:
                point = None
        if point is None:
            outcome = self._by_best(product, request, selection, deadline)
            point = tuple(
                0 if v.numeric_domain else v.code(outcome[v.name]) for v in self._space.variables
            )
        else:
            outcome = request.outcome(point)
        return Preferred(outcome, self._favoured(point, selection))

    def _is_feasible(
        self, product: BySolver, selection: Selection, point: Point, deadline: Deadline
    ) -> bool:
        just_it = np.zeros_like(selection.allowed)
        just_it[self._space.offsets + point] = True
        return product.has_outcome(Selection(just_it, selection.limits), deadline)

    def _any(self, product: BySolver, selection: Selection, deadline: Deadline) -> Point | None:
        """Return an outcome, if possible one that has few values but the first, such as `no`."""
        is_later = np.ones(len(selection.allowed))
        is_later[self._space.offsets] = 0
        point = product.relaxed_cheapest(selection.allowed, is_later)
        if self._is_feasible(product, selection, point, deadline):
            return point
        return product.outcome(selection, deadline)

    # The sweep

    def _swept(self, product: BySolver, selection: Selection, deadline: Deadline) -> Selection:
        """Narrow a selection until all the outcomes that it leaves are undominated."""
        space, waiting = self._space, self._order or []
        while True:
            is_open = (how_many(space, selection.allowed) > 1).tolist()
            if not (waiting := [x for x in waiting if is_open[x]]):
                return selection
            steps, costs = self._next_steps(waiting, selection)
            guess = product.relaxed_cheapest(selection.allowed, costs)
            wanted = self._wanted(steps, guess, selection)
            # The guess may break a budget. The first step never does, as its values are possible.
            fits, fails, trial = 1, len(wanted) + 1, len(wanted)
            while fails - fits > 1:
                if product.has_outcome(selection.within(space, wanted[:trial]), deadline):
                    fits = trial
                else:
                    fails = trial
                trial = (fits + fails) // 2
            selection, waiting = selection.within(space, wanted[:fits]), waiting[fits:]
            selection = Selection(product.possible(selection, deadline), selection.limits)

    def _next_steps(
        self, waiting: Sequence[int], selection: Selection
    ) -> tuple[list[_Step], Floats]:
        """Return as many steps as fit in one cost, ranked as if each got its best value."""
        context = list(self._space.least(1.0 * ~selection.allowed)) if self._parents else []
        steps, costs, weight = [], np.zeros(len(selection.allowed)), _LARGEST_COST
        for x in waiting:
            ranks = self._ranks(x, context, selection)
            if not (weight := weight // (max(ranks.values()) + 1)):
                break
            steps.append(_Step(x, ranks))
            costs[span(self._space, x)][list(ranks)] = [weight * rank for rank in ranks.values()]
            if context:
                context[x] = min(ranks, key=ranks.__getitem__)
        return steps, costs

    def _wanted(self, steps: list[_Step], guess: Point, selection: Selection) -> list[Condition]:
        """Return the guess's values, up to the first step that was ranked in a wrong context."""
        wanted = []
        for x, ranks in steps:
            if self._parents and ranks != self._ranks(x, guess, selection):
                break
            values = mask_of(value for value in ranks if ranks[value] == ranks[guess[x]])
            if x in self._parents:
                values &= self._model.net.classes.of(x, guess[x])
            wanted.append(Condition(x, values))
        return wanted

    def _ranks(self, x: int, context: Sequence[int], selection: Selection) -> dict[int, int]:
        """A better value has more values below it."""
        order, values = (
            self._model.net.moves.flips[x].order(context),
            selection.values(self._space, x),
        )
        below = {value: order[value].bit_count() for value in members(values)}
        rank = {size: at for at, size in enumerate(sorted(set(below.values()), reverse=True))}
        return {value: rank[size] for value, size in below.items()}

    # Other models

    def _by_best(
        self, product: BySolver, request: Request, selection: Selection, deadline: Deadline
    ) -> dict[str, Any]:
        """A number that has no range is held at one that some feasible outcome has."""
        space, stop = self._space, deadline.within(None)
        given = {**request.features, **specs_of(request.made)}
        if unbounded := space.numeric_domains.keys() - self._model.ranges.keys():
            some = request.outcome(product.outcome(selection, deadline) or ())
            given |= {space.names[x]: some[space.names[x]] for x in unbounded}
        for x in np.unique(space.owners[~selection.allowed]).tolist():
            if x not in space.numeric_domains:
                given[space.names[x]] = [
                    space[x].values[v] for v in members(selection.values(space, x))
                ]
        front = best(
            self._model, given=given, top=1, timeout=stop, on_found=lambda _: stop.cancel()
        )
        if not front.optima:
            raise OutOfTimeError
        return dict(front.optima[0].outcome)

    def _favoured(self, point: Point, selection: Selection) -> list[int]:
        """Return the listed variables among whose possible values something makes a difference."""
        model, space = self._model, self._space
        favoured = set(self._traded)
        for x in {rule.variable for rule in model.net.rules}:
            if not space.is_finite or max(self._ranks(x, point, selection).values()):
                favoured.add(x)
        terms: Sequence[Term | Slope] = (*model.utility, *model.slopes)
        for term in terms:
            for x, values in term.conditions if term.amount else ():
                possible = selection.values(space, x)
                if possible & values not in (0, possible):
                    favoured.add(x)
        return sorted(favoured - space.numeric_domains.keys())
