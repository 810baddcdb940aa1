"""Finds where the members of a group disagree, and what each of them gives up for an item.

Both are shown on the values of real items, so that a member can check them with `why`.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Ints
from logicpref.groups.tally import Tally
from logicpref.ranking.better_values import better_values

# Each two items of the sample are compared, and so many take about 0.05 s for a member.
_SAMPLE = 25
_VALUES_SAMPLED = 8  # of one variable, from its least to its greatest


class Clash(NamedTuple):
    """Two items whose values in a `variable` divide the group, and the members for each."""

    variable: str
    items: tuple[int, int]
    sides: tuple[tuple[str, ...], tuple[str, ...]]


class Concession(NamedTuple):
    """The item that a member would rather have, and the variables in which it is better to them."""

    member: str
    rather: int
    variables: tuple[str, ...]


def clashes_of(tally: Tally) -> Iterator[Clash]:
    """Yield a clash for each variable on which two members disagree, within a sample of items."""
    items = _sample(tally)
    verdicts: dict[str, dict[str, Bools]] = {name: {} for name in tally.variables}
    for member, catalogue in tally.catalogues.items():
        for name, own in zip(catalogue.space.names, better_values(catalogue, tally.rows[items])):
            verdicts[name][member] = own
    for name, by_member in verdicts.items():
        votes = np.sum(list(by_member.values()), axis=0)
        involved = np.where(votes * votes.T, votes + votes.T, 0)
        if involved.any():
            a, b = divmod(int(involved.argmax()), len(items))
            first, second = (
                tuple(member for member, own in by_member.items() if own[pair])
                for pair in ((a, b), (b, a))
            )
            yield Clash(name, (int(items[a]), int(items[b])), (first, second))


def _sample(tally: Tally) -> Ints:
    """Return the first item, and for each variable, the first that have some of its values."""
    turns: dict[int, float] = {int(tally.order[0]): -1}
    for name, catalogue in tally.variables.items():
        cells = catalogue.cells[tally.rows[tally.order], catalogue.space.index[name]]
        values, firsts = np.unique(cells, return_index=True)
        if len(firsts := firsts[values >= 0]):
            low, *middle, high = np.linspace(0, len(firsts) - 1, _VALUES_SAMPLED).astype(int)
            for turn, item in enumerate(tally.order[firsts[[low, high, *middle]]].tolist()):
                turns[item] = min(turn, turns.get(item, turn))
    return np.array(sorted(turns, key=turns.__getitem__)[:_SAMPLE])


def concessions_for(tally: Tally, item: int) -> Iterator[Concession]:
    """Yield what each member gives up who prefers some other item to this one."""
    for at, (member, catalogue) in enumerate(tally.catalogues.items()):
        if tally.behind[item, at]:
            rivals = tally.preferred_to(member, item)
            rather = int(rivals[tally.behind[rivals, at].argmin()])
            is_better = better_values(catalogue, tally.rows[[rather, item]])[:, 0, 1]
            names = (name for name, own in zip(catalogue.space.names, is_better) if own)
            yield Concession(member, rather, tuple(names))
