"""Array types, a few numeric helpers, and equality for the frozen classes that hold arrays."""

from dataclasses import fields
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Codes: TypeAlias = NDArray[np.int16]
"""Outcomes, one a row: each column holds the position of a variable's value in its domain."""
Rows: TypeAlias = NDArray[Any]
"""Like `Codes`, but a column may hold real numbers, and the array then holds floats."""
Bools: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]


def present(numbers: Ints) -> list[int]:
    """Return the distinct values of an array of small non-negative integers, in order."""
    if numbers.size > 64:
        return list(np.flatnonzero(np.bincount(numbers.ravel())).tolist())
    return sorted(set(numbers.ravel().tolist()))


def ramps(lengths: Ints) -> Ints:
    """Return the numbers from 0 to just below each length, all in one array."""
    starts = np.repeat(np.cumsum(lengths) - lengths, lengths)
    return np.asarray(np.arange(len(starts)) - starts)


def distinct_rows(rows: NDArray[Any]) -> tuple[Ints, Ints]:
    """Return the first of each distinct row of integers, and for each row, which one it equals.

    The distinct rows come in lexicographic order. This packs columns into one key, and so is some
    twenty times as fast as `numpy.unique` along an axis.
    """
    keys, size = np.zeros(len(rows), dtype=np.int64), 1
    for column in rows.T if len(rows) else ():
        digits = column.astype(np.int64) - column.min()
        base = int(digits.max()) + 1
        if size * base > np.iinfo(np.int64).max:
            distinct, keys = np.unique(keys, return_inverse=True)
            if (size := len(distinct)) == len(rows):
                break
        keys, size = keys * base + digits, size * base
    _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
    return firsts, which


def totals(groups: Ints, amounts: Floats, size: int) -> Floats:
    """Return the sum of the amounts in each of the groups `0..size-1`."""
    return np.bincount(groups.ravel(), amounts.ravel(), size).astype(np.float64, copy=False)


def softplus(x: Floats) -> Floats:
    """Return `log(1 + exp(x))`, without overflow."""
    return np.asarray(np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x))))


def logistic(x: Floats) -> Floats:
    """Return `1 / (1 + exp(-x))`, without overflow, and accurately far into the lower tail."""
    return np.asarray(1 / (1 + np.exp(np.minimum(-x, 700))))


class ArrayRecord:
    """The base of a `dataclass(frozen=True, eq=False)` that holds arrays.

    It makes the arrays read-only, and compares two records by their contents.
    """

    __dataclass_fields__: Any

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            _same(getattr(self, field.name), getattr(other, field.name))
            for field in fields(self)  # type: ignore[arg-type]
            if field.compare
        )


def _same(left: Any, right: Any) -> bool:
    if isinstance(left, np.ndarray):
        return np.array_equal(left, right, equal_nan=True)
    return bool(left == right)
