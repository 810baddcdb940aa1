"""The SAT side of IC3: one step, and the regions that each frame excludes.

In the step any variables may flip at once, so long as each is allowed to by the old values and
they can be put in an order that moves a child before its parent. A question about a region then
needs only the tables of the variables that it names, so tables are loaded on first use and the
solver stays small however large the net is.
"""

from logicpref.model.bits import full, members
from logicpref.reasoning.proofs import Region
from logicpref.reasoning.sat.clauses import Bits, move_clauses, renumber
from logicpref.reasoning.shrink import Part
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause, Sat


class Frames:
    def __init__(self, part: Part, deadline: Deadline) -> None:
        self._part = part
        self._position = {x: at for at, x in enumerate(part)}
        self._cyclic = any(map(self._later_parents, part))
        self._deadline = deadline
        self.sat = Sat(deadline)
        self.top = 0
        self.old: dict[int, Bits] = {}
        self._new: dict[int, Bits] = {}
        self._flips: dict[int, int] = {}
        self._retired: list[int] = []

    def switch(self) -> int:
        """A fresh SAT variable, which turns clauses on while it is assumed."""
        while self._retired:
            self.sat.add([-self._retired.pop()])
        self.top += 1
        return self.top

    def retire(self, switch: int) -> None:
        """Turn a switch off for good. That waits for the next one, to keep the model readable."""
        self._retired.append(switch)

    def _bits(self, variable: int) -> Bits:
        bits = Bits(self.top, self._part[variable].size)
        self.top = bits.end
        return bits

    def before(self, variable: int) -> Bits:
        if variable not in self.old:
            self.old[variable] = self._bits(variable)
            self.sat.add_all(self.old[variable].exactly_one())
        return self.old[variable]

    def after(self, variable: int) -> Bits:
        if variable not in self._new:
            table = self._part[variable]
            old, new = self.before(variable), self._bits(variable)
            self._new[variable] = new
            blocks = [old, new, *map(self.before, table.parents)]
            variables = [v for bits in blocks for v in bits.variables()]
            self.sat.add_all(renumber(move_clauses(table, self._deadline), variables))
            self._order_flips(variable, old, new)
        return self._new[variable]

    def _order_flips(self, variable: int, old: Bits, new: Bits) -> None:
        """Flips run from the end of the part back, so none may share a step with a later parent."""
        if not self._cyclic:
            return
        flipping = self._flipping(variable)
        self.sat.add_all([flipping, -old.equals(v), new.equals(v)] for v in range(old.size))
        for parent in self._later_parents(variable):
            self.sat.add([-flipping, -self._flipping(parent)])

    def _later_parents(self, variable: int) -> list[int]:
        at = self._position[variable]
        return [p for p in self._part[variable].parents if self._position[p] > at]

    def _flipping(self, variable: int) -> int:
        if variable not in self._flips:
            self._flips[variable] = self.switch()
        return self._flips[variable]

    def outside(self, region: Region) -> Clause:
        """A clause that says the old state is not in the region."""
        return [
            literal for x, values in region.items() for literal in self.before(x).outside(values)
        ]

    def entering(self, region: Region) -> dict[int, tuple[int, int]]:
        """Assumptions that put the new state in the region, each with the value it rules out."""
        literals = {}
        for x, values in region.items():
            bits = self.after(x)
            for value in members(full(bits.size) ^ values):
                literals[-bits.equals(value)] = (x, value)
        return literals

    def predecessor(self, region: Region) -> Region:
        """After a yes to `entering`: old states that all step into the region as this one does."""
        model = self.sat.model(self.top)
        found = dict(region)
        for x, values in region.items():
            if not values >> self.old[x].read(model) & 1:
                for needed in (x, *self._part[x].parents):
                    found[needed] = 1 << self.old[needed].read(model)
        return found
