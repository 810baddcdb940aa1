"""Groups a column's levels by how they are written, so that a few can stand for a million.

The *shape* of a cell is its text without the values of its digits: `$1,299.50` and `$3,100.25` have
the same one. Its *digits* are those digits as a whole number, here 129950 and 310025. The rules for
numbers look only at the shape, so within a shape every cell's number is its digits times one
factor. `sorted_numbers.py` learns that factor by giving a few *examples* to the ordinary rules.

Two kinds of digit are part of the shape: a first digit that is 0, since `0.299` has one reading and
`1.299` has two; and any digit after a letter that follows the number, as in `1e5` and `20 m2`.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.tables.levels import (
    MANY_LEVELS,
    LazyList,
    numbered_words,
    spans_of,
    take,
)

MOST_DIGITS = 18
"""So many digits always fit in an int64."""

_LONGEST = 40  # bytes; this holds any float with a unit, and a longer cell is a shape by itself
_SAMPLE = 1_000  # levels; this gives a column's median to within a few percentiles


class Shapes(NamedTuple):
    """The shapes of some levels, numbered in the order in which they first appear.

    Attributes:
        of_levels: The shape of each level.
        digits: The digits of each level. They are 1 if they would be 0 or too many; such a level
            shares its shape only with equal ones.
        firsts: The first level of each shape.
        examples: Some levels in ascending order: the first, the least and the greatest of each
            shape, and an even sample for the rules that look at typical cells.
    """

    of_levels: Ints
    digits: Ints
    firsts: Ints
    examples: Ints


def shapes_of(levels: Sequence[str]) -> Shapes:
    """Find the shape of every level, in one pass over all the levels for each position in them."""
    spans = spans_of(levels)
    lengths = spans.ends - spans.starts
    words = spans.words(_LONGEST)
    digits = np.zeros(len(levels), dtype=np.int64)
    significant = np.zeros(len(levels), dtype=np.uint8)
    has_begun, has_ended = np.zeros((2, len(levels)), dtype=bool)
    for at in range(min(_LONGEST, int(lengths.max()))):
        written = words[at // 8].view(np.uint8)[at % 8 :: 8]
        byte = written.copy()
        value = byte - np.uint8(ord("0"))
        counts = (value < 10) & ~has_ended
        value *= counts
        digits *= counts * np.uint8(9) + np.uint8(1)
        digits += value
        significant += counts & ((significant > 0) | (value > 0))
        written[:] = byte - value + (counts & (has_begun | (value > 0)))
        has_ended |= has_begun & ((byte | np.uint8(0x20)) - np.uint8(ord("a")) < 26)
        has_begun |= counts
    is_alone = (lengths > _LONGEST) | (significant > MOST_DIGITS)
    # The length tells a zero byte at the end from the zeros that fill up a word.
    kinds = np.where(is_alone, ~np.arange(len(levels)), 2 * lengths + (significant == 0))
    digits[is_alone | (significant == 0)] = 1
    firsts, of_levels = numbered_words([*words, kinds.astype(np.int64).view(np.uint64)])
    examples = [firsts, _sample(len(levels))]
    for extreme in (np.minimum, np.maximum):
        ends, having = digits[firsts], firsts.copy()
        extreme.at(ends, of_levels, digits)
        at_end = np.flatnonzero(digits == ends[of_levels])
        having[of_levels[at_end]] = at_end
        examples.append(having)
    return Shapes(of_levels, digits, firsts, np.unique(np.concatenate(examples)))


def evidence(columns: Sequence[tuple[str, Sequence[str]]]) -> Sequence[tuple[str, Sequence[str]]]:
    """Return `Notation.columns` for these names and levels, with examples in place of very many.

    Most tables are read without that evidence, so it is worked out only when it is asked for.
    """
    return LazyList(partial(_evidence_of, columns), np.arange(len(columns)))


def _evidence_of(
    columns: Sequence[tuple[str, Sequence[str]]], at: int
) -> tuple[str, Sequence[str]]:
    name, levels = columns[at]
    if len(levels) < MANY_LEVELS:
        return name, levels
    examples = shapes_of(levels).examples
    is_free_text = len(examples) >= MANY_LEVELS
    return name, take(levels, _sample(len(levels)) if is_free_text else examples)


def _sample(size: int) -> Ints:
    return np.linspace(0, size - 1, min(size, _SAMPLE), dtype=np.int64)
