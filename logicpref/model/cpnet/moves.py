"""`Moves`: all the moves of a net, or of a part of one, and what searches ask about them.

It answers four kinds of question: which variables depend on which, where one variable can go, what
can happen at one outcome, and which smaller problem is enough for some variables.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, product

from logicpref.base import graph
from logicpref.base.masks import closure, full, members
from logicpref.model.cpnet.flips.flips import Flips
from logicpref.model.cpnet.move import Change, Effect, Family, Move, Step, after
from logicpref.model.cpnet.rules import Order
from logicpref.model.domain.conditions import Context, left_to_meet, meets, uncovered
from logicpref.model.domain.space import Point


class Moves:
    """Each variable's `flips`, and the `families` of moves that do more than a rule's flip.

    `flips` names the variables that can move, parents first wherever no cycle prevents it. Moves
    may test other variables too, which are `outside` and keep their values.
    """

    def __init__(
        self, sizes: Sequence[int], flips: Mapping[int, Flips], families: Iterable[Family] = ()
    ) -> None:
        self.sizes = sizes
        self.flips = flips
        self.families = tuple(families)
        self.changing = _by_variable(self.families)
        """The families that set or free each variable, for those variables that have any."""

    def __iter__(self) -> Iterator[Move]:
        """Yield every move, with those that change the same variables together."""
        for flips in self.flips.values():
            yield from flips.moves
        for family in self.families:
            yield from family.moves

    # How the variables hang together

    @cached_property
    def position(self) -> dict[int, int]:
        return {variable: at for at, variable in enumerate(self.flips)}

    def later_parents(self, variable: int) -> list[int]:
        """Return the parents that come after a variable in `flips`, as only a cycle causes."""
        position = self.position
        return [p for p in self.flips[variable].parents if position[p] > position[variable]]

    @cached_property
    def has_later_parents(self) -> bool:
        parents = {x: flips.parents for x, flips in self.flips.items()}
        return not graph.is_topological(parents, parents)

    @cached_property
    def depends_on(self) -> dict[int, tuple[int, ...]]:
        """For each variable, all others that are set or tested by a move that can change it."""
        found = {x: flips.parents for x, flips in self.flips.items()}
        return found | {x: _depends_on(self.flips[x], self.changing) for x in self.changing}

    @cached_property
    def outside(self) -> list[int]:
        tested = chain.from_iterable(self.depends_on.values())
        return [x for x in dict.fromkeys(tested) if x not in self.flips]

    @cached_property
    def dependents(self) -> dict[int, list[int]]:
        return graph.children_of(dict.fromkeys(self.outside, ()) | self.depends_on)

    @cached_property
    def components(self) -> list[list[int]]:
        """The strongly connected components of `depends_on`, each before its dependents."""
        inside = {
            x: [other for other in others if other in self.flips]
            for x, others in self.depends_on.items()
        }
        return graph.strongly_connected_components(inside)

    # Where one variable can go

    def reach(self, variable: int, value: int, fixed: Mapping[int, int]) -> int:
        """Return the values to which moves can take a variable while the fixed ones stay.

        This over-approximates, since the variables that are not fixed may have any values on the
        way.
        """
        successors: Sequence[int] = self.flips[variable].given(fixed).reach
        for whole in self.changing.get(variable, ()):
            # In a long priority, most are passed over, and the first test is the quicker.
            family = None if whole.sets[0] in fixed else whole.given(fixed)
            if family is None:
                continue
            if variable in family.frees:
                return full(self.sizes[variable]) if self.sizes[variable] > 1 else 0
            if not family.follows_rules:
                successors = with_moves(successors, variable, family.moves)
        return successors[value]

    @cached_property
    def one_way(self) -> list[int]:
        """The variables that flips cannot take from every value to every value, and back."""
        return [x for x, flips in self.flips.items() if min(flips.reach).bit_count() < flips.size]

    # What can happen at one outcome

    def allows(self, point: Context, step: Step) -> bool:
        """Return whether some move makes this step at this outcome."""
        return self._is_flip(point, step) or next(self._making(point, step), None) is not None

    def move_for(self, point: Context, step: Step) -> Move:
        """Return the move that makes an allowed step and frees the most. It has no `unless`."""
        widest = max(self._making(point, step), key=lambda move: len(move.frees), default=None)
        if widest is not None:
            return widest.at(point)
        ((variable, value),) = step
        return self.flips[variable].move_to(point, value)

    def effect_of(self, start: Point, steps: Iterable[Step]) -> Effect:
        """Return all that the moves behind these allowed steps can do, one after the other."""
        needs: dict[int, int] = {}
        leaves: dict[int, int] = {}
        point = start
        for step in steps:
            move = self.move_for(point, step)
            for x, values in move.needs:
                # What an earlier move changed, it must leave as this one needs it.
                known = leaves if x in leaves else needs
                known[x] = known.get(x, values) & values
            leaves.update(move.sets)
            leaves.update((x, full(self.sizes[x])) for x in move.frees)
            point = after(point, step)
        return Effect(needs, leaves)

    def _is_flip(self, point: Context, step: Step) -> bool:
        variable, value = step[0]
        return len(step) == 1 and self.flips[variable].allows(point, point[variable], value)

    def _making(self, point: Context, step: Step) -> Iterator[Move]:
        changed = dict(step)
        for family in self.changing.get(step[0].variable, ()):
            if changed.keys() - family.frees == set(family.sets):
                for move in family.moves:
                    if meets(changed, move.sets) and move.applies(point):
                        yield move

    def improvements(self, point: Point) -> Iterator[Change]:
        """Yield the improving flips: changes from which one flip leads back to this outcome."""
        for x in range(len(point)):
            for value, below in enumerate(self.flips[x].order(point)):
                if below >> point[x] & 1:
                    yield Change(x, value)

    def outcomes_above(self, point: Point) -> Iterator[Point]:
        """Yield the outcomes from which one move leads to this one, some perhaps twice."""
        for change in self.improvements(point):
            yield after(point, (change,))
        for family in self.families:
            for move in family.moves:
                if meets(point, move.sets) and meets(point, move.context()):
                    yield from self._starts(move, point)

    def _starts(self, move: Move, end: Point) -> Iterator[Point]:
        """Yield the outcomes from which this move leads to `end`, without trying any others."""
        choices = {x: move.sources(x) for x, _ in move.sets}
        choices |= {x: full(self.sizes[x]) for x in move.frees}
        kept = {x: end[x] for conditions in move.unless for x, _ in conditions if x not in choices}
        exceptions = (left_to_meet(conditions, kept) for conditions in move.unless)
        for piece in uncovered(self.sizes, [each for each in exceptions if each is not None]):
            for values in product(*map(members, (choices | dict(piece)).values())):
                yield after(end, tuple(map(Change, choices, values)))

    # Smaller problems

    def around(self, variables: Iterable[int], fixed: Mapping[int, int]) -> list["Moves"]:
        """Return the cone of influence of some variables, split into independent parts.

        The fixed variables keep their values. Each part holds all that is set or tested by each
        move that can change one of its members.
        """
        changing = _by_variable(filter(None, (family.given(fixed) for family in self.families)))
        flips: dict[int, Flips] = {}
        depends_on: dict[int, tuple[int, ...]] = {}

        def visit(x: int) -> tuple[int, ...]:
            flips[x] = self.flips[x].given(fixed).essential
            depends_on[x] = _depends_on(flips[x], changing)
            return depends_on[x]

        graph.reachable(variables, visit)
        parts = []
        for group in graph.components(depends_on):
            group.sort(key=self.position.__getitem__)
            families = dict.fromkeys(family for x in group for family in changing.get(x, ()))
            parts.append(self._part({x: flips[x] for x in group}, families))
        return parts

    def among(self, variables: Iterable[int], fixed: Mapping[int, int]) -> "Moves":
        """Return the moves that set only these variables. All others keep their values."""
        ordered = sorted(variables, key=self.position.__getitem__)
        flips = {x: self.flips[x].given(fixed).essential for x in ordered}
        affected = dict.fromkeys(family for x in ordered for family in self.changing.get(x, ()))
        inside = (family for family in affected if all(x in flips for x in family.sets))
        return self._part(flips, filter(None, (family.given(fixed) for family in inside)))

    def _part(self, flips: dict[int, Flips], families: Iterable[Family]) -> "Moves":
        """Return these moves alone. A freed variable that lies outside them keeps its value."""
        inside = frozenset(flips)
        kept = []
        for family in families:
            frees = family.frees & inside
            if frees or not family.follows_rules:
                moves = tuple(move._replace(frees=frees) for move in family.moves)
                kept.append(replace(family, frees=frees, moves=moves))
        return Moves(self.sizes, flips, kept)


def _by_variable(families: Iterable[Family]) -> dict[int, list[Family]]:
    found = defaultdict(list)
    for family in families:
        for variable in (*family.sets, *family.frees):
            found[variable].append(family)
    return dict(found)


def _depends_on(flips: Flips, changing: Mapping[int, Sequence[Family]]) -> tuple[int, ...]:
    if flips.variable not in changing:
        return flips.parents
    others = dict.fromkeys(flips.parents)
    for family in changing[flips.variable]:
        others |= dict.fromkeys(family.sets + family.tests)
    others.pop(flips.variable, None)
    return tuple(others)


def with_moves(reach: Sequence[int], variable: int, moves: Iterable[Move]) -> Order:
    """Return where a variable can go from each value, once these moves can set it too."""
    successors = list(reach)
    for move in moves:
        for source in members(move.sources(variable)):
            successors[source] |= dict(move.sets)[variable]
    return closure(successors)
