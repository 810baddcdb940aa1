"""Answers questions about a product from the circuit of its constraints that test no total.

A total is a cost on each value, so two passes give its least and its most among the outcomes that
have each value. That settles a budget exactly: a value fits it just if its cheapest outcome does.
It does not settle every value under a limit on both sides, under limits on several totals, or
under a limit with conditions. Those that are left go to CP-SAT.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Floats
from logicpref.base.masks import full, members
from logicpref.configuring.by_solver import BySolver
from logicpref.configuring.compiling.circuit import Circuit
from logicpref.configuring.compiling.compiler import compiled
from logicpref.configuring.compiling.sums import count_by_sums
from logicpref.configuring.limits import Limits
from logicpref.configuring.selection import Selection
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.constraints.nogood import Nogood
from logicpref.model.constraints.protocol import Constraint
from logicpref.model.domain.conditions import Condition, Conditions
from logicpref.model.domain.space import Point
from logicpref.solvers.deadline import Deadline

_KINDS_SUBTRACTED = 10  # each given kind doubles the passes over the circuit that a count takes


class _Amounts(NamedTuple):
    """A total in units: a `constant`, plus the amount of each leaf of the outcome."""

    constant: int
    of_leaves: Floats


def prepared(feasible: Feasibility, deadline: Deadline) -> BySolver:
    """Return a `ByCircuit` if the constraints can be compiled, and else a plain `BySolver`.

    A part of a total that tests several variables gets a label of its own in the circuit, which is
    on just where the part counts.
    """
    space = feasible.space
    parts = (part for total in feasible.totals for part in total.parts)
    joint = dict.fromkeys(part.conditions for part in parts if len(part.conditions) > 1)
    labels = {conditions: x for x, conditions in enumerate(joint, len(space))}
    sizes = [*space.sizes, *[2] * len(labels)]
    constraints = [each for each in feasible.constraints if not each.tested_totals()]
    constraints += (each for own, x in labels.items() for each in _defining(x, own, sizes))
    circuit = compiled(sizes, constraints, deadline)
    if circuit is None:
        return BySolver(feasible)
    offsets, amounts = np.cumsum([0, *sizes]), []
    for total in feasible.totals:
        constant, of_leaves = 0, np.zeros(circuit.leaves)
        for conditions, units in total.parts_in_units:
            if not conditions:
                constant += units
                continue
            x, values = conditions[0] if len(conditions) == 1 else (labels[conditions], _YES)
            of_leaves[[offsets[x] + value for value in members(values)]] += units
        amounts.append(_Amounts(constant, of_leaves))
    return ByCircuit(feasible, circuit, amounts)


_NO, _YES = 0b01, 0b10


def _defining(label: int, conditions: Conditions, sizes: Sequence[int]) -> Iterator[Constraint]:
    yield Nogood((*conditions, Condition(label, _NO)))
    for x, values in conditions:
        yield Nogood((Condition(x, full(sizes[x]) ^ values), Condition(label, _YES)))


class ByCircuit(BySolver):
    """It leaves to the solver only what the circuit cannot settle."""

    def __init__(self, feasible: Feasibility, circuit: Circuit, amounts: list[_Amounts]) -> None:
        super().__init__(feasible)
        self._circuit, self._amounts = circuit, amounts
        self._on_totals = [each for each in feasible.constraints if each.tested_totals()]
        self._values = len(self.space.owners)

    def has_outcome(self, selection: Selection, deadline: Deadline) -> bool:
        deadline.check()
        if not self._tests_totals(selection):
            return self._circuit.has_outcome(self._on_leaves(selection.allowed))
        may, must = self._by_bounds(selection, self._circuit.least)
        return bool(must or (may and super().has_outcome(selection, deadline)))

    def outcome(self, selection: Selection, deadline: Deadline) -> Point | None:
        deadline.check()
        tested = self._limits(selection).totals
        trials = [sign * self._amounts[at].of_leaves for at in tested for sign in (1, -1)]
        for costs in trials or [np.zeros(self._circuit.leaves)]:
            point = self._cheapest(selection.allowed, costs)
            if point is None or self._obeys(selection, point):
                return point
        return super().outcome(selection, deadline)

    def relaxed_cheapest(self, allowed: Bools, costs: Floats) -> Point:
        """The outcome obeys all the constraints that test no total. There must be one."""
        point = self._cheapest(allowed, np.pad(costs, (0, self._circuit.leaves - self._values)))
        assert point is not None
        return point

    def possible(self, selection: Selection, deadline: Deadline) -> Bools:
        deadline.check()
        if not self._tests_totals(selection):
            return self._circuit.possible(self._on_leaves(selection.allowed))[: self._values]
        bounds = self._by_bounds(selection, self._circuit.least_with_each)
        may, must = (each[: self._values] for each in bounds)
        if (may & ~must).any():
            must |= self._shown_by_cpsat(Selection(may, selection.limits), may & ~must, deadline)
        return must

    def extreme(
        self, selection: Selection, total: int, sign: int, deadline: Deadline
    ) -> int | None:
        deadline.check()
        point = self._cheapest(selection.allowed, sign * self._amounts[total].of_leaves)
        if point is None:
            return None
        if self._obeys(selection, point):
            return self.feasible.totals[total].units(point)
        return super().extreme(selection, total, sign, deadline)

    def count(self, selection: Selection, deadline: Deadline) -> int:
        """Return the number of feasible outcomes, or raise `TooLargeError`."""
        deadline.check()
        kinds = [c for c in selection.limits if isinstance(c, Nogood) and not c.total_tests]
        if 0 < len(kinds) <= _KINDS_SUBTRACTED:  # all outcomes, less those with no label of a kind
            others = tuple(each for each in selection.limits if each is not kinds[0])
            every = Selection(selection.allowed, others)
            without = every.within(self.space, kinds[0].conditions)
            return self.count(every, deadline) - self.count(without, deadline)
        allowed, limits = self._on_leaves(selection.allowed), self._limits(selection)
        binding = [
            at
            for at in limits.totals
            if not limits.pass_all(at, *self._range(at, selection.allowed, self._circuit.least))
        ]
        if not (binding or limits.conditional):
            return self._circuit.count(allowed)
        # Outcomes are told apart by the totals and the variables that those constraints test.
        weights = [self._amounts[at].of_leaves for at in limits.totals]
        for x, values in {own for each in limits.conditional for own in each.value_sets()}:
            weights.append(np.zeros(self._circuit.leaves))
            weights[-1][[self.space.offsets[x] + value for value in members(values)]] = 1
        counts, examples = count_by_sums(self._circuit, allowed, weights, deadline)
        leaves = np.nonzero(examples[:, : self._values])[1].reshape(-1, len(self.space))
        outcomes = (leaves - self.space.offsets).astype(np.int16)
        is_feasible = self.feasible.with_constraints(limits.constraints).allowed(outcomes)
        return sum(count for count, passes in zip(counts, is_feasible.tolist()) if passes)

    def _by_bounds(
        self, selection: Selection, least: Callable[[Floats], Floats]
    ) -> tuple[Bools, Bools]:
        """Return where the bounds on the totals show that the limits may be met, and must be.

        The least and the most of a total are each the sum of a real outcome. So if one of them
        passes, and all sums of the other totals pass, that outcome is feasible.
        """
        limits = self._limits(selection)
        may, at_ends, binding = [], [], []
        if not limits.totals:  # only kinds are tested, of which the bounds say nothing
            may.append(np.isfinite(least(np.where(self._on_leaves(selection.allowed), 0, np.inf))))
        for at in limits.totals:
            low, high = self._range(at, selection.allowed, least)
            may.append(limits.pass_some(at, low, high))
            at_ends.append(limits.pass_all(at, low, low) | limits.pass_all(at, high, high))
            binding.append(~limits.pass_all(at, low, high))
        must = np.all(may + at_ends, axis=0) & (np.sum(binding, axis=0) <= 1)
        return np.all(may, axis=0), must & (not limits.conditional)

    def _range(
        self, total: int, allowed: Bools, least: Callable[[Floats], Floats]
    ) -> tuple[Floats, Floats]:
        constant, amounts = self._amounts[total]
        barred = np.where(self._on_leaves(allowed), 0, np.inf)
        return constant + least(barred + amounts), constant - least(barred - amounts)

    def _limits(self, selection: Selection) -> Limits:
        return Limits(self.feasible, [*self._on_totals, *selection.limits])

    def _obeys(self, selection: Selection, point: Point) -> bool:
        return self.feasible.with_constraints([*self._on_totals, *selection.limits]).allows(point)

    def _cheapest(self, allowed: Bools, costs: Floats) -> Point | None:
        values = self._circuit.cheapest(np.where(self._on_leaves(allowed), costs, np.inf))
        if values is None:
            return None
        return tuple((values[: len(self.space)] - self.space.offsets).tolist())

    def _on_leaves(self, allowed: Bools) -> Bools:
        return np.concatenate([allowed, np.ones(self._circuit.leaves - self._values, dtype=bool)])
