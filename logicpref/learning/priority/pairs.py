"""The comparisons as the search for a tree sees them, with what the input states about them."""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from functools import cached_property

import numpy as np

from logicpref.base import graph
from logicpref.base.arrays import Bools, Floats, Ints, present
from logicpref.base.masks import full, members
from logicpref.model.cpnet.equivalence import Classes
from logicpref.model.cpnet.statements import Indifference
from logicpref.model.domain.conditions import Condition, Conditions, rows_meeting
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import Comparisons
from logicpref.model.parts.utility import floats_of

_MOST_CONTEXTS = 12  # values of a parent; with more, each has too few comparisons of its own
_THRESHOLDS = 7  # on a number that is a parent, as for a net


class Pairs:
    """Strict comparisons. Equally good values are replaced by one of them.

    Attributes:
        better, worse: (pairs, variables) the codes of the two sides.
        stated: (pairs, variables) 1 where the stated rules favour the winner's value, -1 where they
            favour the loser's, and else 0.
        earlier: for each variable, those that the statements put before it.
        merged: the indifferences that were learned.
    """

    def __init__(self, model: Model, data: Comparisons) -> None:
        self.net, self.space, self.weights = model.net, model.space, data.weight
        self.merged: tuple[Indifference, ...] = ()
        self._set_sides(data.better, data.worse)
        self.stated = np.zeros(data.better.shape, dtype=np.int8, order="F")
        if model.net.rules:
            net = model.abstraction.net
            sides = model.abstraction.pairs(model.space, data.better, data.worse)
            better, worse = (net.classes.rows(side).T for side in sides)
            for x, flips in net.moves.flips.items():
                self.stated[flips.allows_rows(better, better[x], worse[x]), x] = 1
                self.stated[flips.allows_rows(better, worse[x], better[x]), x] = -1
        self.earlier = _stated_order(model)

    def _set_sides(self, better: Ints, worse: Ints) -> None:
        self.classes = Classes(self.space.sizes, (*self.net.indifferences, *self.merged))
        self.better, self.worse = (np.asfortranarray(self.classes.rows(s)) for s in (better, worse))
        self.differs: Bools = self.better != self.worse
        self.varying: list[int] = np.flatnonzero(self.differs.any(axis=0)).tolist()

    def with_equally_good(self, x: int, one: int, other: int) -> "Pairs":
        """Return the same comparisons, with two values and their classes merged."""
        values = self.classes.of(x, one) | self.classes.of(x, other)
        apart = (each for each in self.merged if each.variable != x or not each.values & values)
        pairs = copy(self)
        pairs.merged = (*apart, Indifference(x, values))
        pairs._set_sides(self.better, self.worse)
        return pairs

    @cached_property
    def numbers(self) -> dict[int, Floats]:
        """The number of each code of each `numbers` variable. Only those in the data are set."""
        found = {x: np.zeros(self.space.sizes[x]) for x in self.space.numeric_domains}
        for x, domain in self.space.numeric_domains.items():
            found[x][self.seen[x]] = floats_of(domain, self.seen[x])
        return dict(found)

    @cached_property
    def seen(self) -> list[Ints]:
        """The codes that occur, for each variable."""
        return [np.array(present(np.append(*own))) for own in zip(self.better.T, self.worse.T)]

    def within(self, rows: Ints, conditions: Conditions) -> Ints:
        """Return those of the rows whose winner meets some conditions."""
        if not conditions:
            return rows
        columns = np.column_stack([self.better[rows, x] for x, _ in conditions])
        return rows[rows_meeting(columns, enumerate(values for _, values in conditions))]

    def partitions(self, x: int, rows: Ints) -> Iterator[tuple[list[Condition], Ints]]:
        """Yield ways to divide the rows by a variable: the parts, and the part of each row.

        A listed variable has a part for each value, and a number two parts for each threshold.
        """
        codes, size = self.better[rows, x], self.space.sizes[x]
        if x not in self.numbers:
            classes = list(dict.fromkeys(self.classes.of(x, value) for value in range(size)))
            part_of = {value: at for at, own in enumerate(classes) for value in members(own)}
            if len(classes) <= _MOST_CONTEXTS:
                parts = np.array([part_of[value] for value in range(size)])
                yield [Condition(x, own) for own in classes], parts[codes]
        elif len(rows) and x not in self.classes.variables:
            shares = np.arange(1, _THRESHOLDS + 1) / (_THRESHOLDS + 1)
            for cut in np.unique(np.quantile(codes, shares, method="higher")).tolist():
                if cut > codes.min():
                    yield (
                        [Condition(x, full(cut)), Condition(x, full(size) ^ full(cut))],
                        1 * (codes >= cut),
                    )


def _stated_order(model: Model) -> dict[int, set[int]]:
    """A variable comes after its parents, and after what outweighs it or decides whether that does.

    Variables that would have to come before each other, as under two conditional priorities, are
    left to the data.
    """
    earlier = defaultdict(set, {x: set(parents) for x, parents in model.net.parents.items()})
    for priority in model.net.priorities:
        for x, later in priority.freeing():
            earlier[x].update(y for y, _ in priority.conditions)
            for y in later:
                earlier[y].add(x)
    for rule in model.net.rules:
        for y in rule.frees:
            earlier[y].add(rule.variable)
    blocks = graph.strongly_connected_components({x: list(own) for x, own in earlier.items()})
    return {x: earlier[x].difference(block) for block in blocks for x in block}
