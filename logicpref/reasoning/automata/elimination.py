"""Eliminates the variables of an acyclic part one by one, each by a subset construction.

A state of a variable's automaton is a set of pairs: a value that the variable can have by now, and
a state of the automaton before. A pair is left out if another one has the same value and a state
that accepts all that it does. Such a set is called an antichain, and is usually very small.
"""

from collections.abc import Generator, Iterator
from itertools import product
from math import prod

from logicpref.base import limits
from logicpref.base.masks import members, strides_of
from logicpref.model.cpnet.flips.flips import Flips
from logicpref.model.cpnet.moves import Moves
from logicpref.model.cpnet.rules import Order
from logicpref.model.domain.space import Point
from logicpref.reasoning.automata.automaton import ACCEPTS_ALL, Automaton, minimal
from logicpref.solvers.deadline import Deadline

Automata = dict[int, Automaton]
"""The automaton after each eliminated variable, in the order of elimination."""

_Antichain = tuple[int, ...]
"""For each value of the variable, a set of states of the automaton before."""


def eliminate(
    part: Moves, better: Point, worse: Point, deadline: Deadline
) -> Generator[None, None, Automata]:
    """Eliminate variables until an automaton accepts nothing, none is left, or a limit is reached.

    This generator yields often. A variable outside the part may change at will. Only flips are
    encoded, so a part with families has no automata.
    """
    automata: Automata = {}
    earlier = ACCEPTS_ALL
    for x, scope in () if part.families else _children_first(part):
        shape = [part.sizes[y] for y in scope]
        if prod(shape) > limits.AUTOMATON_LETTERS:
            break
        construction = _SubsetConstruction(part.flips[x], dict(zip(scope, shape)), earlier)
        automaton = yield from construction.run(better[x], worse[x], deadline)
        if automaton is None:
            break
        earlier = automata[x] = automaton
        if refute(automata):
            break
    return automata


def refute(automata: Automata) -> bool:
    """Return whether the eliminated variables miss their targets, whatever the others do."""
    return not any(next(reversed(automata.values()), ACCEPTS_ALL).accepting)


def _children_first(part: Moves) -> Iterator[tuple[int, list[int]]]:
    """Yield variables after their children, each with the scope that its elimination leaves.

    The next variable is the one that leaves the smallest scope. None on a cycle is ever ready.
    """
    children_left = {x: len(children) for x, children in part.dependents.items()}
    ready = {x for x in part.flips if not children_left[x]}
    scope: set[int] = set()

    def scope_after(x: int) -> set[int]:
        return scope.union(part.depends_on[x]) - {x}

    while ready:
        x = min(ready, key=lambda each: (len(scope_after(each)), -part.position[each]))
        scope = scope_after(x)
        yield x, sorted(scope)
        ready.remove(x)
        for parent in part.depends_on[x]:
            children_left[parent] -= 1
            if not children_left[parent] and parent in part.flips:
                ready.add(parent)


class _SubsetConstruction:
    """Builds the automaton for one variable. `scope` gives the size of each that it reads."""

    def __init__(self, flips: Flips, scope: dict[int, int], earlier: Automaton) -> None:
        self._earlier, self._values = earlier, range(flips.size)
        self._strides = dict(zip(scope, strides_of(list(scope.values()))))
        self._letters: list[tuple[Order, list[int]]] = []
        """For each letter, the variable's order, and the earlier letter for each of its values."""
        for values in product(*map(range, scope.values())):
            context = dict(zip(scope, values))
            letters = earlier.letters(context, flips.variable, flips.size)
            self._letters.append((flips.order(context), letters))

    def run(
        self, start: int, target: int, deadline: Deadline
    ) -> Generator[None, None, Automaton | None]:
        """Return the minimal automaton, or None if it has too many states before that."""
        states = [tuple([int(value == start) for value in self._values])]
        numbers = {states[0]: 0}
        successors: list[list[int]] = []
        accepting = []
        for number, state in enumerate(states):
            if len(states) > limits.AUTOMATON_STATES:
                return None
            deadline.check()
            accepting.append(any(self._earlier.accepting[each] for each in members(state[target])))
            # Variables at their targets can stay there, so an accepting state is never left.
            successors.append([number] * len(self._letters))
            for at, letter in enumerate(() if accepting[-1] else self._letters):
                after = self._after(state, *letter)
                if after not in numbers:
                    numbers[after] = len(states)
                    states.append(after)
                successors[-1][at] = numbers[after]
            yield
        return (yield from minimal(self._strides, successors, accepting, deadline))

    def _after(self, state: _Antichain, order: Order, letters: list[int]) -> _Antichain:
        """Return all that can be reached while the variable flips down one order."""
        successors, included = self._earlier.successors, self._earlier.included
        kept, covered = [0] * len(state), [0] * len(state)
        pairs = [(value, each) for value in self._values for each in members(state[value])]
        for value, before in pairs:
            now = successors[before][letters[value]]
            if not covered[value] >> now & 1:
                covered[value] |= included[now]
                kept[value] = kept[value] & ~included[now] | 1 << now
                pairs += [(lower, now) for lower in members(order[value])]
        return tuple(kept)
