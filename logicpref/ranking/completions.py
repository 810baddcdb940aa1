"""Turns the cells of a catalogue into outcomes of the finite abstraction, and fills in the blanks.

A *completion* of an item gives each of its blanks a value. `a` beats `b` if every completion of `a`
dominates every completion of `b`, as with certain answers in incomplete databases. Few completions
have to be tried. If an unconditional rule puts one value above another, the item dominates with the
one whatever it dominates with the other. So the better side needs only its *worst* values, and the
worse side its *best*. For a variable with one total order, that is a single value.

A blank number stands for infinitely many values, but only three cases differ in each interval that
the statements name: it is below the other item's number, above it, or equal to it.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Codes, Ints
from logicpref.base.masks import mask_of
from logicpref.catalogue.catalogue import Catalogue, interval_codes
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import Rule, combined, ordinary
from logicpref.model.cpnet.statements import MovingStatement
from logicpref.model.domain.numbers import mirrored
from logicpref.model.domain.variable import Direction
from logicpref.reasoning.prefilters.pair_sets import ItemValues, Ranks
from logicpref.tables.sorted_numbers import SortedNumbers

Side = Literal["worst", "best"]
"""Which completions are meant: those for the better side of a pair, or those for the worse."""

_FIRST_RANK, _LAST_RANK = -1, np.iinfo(np.int32).max  # before and after that of any real number
_FLOAT_ERROR = 1e-15  # relative; more than rounding can change the difference of two floats by


class NumberTable(NamedTuple):
    """For each position in a column of numbers, its code in the abstraction and its `Ranks`.

    More entries follow those of the column's own numbers, for the values that a blank can take.
    """

    codes: Codes
    ranks: Ranks


class Expansion(NamedTuple):
    """Some completions of some items.

    Attributes:
        values: The first completion of each item, then the second of those that have two, etc. They
            come in groups of items, and repeats fill up each group.
        planes: For the second and each later completion, the groups in which some item has one.
        is_whole: For each item, whether all its completions are here.
    """

    values: ItemValues
    planes: list[Ints]
    is_whole: Bools


class Completions:
    """Codes rows of `cells`, which are as in a `Catalogue`, for the dominance tests of a model."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._abstraction, self._catalogue = catalogue.model.abstraction, catalogue
        self.net = self._abstraction.net
        self._fillings: dict[tuple[int, Side], list[int]] = {}
        self.tables = {x: self._table(x, own) for x, own in catalogue.numbers.items()}

    def cells(self, rows: Ints) -> Ints:
        """Return some rows' cells, with -1 for a blank, and equally good values made equal."""
        cells = self._catalogue.cells[rows].clip(-1)
        classes = self.net.classes
        for x in classes.variables:
            size = self.net.space.sizes[x]
            if classes.of(x, 0).bit_count() == size:
                cells[:, x] = 0
            elif x not in self.tables:
                firsts = [classes.representative(x, value) for value in range(size)]
                cells[:, x] = np.array([*firsts, -1])[cells[:, x]]
        return cells

    def values(self, cells: Ints) -> ItemValues:
        """Return rows that have no blanks as outcomes of the abstraction."""
        codes, ranks = cells.astype(np.int16, order="F"), {}
        for x, table in self.tables.items():
            positions = cells[:, x].astype(np.intp)
            codes[:, x] = table.codes[positions]
            ranks[x] = Ranks(*(each[positions] for each in table.ranks))
        return ItemValues(codes, ranks)

    def first_completions(self, cells: Ints, side: Side) -> Ints:
        """Return the rows with each blank filled in by the first of its values for a side."""
        filled = cells.copy()
        for x in np.flatnonzero((cells < 0).any(axis=0)).tolist():
            filled[cells[:, x] < 0, x] = self._filling(x, side)[0]
        return filled

    def expanded(self, cells: Ints, side: Side, most: int, group: int = 1) -> Expansion:
        """Return up to `most` completions of each row, in groups of so many rows."""
        blank = np.flatnonzero((cells < 0).any(axis=0)).tolist()
        several = [x for x in blank if len(self._filling(x, side)) > 1]
        counts = np.ones(len(cells), dtype=int)
        for x in several:
            counts[cells[:, x] < 0] *= len(self._filling(x, side))
            counts = counts.clip(max=most + 1)
        first, is_whole = self.first_completions(cells, side), counts <= most
        if not several:
            return Expansion(self.values(first), [], is_whole)
        groups = (
            np.arange(len(cells) + -len(cells) % group).clip(max=len(cells) - 1).reshape(-1, group)
        )
        parts, planes, most_in_group = [first[groups.ravel()]], [], counts[groups].max(axis=1)
        for number in range(1, min(most, counts.max())):
            planes.append(np.flatnonzero(most_in_group > number))
            items = groups[planes[-1]].ravel()
            # The completion's number is read as digits, one for each blank.
            filled, digits = first[items], np.full(len(items), number)
            for x in several:
                filling, own = np.array(self._filling(x, side)), cells[items, x] < 0
                digits[own], digit = np.divmod(digits[own], len(filling))
                filled[own, x] = filling[digit]
            parts.append(filled)
        return Expansion(self.values(np.concatenate(parts)), planes, is_whole)

    def pairs(self, better: Ints, worse: Ints) -> Iterator[tuple[Codes, Codes]]:
        """Yield the pairs of outcomes that must all be entailed for one row to beat another."""
        both = np.array([better, worse])
        blanks = np.nonzero(both < 0)
        fillings = (self._filling(x, "best" if row else "worst") for row, x in zip(*blanks))
        for both[blanks] in product(*fillings):
            values = self.values(both)
            yield values.pair(0, values, 1)

    # The values to try for a blank

    def _filling(self, x: int, side: Side) -> list[int]:
        if (x, side) not in self._fillings:
            find = self._numbers_to_try if x in self.tables else self.values_to_try
            self._fillings[x, side] = find(x, side)
        return self._fillings[x, side]

    def values_to_try(self, x: int, side: Side) -> list[int]:
        """Return the values that are at the bottom, or at the top, of the unconditional order."""
        net, size = self.net, self.net.space.sizes[x]
        values = [v for v in range(size) if net.classes.representative(x, v) == v]
        if not net.rules_of[x] and x not in self._tested:
            return values[:2]  # all that can matter is whether it differs from the other item's
        order = combined((rule.order(size) for rule in unconditional_rules(net, x)), size)
        if side == "worst":
            return [value for value in values if not order[value]]
        beaten = mask_of(v for v in values if any(below >> v & 1 for below in set(order)))
        return [value for value in values if not beaten >> value & 1]

    @cached_property
    def _tested(self) -> set[int]:
        """The variables whose values some statement names, other than in their own order."""
        net = self.net
        statements: Sequence[MovingStatement] = (*net.rules, *net.priorities, *net.trade_offs)
        tested = {x for each in statements for x, _ in each.conditions}
        return tested.union(x for each in net.trade_offs for x, _, _ in each.trades)

    def _numbers_to_try(self, x: int, side: Side) -> list[int]:
        """Return positions in the variable's table."""
        numbers, table = self._catalogue.numbers[x], self.tables[x]
        direction = unconditional_direction(self.net, x)
        if direction is None or not numbers:
            return list(range(len(numbers), len(table.codes)))
        costs = {at: direction.cost(numbers[at]) for at in (0, len(numbers) - 1)}
        if side == "worst":
            return [at for at in costs if costs[at] == max(costs.values())]
        if direction.centre is not None and numbers[0] <= direction.centre <= numbers[-1]:
            centre = self.net.space.numeric_domains[x].code(direction.centre)
            return [int(np.flatnonzero(table.codes == centre)[0])]
        return [min(costs, key=costs.__getitem__)]

    def _table(self, x: int, numbers: SortedNumbers) -> NumberTable:
        stated = self._abstraction.stated[x]
        intervals = interval_codes(numbers, stated.breakpoints)
        ranks = ranks_by_distance(numbers, stated.centre)
        last = 2 * len(stated.breakpoints)
        covered = range(intervals[0], intervals[-1] + 1) if numbers else range(last + 1)
        blanks = set()
        for interval in covered:
            is_mirrored = stated.centre is not None and interval < last / 2
            left, right = (_LAST_RANK, _FIRST_RANK) if is_mirrored else (_FIRST_RANK, _LAST_RANK)
            if numbers:
                left = ranks[0] if interval == covered[0] else left
                right = ranks[-1] if interval == covered[-1] else right
            low, high = (0, 0) if interval % 2 else sorted([left, right])
            blanks |= {(interval, low, low), (interval, high, high), (interval, low, high)}
        more, lows, highs = np.array(sorted(blanks), dtype=np.int32).T
        points = self._abstraction.representatives(x)
        classes = [self.net.classes.representative(x, code) for code in points.ravel().tolist()]
        points = np.array(classes, dtype=np.int16).reshape(points.shape)
        codes, later_codes = (each[np.append(intervals, more)] for each in points.T)
        return NumberTable(
            codes, Ranks(later_codes, np.append(ranks, lows), np.append(ranks, highs))
        )


