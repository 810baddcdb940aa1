"""Sets of small integers as the bits of a Python int, and covers of such sets by cubes.

Bit i is set if i is a member. The whole package holds a set of a variable's values in this way, so
that union, intersection and membership are each one integer operation.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from operator import mul

import numpy as np

from logicpref.base.arrays import Bools


def mask_of(members: Iterable[int]) -> int:
    """Return the set that has these members."""
    mask = 0
    for member in members:
        mask |= 1 << member
    return mask


def members(mask: int) -> list[int]:
    """Return the members of a set, in ascending order."""
    found = []
    while mask:
        bit = mask & -mask
        found.append(bit.bit_length() - 1)
        mask ^= bit
    return found


def full(size: int) -> int:
    """Return the set of all of `0..size-1`."""
    return (1 << size) - 1


def only(mask: int) -> int:
    """Return the member of a set that has just one."""
    return mask.bit_length() - 1


def lowest(mask: int) -> int:
    """Return the least member of a set that is not empty."""
    return only(mask & -mask)


def pack(cells: Bools) -> int:
    """Return the set of the true cells of an array, numbered in row-major order."""
    return int.from_bytes(np.packbits(cells.ravel(), bitorder="little").tobytes(), "little")


def unpack(mask: int, size: int) -> Bools:
    """Return, for each of `0..size-1`, whether it is a member."""
    data = (mask & full(size)).to_bytes((size + 7) // 8, "little")
    return np.unpackbits(np.frombuffer(data, np.uint8), count=size, bitorder="little").view(bool)


def closure(successors: Sequence[int]) -> tuple[int, ...]:
    """Return the transitive closure of a relation, by Warshall's algorithm.

    The relation and the result both give each element's set of successors.
    """
    reach = list(successors)
    for middle in range(len(reach)):
        if beyond := reach[middle]:
            reach = [mask | beyond if mask >> middle & 1 else mask for mask in reach]
    return tuple(reach)


def strides_of(shape: Sequence[int]) -> tuple[int, ...]:
    """Return how far one step along each axis moves in a row-major array."""
    return tuple(accumulate(reversed(shape), mul, initial=1))[-2::-1]


def cover(shape: Sequence[int], wanted: int, allowed: int | None = None) -> Iterator[list[int]]:
    """Yield large cubes that cover the `wanted` cells of an array of this shape.

    A cube is a set of values for each axis. The cubes may overlap and spread over any `allowed`
    cells. Without that argument they partition `wanted`. The method is greedy, like the expand step
    of two-level logic minimisation, so the cover is exact but not always the smallest.
    """
    axes = list(zip(shape, strides_of(shape)))
    while wanted:
        room = wanted if allowed is None else allowed
        seed = lowest(wanted)
        cells = 1 << seed
        cube = []
        # Along each axis in turn, copy the cube so far to every value where there is room for it.
        for size, stride in axes:
            at = seed // stride % size
            slab = cells >> at * stride
            values = 1 << at
            for value in range(size):
                moved = slab << value * stride
                if moved & room == moved:
                    cells |= moved
                    values |= 1 << value
            cube.append(values)
        wanted &= ~cells
        yield cube
