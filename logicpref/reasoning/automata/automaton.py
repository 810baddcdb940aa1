"""The deterministic finite automaton that stands for some eliminated variables."""

from collections.abc import Generator, Mapping
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools
from logicpref.base.masks import pack
from logicpref.solvers.deadline import Deadline


class Automaton(NamedTuple):
    """Reads letters that are joint values of its scope, from state 0.

    Attributes:
        strides: For each variable of the scope, its weight in the number of a letter.
        successors: For each state and letter, the next state.
        accepting: For each state, whether the eliminated variables can be at their targets.
        included: For each state, the set of states that accept no word which it does not.
    """

    strides: dict[int, int]
    successors: list[list[int]]
    accepting: list[bool]
    included: list[int]

    def letters(self, context: Mapping[int, int], variable: int, size: int) -> list[int]:
        """Return the letter for each value of one variable, with the others as in a context."""
        others = sum([context[x] * stride for x, stride in self.strides.items() if x != variable])
        return [others + value * self.strides.get(variable, 0) for value in range(size)]


ACCEPTS_ALL = Automaton({}, [[0]], [True], [1])
"""The automaton from before any variable is eliminated."""


def minimal(
    strides: dict[int, int], successors: list[list[int]], accepting: list[bool], deadline: Deadline
) -> Generator[None, None, Automaton]:
    """Return the automaton in which states that accept the same words are one. It yields often."""
    table, accepts = np.array(successors), np.array(accepting)
    # State p includes q unless some word leads them to a pair in which only q accepts.
    includes: Bools = accepts[:, np.newaxis] | ~accepts
    known = 0
    while known != (known := int(np.count_nonzero(includes))):
        for column in table.T:
            deadline.check()
            includes &= includes[column][:, column]
            yield
    kept, numbers = np.unique((includes & includes.T).argmax(axis=1), return_inverse=True)
    included = list(map(pack, includes[kept][:, kept]))
    return Automaton(strides, numbers[table[kept]].tolist(), accepts[kept].tolist(), included)
