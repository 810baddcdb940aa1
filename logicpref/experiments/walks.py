"""Random walks along the flips that a net allows, with many walks advanced at once by numpy.

A walk starts at a random outcome, and makes only worsening or only improving flips. In each attempt
it picks a random variable, and flips it to a random allowed value if there is one. It gets as many
attempts as there are variables.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Codes, Ints
from logicpref.model.cpnet.net import Net

NO_FLIP = -1

_CELLS_KEPT = 2**26  # the size at which the cache of allowed flips is cleared: about 64 MB


class Walks(NamedTuple):
    """The results of some random walks, with a row for each walk.

    A walk is `finished` if it made all its flips, and its end differs from its start by more than
    values between which the net is indifferent. `attempts` counts the variables that it tried.
    """

    start: Codes
    end: Codes
    finished: Bools
    attempts: Ints
    flipped: Ints
    """For each walk and flip, the variable, or `NO_FLIP`."""
    row_keys: Ints
    """For each walk and flip, a hash of the table row: the variable with its parents' values."""


class RandomWalker:
    """Makes random walks in one net.

    The allowed flips are cached for each combination of table row, present value and direction.
    """

    def __init__(self, net: Net) -> None:
        self._flips = net.moves.flips
        self._classes = net.classes
        self._sizes = np.array(net.space.sizes)
        self._parents = np.zeros((len(self._sizes), max(map(len, net.parents.values()))), dtype=int)
        # A row number could pass 64 bits, so a row is identified by a random linear hash. Among a
        # million rows, two collide about once in ten million runs.
        rng = np.random.default_rng(0)
        self._mix = np.zeros_like(self._parents, dtype=np.int64)
        for x, parents in net.parents.items():
            self._parents[x, : len(parents)] = parents
            self._mix[x, : len(parents)] = rng.integers(2**63, size=len(parents))
        self._variable_mix = rng.integers(2**63, size=len(self._sizes))
        self._known: dict[int, bytes] = {}

    def walk(self, rng: np.random.Generator, flips: Ints, downward: Bools) -> Walks:
        """Make one walk for each entry of `flips`. It worsens where `downward` is true."""
        variables = len(self._sizes)
        start = rng.integers(self._sizes, size=(len(flips), variables)).astype(np.int16)
        points = start.copy()
        made, attempts = np.zeros((2, len(flips)), dtype=int)
        flipped, row_keys = np.full((2, len(flips), flips.max()), NO_FLIP, dtype=np.int64)
        for _ in range(variables):
            walks = np.flatnonzero(made < flips)
            if not len(walks):
                break
            attempts[walks] += 1
            x = rng.integers(variables, size=len(walks))
            context = points[walks[:, np.newaxis], self._parents[x]]
            keys = self._variable_mix[x] + (context * self._mix[x]).sum(axis=1)
            options = self._options(points, walks, x, keys, downward[walks])
            target = (options * (1 + rng.random(options.shape))).argmax(axis=1)
            moved = options.any(axis=1)
            walks = walks[moved]
            points[walks, x[moved]] = target[moved]
            flipped[walks, made[walks]] = x[moved]
            row_keys[walks, made[walks]] = keys[moved]
            made[walks] += 1
        elsewhere = (self._classes.rows(start) != self._classes.rows(points)).any(axis=1)
        finished = (made == flips) & elsewhere
        return Walks(start, points, finished, attempts, flipped, row_keys)

    def _options(self, points: Codes, walks: Ints, x: Ints, keys: Ints, downward: Bools) -> Bools:
        """Return a mask of the values to which each of these walks can flip its variable x."""
        widest = int(self._sizes.max())
        if len(self._known) * widest > _CELLS_KEPT:
            self._known.clear()
        lookups = keys + 2 * points[walks, x] + downward
        distinct, firsts, which = np.unique(lookups, return_index=True, return_inverse=True)
        for lookup, at in zip(distinct.tolist(), firsts.tolist()):
            if lookup not in self._known:
                found = self._look_up(points[walks[at]], int(x[at]), downward=downward[at])
                self._known[lookup] = found.ljust(widest, b"\0")
        rows = b"".join(map(self._known.__getitem__, distinct.tolist()))
        return np.frombuffer(rows, dtype=bool).reshape(-1, widest)[which]

    def _look_up(self, point: Codes, x: int, *, downward: bool) -> bytes:
        flips = self._flips[x]
        order = flips.order({parent: point.item(parent) for parent in flips.parents})
        value = point.item(x)
        if downward:
            return bytes(order[value] >> other & 1 for other in range(flips.size))
        return bytes(below >> value & 1 for below in order)
