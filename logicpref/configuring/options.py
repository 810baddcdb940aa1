"""`Options`: what is still open after some choices, and what to suggest."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from logicpref.base.arrays import Bools, Floats
from logicpref.base.errors import GaveUpError
from logicpref.configuring.by_circuit import ByCircuit, prepared
from logicpref.configuring.by_solver import BySolver
from logicpref.configuring.preferred import Preferences
from logicpref.configuring.selection import Request, Selection, how_many, span
from logicpref.configuring.vote import Vote
from logicpref.model.domain.numbers import Value, plain
from logicpref.model.domain.space import Space
from logicpref.solvers.deadline import Deadline, Timeout, deadline_for, or_undecided


@dataclass(frozen=True, eq=False, repr=False)
class Options:
    """The result of `Configurator.options`.

    `possible` is there at once. The others are worked out when they are first read, each within
    the `timeout` of the call. Only listed variables appear, so a `numbers` variable does not.

    Attributes:
        possible: For each variable, the values that some feasible outcome with these choices has.
        suggested: For each variable, one of those, or None if nothing speaks for any.
        chances: For each variable, the probability of each possible value. It is an empty dict if
            there is no history of that variable.
        count: The exact number of feasible outcomes with these choices. It is None if they are too
            many to count in good time, or if a `numbers` variable leaves infinitely many.
        totals: For each total, its least and its most amount among those outcomes.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build(labels=["gpu", "fan"], totals={"cost": [(300, {"gpu": "yes"})]})
        >>> now = lp.Configurator(model).options({"cost": "< 200"})
        >>> now.possible, now.count, now.totals
        ({'gpu': ('no',), 'fan': ('no', 'yes')}, 2, {'cost': (0, 0)})
    """

    _product: BySolver
    _request: Request
    _selection: Selection
    _preferences: Preferences
    _vote: Vote | None
    _timeout: Timeout

    @property
    def _space(self) -> Space:
        return self._product.space

    @cached_property
    def possible(self) -> dict[str, tuple[str, ...]]:
        # Each `compress` takes from the one iterator just as many flags as it has values.
        flags = iter(self._selection.allowed.tolist())
        found = {own.name: tuple(compress(own.values, flags)) for own in self._space.variables}
        for x in self._space.numeric_domains:
            del found[self._space.names[x]]
        return found

    @cached_property
    def chances(self) -> dict[str, dict[str, float]]:
        found: dict[str, dict[str, float]] = {name: {} for name in self.possible}
        for x, own in predicted(self._vote, self._space, self._selection.allowed).items():
            name, is_possible = self._space.names[x], self._selection.allowed[span(self._space, x)]
            found[name] = dict(zip(self.possible[name], own[is_possible].tolist()))
        return found

    @cached_property
    def suggested(self) -> dict[str, str | None]:
        found = {name: own[0] if len(own) == 1 else None for name, own in self.possible.items()}
        if self._vote:
            found |= {n: max(own, key=own.__getitem__) for n, own in self.chances.items() if own}
        if None in found.values() and not self._preferences.is_silent:
            with suppress(GaveUpError):
                for name, value in self._by_preferences(deadline_for(self._timeout)).items():
                    found[name] = value if found[name] is None else found[name]
        return found

    def _by_preferences(self, deadline: Deadline) -> dict[str, str]:
        """Return the values that the preferences speak for, and those that these force."""
        space, selection = self._space, self._selection
        outcome, favoured = self._preferences.preferred(
            self._product, self._request, selection, deadline
        )
        wanted = ((x, 1 << space[x].code(outcome[space.names[x]])) for x in favoured)
        left = self._product.possible(selection.within(space, wanted), deadline)
        names = compress(space.names, (how_many(space, left) == 1).tolist())
        return {name: outcome[name] for name in names if name in self.possible}

    @cached_property
    def count(self) -> int | None:
        space, selection, product = self._space, self._selection, self._product
        for x in space.numeric_domains:
            codes = np.flatnonzero(selection.allowed[span(space, x)]).tolist()
            if not all(self._request.is_one_number(x, code) for code in codes):
                return None
        deadline = deadline_for(self._timeout)
        with suppress(GaveUpError):
            if not isinstance(product, ByCircuit) and self._request.made:
                # The choices may have left a product that is small enough to compile.
                narrowed = [*selection.nogoods(space), *product.feasible.constraints]
                product = prepared(product.feasible.with_constraints(narrowed), deadline)
            if isinstance(product, ByCircuit):
                return product.count(selection, deadline)
        return None

    @cached_property
    def totals(self) -> dict[str, tuple[Value, Value]]:
        deadline, totals = deadline_for(self._timeout), self._product.feasible.totals

        def extreme(at: int, sign: int) -> Value:
            units = self._product.extreme(self._selection, at, sign, deadline)
            assert units is not None
            return plain(totals[at].amount(units))

        with or_undecided("the least and the most of each total were found"):
            return {own.name: (extreme(at, 1), extreme(at, -1)) for at, own in enumerate(totals)}

    def records(self) -> list[dict[str, Any]]:
        """Return what `to_json` has under `variables`, which needs no count and no totals."""
        return [
            {
                "variable": name,
                "possible": list(values),
                "suggested": self.suggested[name],
                "chances": self.chances[name],
            }
            for name, values in self.possible.items()
        ]

    def to_json(self) -> dict[str, Any]:
        """Return a record for each of the `variables`, and `feasible`, `count` and `totals`."""
        totals = {name: list(ends) for name, ends in self.totals.items()}
        return {
            "variables": self.records(),
            "feasible": True,
            "count": self.count,
            "totals": totals,
        }

    def __repr__(self) -> str:
        still_open = sum(len(values) > 1 for values in self.possible.values())
        return f"<Options: {still_open:,} of {len(self.possible):,} variables are open>"


def predicted(vote: Vote | None, space: Space, possible: Bools) -> Mapping[int, Floats]:
    """Return the chances of the variables that the history has, if there is one."""
    return vote.chances(np.split(possible, space.offsets[1:])) if vote else {}