def unconditional_rules(net: Net, x: int) -> list[Rule]:
    """Return the rules of a variable that apply in every context."""
    rules = net.rules_on_classes[x]
    return [rule for rule in ordinary(rules) or rules if not rule.conditions]


def unconditional_direction(net: Net, x: int) -> Direction | None:
    return next(filter(None, (rule.direction for rule in unconditional_rules(net, x))), None)


def ranks_by_distance(numbers: SortedNumbers, centre: Decimal | None) -> Ints:
    """Return each number's rank by its exact distance from the centre, or without one, by size."""
    if centre is None or not numbers:
        return np.arange(len(numbers), dtype=np.int32)
    start = int(np.count_nonzero(interval_codes(numbers, [centre]) == 0))
    floats, middle = numbers.floats, float(centre)
    # Each number below the centre is placed among the others, by its mirror image. Floats find the
    # place, and exact numbers are needed only where the image is within rounding of another.
    images = 2 * middle - floats[:start]
    error = _FLOAT_ERROR * (4 * abs(middle) + 2 * np.abs(floats[:start]))
    places = 2 * np.searchsorted(floats[start:], images - error, side="left")
    ends = 2 * np.searchsorted(floats[start:], images + error, side="right")
    for at in np.flatnonzero(places < ends).tolist():
        image = mirrored(numbers[at], centre)
        near = (numbers[start + other] for other in range(places[at] // 2, ends[at] // 2))
        places[at] += sum((number < image) + (number <= image) for number in near)
    nearer_first = np.where(places % 2, 0, np.arange(start, 0, -1))
    others = 2 * np.arange(len(numbers) - start) + 1
    keys = np.append(places * (start + 1) + nearer_first, others * (start + 1))
    return np.unique(keys, return_inverse=True)[1].astype(np.int32)
