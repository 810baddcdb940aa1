"""Scores each item on each variable, from 0 for the worst value on offer to 1 for the best.

These are the single-attribute scores of multi-attribute value theory. They follow the rules that
apply to the item, so a conditional rule gives one value different scores in different items. Scores
only order the items within a layer. No verdict depends on them.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Ints, distinct_rows, totals
from logicpref.base.masks import unpack
from logicpref.catalogue.catalogue import Catalogue
from logicpref.model.cpnet.rules import Order, applying
from logicpref.model.domain.variable import Direction
from logicpref.ranking.dominance import Dominance

_Preference = Direction | Order
_ANY_DIRECTION = Direction("higher")
# A number is an outlier if it lies so many times further out than all but these shares of the items
# are apart. Skewed prices stay within that, and a slip of two digits does not.
_OUTLYING_SPANS, _TAIL = 3, 0.05
# Of so many named grades or more, few people accept the very worst. It counts as two steps down.
_FEWEST_GRADES = 4


class Score(NamedTuple):
    """Two scores for each of some items or values. A blank scores 0.

    Attributes:
        by_size: How far the value lies along the range from the worst to the best.
        by_rank: The same for its rank among the items.
    """

    by_size: Floats
    by_rank: Floats


class Scores:
    """Scores rows of cells, on scales that span the items `on_offer`.

    Attributes:
        variables: The variables in which those items differ.
    """

    def __init__(self, dominance: Dominance, catalogue: Catalogue, on_offer: Ints) -> None:
        self.net, self._completions = dominance.net, dominance.completions
        self._numbers = catalogue.numbers
        self._counts = [np.bincount(cells + 1) for cells in on_offer.T]
        self.variables = [x for x, own in enumerate(self._counts) if np.count_nonzero(own) > 1]
        self._scales: dict[tuple[int, _Preference], Score] = {}

    def cells_on_offer(self, x: int) -> Ints:
        """Return the distinct cells of a variable among the items on offer, without the blank."""
        return np.flatnonzero(self._counts[x][1:])

    def of(self, items: Ints) -> dict[int, Score]:
        """Return the items' scores on each of the `variables`."""
        completions = self._completions
        codes = completions.values(completions.first_completions(items, "worst")).codes
        found = {}
        for x in self.variables:
            firsts, context = distinct_rows(codes[:, list(self.net.parents[x])])
            preferences = [self._preference(x, point) for point in codes[firsts].tolist()]
            number = {each: at for at, each in enumerate(dict.fromkeys(preferences))}
            which = np.array([number[each] for each in preferences], dtype=int)[context]
            found[x] = Score(*np.zeros((2, len(items)), dtype=np.float32))
            for at, preference in enumerate(number):
                rows = np.flatnonzero(which == at)
                for scores, scale in zip(found[x], self._scale(x, preference)):
                    scores[rows] = scale[items[rows, x] + 1]
        return found

    def _preference(self, x: int, context: list[int]) -> _Preference:
        """Return what orders a variable in a context. A number that no rule orders goes by size."""
        rules = self.net.rules_of[x]
        if x in self._numbers and not rules:
            return _ANY_DIRECTION
        if any(rule.direction for rule in rules):
            for rule in applying(rules, context):
                if rule.direction and self.net.space[x].is_numeric:
                    return rule.direction
        return self.net.moves.flips[x].order(context)

    def _scale(self, x: int, preference: _Preference) -> Score:
        """Return the scores of a blank, and then of each cell of the variable."""
        if (x, preference) not in self._scales:
            counts, used = self._counts[x][1:], self.cells_on_offer(x)
            levels, which = np.unique(self._merits(x, preference)[used], return_inverse=True)
            sizes = totals(which, counts[used].astype(float), len(levels))
            if not isinstance(preference, Direction) and len(levels) >= _FEWEST_GRADES:
                levels[0] -= levels[1] - levels[0]
            scale = Score(*np.zeros((2, len(counts) + 1), dtype=np.float32))
            for scores, marks in zip(scale, (_tamed(levels, sizes), sizes.cumsum() - sizes / 2)):
                span = marks[-1] - marks[0]
                scores[used + 1] = (marks[which] - marks[0]) / span if span else 1
            self._scales[x, preference] = scale
        return self._scales[x, preference]

    def _merits(self, x: int, preference: _Preference) -> Floats:
        """Return a number for each cell of the variable, which is higher for a better one."""
        if isinstance(preference, Direction):
            own = self._numbers.get(x)
            numbers = own.floats if own else np.array(self.net.space[x].numbers, dtype=float)
            if preference.centre is not None:
                return np.asarray(-np.abs(numbers - float(preference.centre)))
            return numbers if preference.word == "higher" else -numbers
        # Wins less losses, as in Copeland's method. A value that no rule names gets 0.
        size, classes = len(preference), self.net.classes
        is_first = np.array([classes.representative(x, value) == value for value in range(size)])
        beats = np.array([unpack(below, size) for below in preference])
        merits = (beats[:, is_first].sum(axis=1) - beats[is_first].sum(axis=0)).astype(float)
        table = self._completions.tables.get(x)
        return np.asarray(merits[table.codes] if table else merits)


def _tamed(levels: Floats, sizes: Floats) -> Floats:
    """Pull in the outliers among ascending levels, which would make all the others look alike."""
    low, high = levels[np.searchsorted(sizes.cumsum() / sizes.sum(), [_TAIL, 1 - _TAIL])]
    reach = _OUTLYING_SPANS * (high - low)
    usual = levels[(low - reach <= levels) & (levels <= high + reach)] if reach else levels
    return np.clip(levels, usual[0], usual[-1])
