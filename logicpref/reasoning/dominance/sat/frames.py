"""The SAT side of IC3: one step of the transition relation, loaded on demand.

In the step, any variables may flip at once, so long as the old values allow each flip and the flips
can be put in an order that moves a child before its parent. Or else one family moves, and nothing
flips. A question about a cube then needs only the moves that can change the variables that it
names. So moves are loaded on first use, and the solver stays small however large the net is.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from logicpref.base.masks import full, members
from logicpref.model.cpnet.flips.flips import Flips
from logicpref.model.cpnet.move import Change, Family, Move
from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.conditions import conjoin
from logicpref.reasoning.dominance.sat.transitions import Turn, family_turn, flip_turn
from logicpref.reasoning.proofs.forms import Region
from logicpref.solvers.bits import Bits, Numbering, renumber, unmet
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause, Sat


class _LoadedFamily(NamedTuple):
    """While the selector `moving` is true, the family's variables get these `results`."""

    moving: int
    results: dict[int, Bits]


class Frames:
    """A solver for one step from an old state to a new one, to which `Ic3` adds its lemmas.

    No move is loaded that changes or contradicts a `fixed` value.
    """

    def __init__(self, part: Moves, fixed: Mapping[int, int], deadline: Deadline) -> None:
        self._part, self._fixed = part, fixed
        self._cyclic = part.has_later_parents
        self._deadline = deadline
        self._numbering = Numbering()
        self.sat = Sat(deadline)
        self.old: dict[int, Bits] = {}
        self._new: dict[int, Bits] = {}
        self._flipping: dict[int, int] = defaultdict(self._numbering.selector)
        self._retired: list[int] = []
        self._families: dict[Family, _LoadedFamily] = {}
        self._restricted = cache(lambda family: family.given(fixed))
        self._no_flips = self._numbering.selector()
        self._an_earlier_family_moves = self._numbering.selector()

    def selector(self) -> int:
        """Return a fresh selector literal, which enables clauses while it is assumed."""
        while self._retired:
            self.sat.add([-self._retired.pop()])
        return self._numbering.selector()

    def retire(self, selector: int) -> None:
        """Make a selector false for good.

        The clause is added only with the next selector, so that the model can be read until then.
        """
        self._retired.append(selector)

    def _bits(self, variable: int) -> Bits:
        return self._numbering.bits(self._part.sizes[variable])

    def _before(self, variable: int) -> Bits:
        if variable not in self.old:
            self.old[variable] = self._bits(variable)
            self.sat.add_all(self.old[variable].exactly_one())
        return self.old[variable]

    def _after(self, variable: int) -> Bits:
        if variable not in self._new:
            flipped = self._load_flips(variable)
            if self._part.families:
                self._new[variable] = self._flipped_or_moved(variable, flipped)
            else:
                self._new[variable] = flipped
        return self._new[variable]

    def _load(self, turn: Turn) -> tuple[dict[int, Bits], list[int]]:
        """Load a turn from the old state, and return its results and all its SAT variables."""
        before = [self._before(x) for x in turn.sets]
        results = {x: self._bits(x) for x in turn.sets}
        tested = [self._before(x) for x in turn.tests]
        variables = turn.variables([*before, *results.values(), *tested], self._numbering)
        self.sat.add_all(renumber(turn.template.clauses, variables))
        return results, variables

    def _flips(self, variable: int) -> Flips:
        return self._part.flips[variable].given(self._fixed).essential

    def _load_flips(self, variable: int) -> Bits:
        part = self._part
        results, _ = self._load(flip_turn(part.sizes, self._flips(variable), self._deadline))
        if self._cyclic:
            # Flips run from the end of the part back, so none shares a step with a later parent's.
            flipping = self._flipping[variable]
            self.sat.add_all(self.old[variable].same_as(results[variable], unless=[flipping]))
            for parent in part.later_parents(variable):
                self.sat.add([-flipping, -self._flipping[parent]])
        return results[variable]

    def _flipped_or_moved(self, variable: int, flipped: Bits) -> Bits:
        new = self._bits(variable)
        changing = filter(None, map(self._restricted, self._part.changing.get(variable, ())))
        families = list(map(self._load_family, changing))
        changed = [family.moving for family in families]
        clauses = new.exactly_one()
        clauses += flipped.same_as(new, unless=[self._no_flips])
        clauses += self.old[variable].same_as(new, unless=[-self._no_flips, *changed])
        for moving, results in families:
            if variable in results:
                clauses += results[variable].same_as(new, unless=[-moving])
        self.sat.add_all(clauses)
        return new

    def _load_family(self, family: Family) -> _LoadedFamily:
        if family not in self._families:
            turn = family_turn(self._part.sizes, family, self._deadline)
            results, variables = self._load(turn)
            moving = turn.moving(variables)
            self._families[family] = _LoadedFamily(moving, results)
            self._move_alone(moving)
        return self._families[family]

    def _move_alone(self, moving: int) -> None:
        """Forbid this family to move in the same step as a flip or another family."""
        earlier, earlier_or_this = self._an_earlier_family_moves, self._numbering.selector()
        self.sat.add_all([[-moving, self._no_flips], [-moving, -earlier]])
        self.sat.add_all([[-moving, earlier_or_this], [-earlier, earlier_or_this]])
        self._an_earlier_family_moves = earlier_or_this

    def outside(self, region: Region) -> Clause:
        """Return a clause that says that the old state is not in the cube."""
        return unmet(region.items(), self._before)

    def entering(self, region: Region) -> dict[int, Change]:
        """Return assumptions that put the new state in the cube, with the value each excludes."""
        literals = {}
        for x, values in region.items():
            bits = self._after(x)
            for value in members(full(bits.size) ^ values):
                literals[-bits.equals(value)] = Change(x, value)
        return literals

    def predecessor(self, region: Region) -> Region:
        """Return a cube of old states that all step into `region` as the solver's model does.

        The solver must just have found `entering(region)` satisfiable.
        """
        model = self.sat.model(self._numbering.top)
        made = self._family_move(model) or self._flips_into(region, model)
        found = dict(region)
        for move in made:
            for x in (*dict(move.sets), *move.frees):
                found.pop(x, None)
        return dict(conjoin([*found.items(), *(each for move in made for each in move.needs)]))

    def _old_values(self, variables: Iterable[int], model: list[int]) -> dict[int, int]:
        return {x: self.old[x].read(model) for x in variables}

    def _family_move(self, model: list[int]) -> list[Move]:
        for family, (moving, results) in self._families.items():
            if model[moving - 1] > 0:
                old = self._old_values(family.sets + family.tests, model)
                step = tuple(Change(x, bits.read(model)) for x, bits in results.items())
                return [next(m.at(old) for m in family.moves if m.makes(step) and m.applies(old))]
        return []

    def _flips_into(self, region: Region, model: list[int]) -> list[Move]:
        made = []
        for x, values in region.items():
            if not values >> self.old[x].read(model) & 1:
                flips = self._flips(x)
                old = self._old_values((x, *flips.parents), model)
                made.append(flips.move_to(old, self._new[x].read(model)))
        return made
