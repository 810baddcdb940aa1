"""Finds, by SAT, a step of one net that another net is not yet known to match.

The formula has an old and a new outcome, and says that one of the given moves leads from the one to
the other. Each call of `match` adds a blocking clause for all the steps that some moves of the
other net cover. Once the formula is unsatisfiable, every step is matched.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from logicpref.base.masks import full
from logicpref.model.cpnet.equivalence import Classes
from logicpref.model.cpnet.move import Change, Effect, Move, after
from logicpref.model.cpnet.moves import Moves
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.conditions import Conditions
from logicpref.model.domain.space import Point
from logicpref.solvers.bits import Bits, Numbering, met_if, unmet
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Sat


class Pair(NamedTuple):
    """Two coded outcomes."""

    better: Point
    worse: Point


class UnmatchedSteps:
    """The steps of some moves, which all set and free the same variables.

    In a step, any other variable may change within its class. It is *matched* once the `other` net
    is known to lead from its better outcome to its worse one.
    """

    def __init__(
        self,
        net: Net,
        moves: Sequence[Move],
        other: Net,
        within: Mapping[int, int],
        deadline: Deadline,
    ) -> None:
        self._within = within
        self._sizes = net.space.sizes
        self._other_classes = other.classes
        self._sat = Sat(deadline)
        self._numbering = Numbering()
        self._old: dict[int, Bits] = {}
        self._holding = cache(self._selector_for)
        sets, frees = [x for x, _ in moves[0].sets], moves[0].frees
        regrouped = [x for x in net.classes.variables if not net.classes.within(other.classes, x)]
        self._new = {x: self._fresh(x) for x in (*sets, *frees, *regrouped)}
        for x in set(regrouped).difference(sets, frees):
            self._keep_class(x, net.classes)
        for x in within:
            self._before(x)
        self._make_one_of(moves)
        self._differs = {x: self._selector_for_differing(x) for x in self._new}
        self._equivalent = self._numbering.selector()
        for x in self._new:
            self._keep_class(x, other.classes, unless=[-self._equivalent])
        for move in _moves_changing(other.moves, sets[0]):
            deadline.check()
            leaves = dict(move.sets) | {x: full(self._sizes[x]) for x in move.frees}
            self.match(Effect(dict(move.needs), leaves), move.unless)

    def find(self) -> Pair | None:
        """Return the outcomes of a step that is not known to be matched, or None."""
        if not self._sat.solve():
            return None
        model = self._sat.model(self._numbering.top)
        better = [
            self._old[x].read(model) if x in self._old else 0 for x in range(len(self._sizes))
        ]
        step = tuple(Change(x, bits.read(model)) for x, bits in self._new.items())
        return Pair(tuple(better), after(better, step))

    def match(self, effect: Effect, unless: Sequence[Conditions] = ()) -> None:
        """Block every step that is covered by this effect of the other net's moves."""
        widened = self._other_classes.widened
        needs = [(x, widened(x, values)) for x, values in effect.needs.items()]
        leaves = [(x, widened(x, values)) for x, values in effect.leaves.items()]
        leaves = [(x, values) for x, values in leaves if values != full(self._sizes[x])]
        escapes = [self._equivalent, *map(self._holding, unless)]
        escapes += unmet(needs, self._before) + unmet(leaves, self._after)
        escapes += [differs for x, differs in self._differs.items() if x not in effect.leaves]
        self._sat.add(escapes)

    def _fresh(self, x: int) -> Bits:
        bits = self._numbering.bits(self._sizes[x])
        self._sat.add_all(bits.exactly_one())
        if x in self._within:
            self._sat.add(bits.among(self._within[x]))
        return bits

    def _before(self, x: int) -> Bits:
        if x not in self._old:
            self._old[x] = self._fresh(x)
        return self._old[x]

    def _after(self, x: int) -> Bits:
        return self._new[x] if x in self._new else self._before(x)

    def _selector_for(self, conditions: Conditions) -> int:
        selector = self._numbering.selector()
        self._sat.add_all(met_if(selector, conditions, self._before))
        return selector

    def _make_one_of(self, moves: Sequence[Move]) -> None:
        chosen = [self._numbering.selector() for _ in moves]
        self._sat.add(chosen)
        for selector, move in zip(chosen, moves):
            self._sat.add_all(met_if(selector, move.needs, self._before))
            self._sat.add_all(met_if(selector, move.sets, self._after))
            self._sat.add_all([[-selector, *unmet(each, self._before)] for each in move.unless])

    def _keep_class(self, x: int, classes: Classes, unless: Sequence[int] = ()) -> None:
        old, new = self._before(x), self._new[x]
        for value in range(old.size):
            self._sat.add([*unless, -old.equals(value), *new.among(classes.of(x, value))])

    def _selector_for_differing(self, x: int) -> int:
        """Return a selector that makes x leave the class that it has in the other net."""
        old, new, selector = self._before(x), self._new[x], self._numbering.selector()
        for value in range(old.size):
            self._sat.add(
                [-selector, -old.equals(value), *new.outside(self._other_classes.of(x, value))]
            )
        return selector


def _moves_changing(moves: Moves, x: int) -> Iterator[Move]:
    yield from moves.flips[x].moves
    for family in moves.changing.get(x, ()):
        yield from family.moves
