"""Ranks items from a Bradley-Terry model (1952), which is the logit of one variable of ids.

The *win graph* has an edge from each winner to its loser, and both ways for a tie. Its connected
components are the *groups*. The likelihood says nothing on how two groups compare, so each is
ranked alone. Within a group, items are ranked by their worths.

A group without a cycle is the exception. Its comparisons all agree with one order, but the penalty
flattens the worths along a chain of wins, and may even reverse two of them. There an item also
ranks above all that it reaches in the graph.

The data *shows* that an item is above a lower one if their difference passes the Wald test, or if
it reaches the other and is not reached by it. That is the test of `significance`, which for ids
needs only the graph.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from logicpref.base.arrays import Bools, Floats, Ints
from logicpref.base.masks import unpack
from logicpref.base.phrases import count, listing
from logicpref.learning.orders import BEYOND_THE_DATA, order_of, rules_that_give
from logicpref.learning.utility.logit import Z_95, errors_of
from logicpref.learning.utility.summary import Worth
from logicpref.learning.utility.terms import DECIMALS
from logicpref.model.cpnet.rules import Rule, Tiers
from logicpref.model.parts.comparisons import Comparisons

ITEM_DECIMALS = 6
"""Of a worth. With the usual three, many of a thousand items would have equal worths."""

FEW_ITEMS = 64
"""Past this, a short cover of a partial order by rules is slow to find and too long to read."""

_GROUPS_LISTED = 5  # in a note; the ranking has them all


@dataclass(frozen=True)
class RankedItem:
    """One item's place in a ranking.

    Attributes:
        item: Its id.
        group: The number of its group, from 1 for the largest. No comparison links two groups.
        rank: Its place within the group, from 1. Items that nothing tells apart share a place.
        worth: Its worth, of which a difference is the log-odds of a win.
        error: The standard error of the worth.
        wins, losses, ties: Its comparisons, each counted as often as its weight says.
    """

    item: str
    group: int
    rank: int
    worth: float
    error: float
    wins: float
    losses: float
    ties: float


class ItemRanking:
    """The ranking that some worths give, with their `covariance` and the comparisons behind them.

    If the worths are one person's, everyone's wins link the items but do not order them.
    """

    def __init__(
        self, worths: Sequence[Worth], covariance: Floats, data: Comparisons, *, is_personal: bool
    ) -> None:
        self._worths, self._data, self._is_personal = worths, data, is_personal
        size = len(worths)
        winners, losers = data.better[:, 0], data.worse[:, 0]
        beats = np.zeros((size, size), dtype=bool)
        beats[winners, losers] = beats[losers[data.tie], winners[data.tie]] = True
        np.fill_diagonal(beats, False)
        self._group = groups_of(data, size)
        if self._group.any():
            self._worths = _centred(worths, covariance, self._group)
        reaches = _closure(beats & (not is_personal))
        is_acyclic = np.bincount(self._group, reaches.diagonal())[self._group] == 0
        chains = reaches & is_acyclic[:, np.newaxis]

        # A person's worths come from sampling, so their last decimals are noise.
        decimals = DECIMALS if is_personal else ITEM_DECIMALS
        amounts = np.array([each.worth for each in worths]).round(decimals)
        lifted = np.where(chains, amounts, amounts[:, np.newaxis]).max(axis=1)
        self._is_lifted = lifted > amounts
        above = (lifted[:, np.newaxis] > lifted) & (self._group[:, np.newaxis] == self._group)
        above |= chains
        self._rank = 1 + above.sum(axis=0)

        variances = covariance.diagonal()
        errors = np.sqrt(np.maximum(0, variances[:, np.newaxis] + variances - 2 * covariance))
        is_significant = amounts[:, np.newaxis] - amounts > Z_95 * errors
        self._shown = _closure(above & (is_significant | (reaches & ~reaches.T)))

    def _groups(self) -> list[Ints]:
        """Return the items of each group, best first."""
        order = np.lexsort((self._rank, self._group))
        return np.split(order, np.flatnonzero(np.diff(self._group[order])) + 1)

    def items(self) -> tuple[RankedItem, ...]:
        """Return the items group by group, best first."""
        data, size = self._data, len(self._worths)

        def totals(side: Ints, rows: Bools) -> Floats:
            return np.bincount(side[rows, 0], data.weight[rows], size).astype(float)

        wins, losses = totals(data.better, ~data.tie), totals(data.worse, ~data.tie)
        ties = totals(data.better, data.tie) + totals(data.worse, data.tie)
        places = np.column_stack([self._group + 1, self._rank]).tolist()
        records = np.column_stack([wins, losses, ties]).tolist()
        ranked = [
            RankedItem(each.value, group, rank, each.worth, each.error, *record)
            for each, (group, rank), record in zip(self._worths, places, records)
        ]
        return tuple(ranked[at] for at in np.concatenate(self._groups()))

    def rules(self, *, guess: bool) -> Iterator[Rule]:
        """Yield rules for what the data shows, and with `guess`, for each group's whole ranking."""
        for members in self._groups():
            ranks, shown = self._rank[members], self._shown[np.ix_(members, members)]
            whole = tuple(tuple(members[ranks == rank].tolist()) for rank in np.unique(ranks))
            if (shown == (ranks[:, np.newaxis] < ranks)).all():
                yield from [Rule(0, whole)] * (len(whole) > 1)
                continue
            if len(members) <= FEW_ITEMS or not guess:
                for tiers in _cover(shown):
                    yield Rule(0, tuple(tuple(members[list(tier)].tolist()) for tier in tiers))
            if guess:
                yield Rule(0, whole, comment=BEYOND_THE_DATA)

    def notes(self) -> Iterator[str]:
        """Yield warnings about groups, and about worths that the data leaves to the penalty."""
        names = [each.value for each in self._worths]
        if len(groups := self._groups()) > 1:
            shown = ["{" + listing(names[at] for at in each) + "}" for each in groups]
            yield (
                f"The items fall into {len(groups):,} groups that were never compared with each "
                f"other: {listing(shown, _GROUPS_LISTED)}. Each group is ranked alone, and the "
                "worths of different groups cannot be compared."
            )
        if self._is_personal:
            yield "The worths are one person's, but the wins and losses are everyone's."
        items = [each for each in self.items() if not each.ties]
        for verb, bound, own in (
            ("lost", "higher", [each.item for each in items if each.wins and not each.losses]),
            ("won", "lower", [each.item for each in items if each.losses and not each.wins]),
        ):
            if own:
                yield f"Never {verb}, so the true worth may be far {bound}: {listing(own)}."
        if lifted := [names[at] for at in np.flatnonzero(self._is_lifted)]:
            yield (
                f"No comparisons contradict each other, so their order is kept. That ranks "
                f"{count(len(lifted), 'item')} above one of higher worth: {listing(lifted)}."
            )


