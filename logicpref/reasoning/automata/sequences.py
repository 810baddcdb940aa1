"""Reads a flipping sequence off the automata of a part whose variables are all eliminated.

Variables are put back parents first. The sequence so far is accepted by the next variable's
automaton. So that variable's flips can be inserted such that the automaton before accepts too.
"""

from collections.abc import Generator
from heapq import heappop, heappush

from logicpref.base.masks import members
from logicpref.model.cpnet.flips.flips import Flips
from logicpref.model.cpnet.move import Change
from logicpref.model.cpnet.moves import Moves
from logicpref.model.cpnet.rules import Order
from logicpref.model.domain.space import Point
from logicpref.reasoning.automata.automaton import ACCEPTS_ALL, Automaton
from logicpref.reasoning.automata.elimination import Automata
from logicpref.reasoning.proofs.forms import Steps
from logicpref.solvers.deadline import Deadline

_Flips = tuple[tuple[int, int], ...]
"""For each flip of one variable, how many other steps come before it, and its new value."""


def flipping_sequence(
    part: Moves, automata: Automata, better: Point, worse: Point, deadline: Deadline
) -> Generator[None, None, Steps]:
    """Return a flipping sequence, given automata that do not refute it. It yields often."""
    steps: Steps = []
    for x, earlier in reversed(list(zip(automata, [ACCEPTS_ALL, *automata.values()]))):
        deadline.check()
        contexts = _contexts(part.flips[x], earlier, better, steps)
        for place, value in reversed(_fewest_flips(contexts, earlier, better[x], worse[x])):
            steps.insert(place, (Change(x, value),))
        yield
    return steps


def _contexts(
    flips: Flips, earlier: Automaton, start: Point, steps: Steps
) -> dict[int, tuple[Order, list[int]]]:
    """Return the variable's order, and the letter for each of its values, wherever they change."""
    context = {x: start[x] for x in (*flips.parents, *earlier.strides)}

    def now() -> tuple[Order, list[int]]:
        return flips.order(context), earlier.letters(context, flips.variable, flips.size)

    found = {0: now()}
    for place, ((x, value),) in enumerate(steps, 1):
        if x in context:
            context[x] = value
            found[place] = now()
    return found


def _fewest_flips(
    contexts: dict[int, tuple[Order, list[int]]], earlier: Automaton, start: int, target: int
) -> _Flips:
    """Return the fewest flips that end at the target, and make the earlier automaton accept."""
    best: dict[tuple[int, int], _Flips] = {(start, 0): ()}
    for place, (order, letters) in contexts.items():
        queue = sorted((len(flips), flips, *pair) for pair, flips in best.items())
        best = {}
        while queue:
            number, flips, value, before = heappop(queue)
            state = earlier.successors[before][letters[value]]
            if (value, state) not in best:
                best[value, state] = flips
                for lower in members(order[value]):
                    heappush(queue, (number + 1, (*flips, (place, lower)), lower, state))
    ends = (flips for (v, state), flips in best.items() if v == target and earlier.accepting[state])
    return min(ends, key=len)
