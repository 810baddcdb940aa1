"""All the joint values of a few variables, and the flips among them, in arrays."""

from collections.abc import Iterator
from math import prod

import numpy as np

from logicpref.model.arrays import Ints
from logicpref.model.bits import strides_of
from logicpref.model.net import Flip
from logicpref.reasoning.shrink import Part
from logicpref.solvers.deadline import Deadline


class FlipGraph:
    """States are numbers. A parent outside the part may take whichever value allows a flip."""

    def __init__(self, part: Part) -> None:
        self._sizes = {x: table.size for x, table in part.items()}
        self._strides = dict(zip(part, strides_of(list(self._sizes.values()))))
        self.size = prod(self._sizes.values())
        self._inside = {x: [p for p in table.parents if p in part] for x, table in part.items()}
        self._allowed = {
            x: np.logical_or.reduce(
                table.above[table.rows],
                axis=tuple(at for at, parent in enumerate(table.parents) if parent not in part),
            )
            for x, table in part.items()
        }

    def values(self, state: int) -> dict[int, int]:
        return {x: state // stride % self._sizes[x] for x, stride in self._strides.items()}

    def _moves(self, states: Ints, *, downward: bool) -> Iterator[tuple[Ints, Ints]]:
        """Variable by variable: positions in `states`, and the states one flip away from those."""
        values = {
            x: (states // s % self._sizes[x]).astype(np.int16) for x, s in self._strides.items()
        }
        for x, allowed in self._allowed.items():
            table = allowed if downward else allowed.swapaxes(-1, -2)
            at, target = np.nonzero(table[*(values[p] for p in self._inside[x]), values[x]])
            yield at, states[at] + (target - values[x][at]) * self._strides[x]

    def heights(self, deadline: Deadline) -> Ints:
        """The longest run of flips from each state; -1 where flips can go on for ever."""
        left = np.zeros(self.size, dtype=np.int32)
        for at, _ in self._moves(np.arange(self.size, dtype=np.int32), downward=True):
            deadline.check()
            left += np.bincount(at, minlength=self.size)
        heights = np.full(self.size, -1)
        level, height = np.flatnonzero(left == 0), 0
        while len(level):
            heights[level] = height
            freed = []
            for _, above in self._moves(level, downward=False):
                deadline.check()
                np.subtract.at(left, above, np.int32(1))
                freed.append(above[left[above] == 0])
            level, height = np.unique(np.concatenate(freed)), height + 1
        return heights

    def lasso(self, heights: Ints) -> tuple[dict[int, int], list[Flip]]:
        """Values, and flips from them that reach some state a second time."""
        state = int(heights.argmin())
        start, flips, seen = self.values(state), [], set()
        while state not in seen:
            seen.add(state)
            moves = zip(self._allowed, self._moves(np.array([state]), downward=True))
            x, state = next((x, int(s)) for x, (_, below) in moves for s in below if heights[s] < 0)
            flips.append((x, self.values(state)[x]))
        return start, flips