def groups_of(data: Comparisons, size: int) -> Ints:
    """Return the group of each of `size` items, from 0 for the largest."""
    from scipy.sparse.csgraph import connected_components

    met = np.zeros((size, size), dtype=bool)
    met[data.better[:, 0], data.worse[:, 0]] = True
    _, component = connected_components(met, directed=False)
    return np.asarray(np.argsort(np.argsort(-np.bincount(component), kind="stable"))[component])


def _centred(worths: Sequence[Worth], covariance: Floats, group: Ints) -> list[Worth]:
    """Measure each worth from its group's mean, so that other groups do not widen its error."""
    together = group[:, np.newaxis] == group
    centring = np.eye(len(group)) - together / together.sum(axis=1, keepdims=True)
    amounts, errors = centring @ [each.worth for each in worths], errors_of(centring, covariance)
    own = zip(worths, amounts.tolist(), errors.tolist())
    return [replace(each, worth=amount, error=error) for each, amount, error in own]


def _closure(edges: Bools) -> Bools:
    return np.array([unpack(below, len(edges)) for below in order_of(edges)], dtype=bool)


def _cover(order: Bools) -> list[Tiers]:
    """Return chains of tiers that give a partial order: for many items, one for each item."""
    if len(order) <= FEW_ITEMS:
        return rules_that_give(order_of(order))
    paths = order.astype(np.float32)
    steps = order & (paths @ paths == 0)
    return [
        ((at,), tuple(np.flatnonzero(row).tolist())) for at, row in enumerate(steps) if row.any()
    ]
