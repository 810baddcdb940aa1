"""Prepares a search's result for users: round numbers, and what the data leaves open."""

import numpy as np

from logicpref.cbr.ideal.searches import SearchResult, around
from logicpref.cbr.likelihood import Likelihood, Scored, slack
from logicpref.model.domain.numbers import Value, plain
from logicpref.model.domain.space import Point

_TIES_SHOWN = 5
_LEAST_MOVE = 0.01  # of its range; a number that cannot move so far at no loss is determined
# A loss that is near 0 may rise by only this share of itself. Any number of a wide stretch would
# otherwise do, even where a known solution names the very one.
_SHARE_OF_THE_LOSS = 1e-3


def with_round_numbers(likelihood: Likelihood, best: Scored) -> tuple[Scored, dict[str, Value]]:
    """Return the solution with numbers as round as its likelihood allows, and those numbers.

    The nearest number in the data is tried first. The result obeys strict bounds too, whereas the
    searches may stop right at one.
    """
    grid, found = likelihood.grid, {}
    room = min(likelihood.rounding_room, _SHARE_OF_THE_LOSS * best.loss) / max(1, len(grid.cells))
    for at, (x, own) in enumerate(grid.solutions.ranges.items()):
        position, within = best.numbers[at], grid.cells[x].pieces[best.point[x]].interval
        nearest = own.nearest_seen(position)
        candidates = [*filter(within.has, [nearest]), *own.roundings(position, within)]
        # Beyond the compared numbers the loss is flat, which is no reason to go there.
        near = [each for each in candidates if abs(own.position(each) - position) < _LEAST_MOVE]
        for number in near or candidates[-1:]:
            numbers = np.array([best.numbers])
            numbers[0, at] = own.position(number)
            rounded = likelihood.best_of(grid.space.stack([best.point]), numbers)
            if rounded.loss <= best.loss + room:
                break
        best, found[grid.space.names[x]] = rounded, plain(number)
    return best, found


def undetermined_and_ties(
    likelihood: Likelihood, found: SearchResult
) -> tuple[tuple[str, ...], list[Point]]:
    """Return the `undetermined` variables of an `Ideal`, and the listed values of its `ties`.

    Only the solutions one change away and those that the search met are examined, so there may be
    more ties. One that changes a variable that no pair differs in, and that is already reported as
    undetermined, would say nothing new and is left out.
    """
    grid, best, numeric = likelihood.grid, found.best, likelihood.grid.solutions.numeric
    met = grid.space.stack(found.tie_candidates)
    met = met[(met == best.point)[:, numeric].all(axis=1) & grid.feasible.allowed(met)]
    nearby = grid.rows(*around(grid, best))
    others = np.vstack([nearby, grid.rows(met, np.array(best.numbers))])
    others = others[(np.abs(others - nearby[0]) >= _LEAST_MOVE).any(axis=1)]
    tied = np.unique(others[likelihood.score(others)[0] <= best.loss + slack(best.loss)], axis=0)
    changes = np.abs(tied - nearby[0]) >= _LEAST_MOVE
    separated = np.isin(np.arange(len(grid.space)), likelihood.separated)
    alone = changes[changes.sum(axis=1) == 1].any(axis=0)
    old_news = alone & ~separated
    old_news[numeric] = True
    real = changes[:, separated].any(axis=1) & ~changes[:, old_news].any(axis=1)
    ties = grid.solutions.listed(tied[real][:_TIES_SHOWN])
    return tuple(grid.space.names[x] for x in np.flatnonzero(alone)), list(
        map(tuple, ties.tolist())
    )
