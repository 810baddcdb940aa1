"""Which outcomes the constraints allow, as tests and as clauses."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from logicpref.arguments import require_type
from logicpref.errors import InfeasibleError
from logicpref.model.arrays import Bools, Codes, Floats
from logicpref.model.conditions import Condition, meets, rows_meeting
from logicpref.model.constraints import Constraint
from logicpref.model.masks import full, only
from logicpref.model.model import Model
from logicpref.model.move import Change, after
from logicpref.model.space import Point, Space, canonical
from logicpref.phrases import listing
from logicpref.solvers.bits import Bits, Numbering, unmet
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.maxsat import WEIGHT_RESOLUTION, best_model
from logicpref.solvers.sat import Clause, Sat


class Feasibility:
    """The constraints that bind in one problem. A given value forbids the variable's others."""

    def __init__(self, space: Space, constraints: Sequence[Constraint] = ()) -> None:
        self.space = space
        self.constraints = constraints

    @classmethod
    def of(cls, model: Model, given: Mapping[str, str | float] | None = None) -> "Feasibility":
        """`given` may name variables and features, and give a number for a variable with bins."""
        given = {} if given is None else given
        require_type("given", given, Mapping, "a dict of values")
        space, cases = model.space, model.cases
        features = {n: v for n, v in given.items() if canonical(n) in cases.feature_index}
        fixed = []
        for name, value in given.items():
            if name not in features:
                x = space.find(name)
                code = space[x].code(space[x].binned(str(value)))
                others = full(space.sizes[x]) ^ 1 << code
                fixed.append(Constraint((Condition(x, others),), given=True))
        problem = cases.problem(features)
        return cls(space, [*fixed, *(c for c in model.constraints if c.binds(problem))])

    def allows(self, point: Sequence[int]) -> bool:
        return not any(meets(point, constraint.conditions) for constraint in self.constraints)

    def allowed(self, outcomes: Codes) -> Bools:
        allowed = np.ones(len(outcomes), dtype=bool)
        for constraint in self.constraints:
            allowed &= ~rows_meeting(outcomes, constraint.conditions)
        return allowed

    @cached_property
    def touching(self) -> list[list[Constraint]]:
        """The constraints that mention each variable."""
        found: list[list[Constraint]] = [[] for _ in self.space.variables]
        for constraint in self.constraints:
            for x, _ in constraint.conditions:
                found[x].append(constraint)
        return found

    def broken_by(self, point: Point, change: Change) -> list[Constraint]:
        """The constraints that a feasible outcome would break after this change."""
        if not self.touching[change.variable]:
            return []
        changed = after(point, (change,))
        return [c for c in self.touching[change.variable] if meets(changed, c.conditions)]

    @cached_property
    def bits(self) -> list[Bits]:
        numbering = Numbering()
        return [numbering.bits(size) for size in self.space.sizes]

    @property
    def width(self) -> int:
        """The number of SAT variables that hold an outcome."""
        return self.bits[-1].end

    def avoid(self, conditions: Iterable[tuple[int, int]]) -> Clause:
        """The clause that says these conditions do not all hold."""
        return unmet(conditions, self.bits.__getitem__)

    def other_than(self, point: Sequence[int]) -> Clause:
        return [-bits.equals(value) for bits, value in zip(self.bits, point)]

    def domains(self) -> list[Clause]:
        return [clause for bits in self.bits for clause in bits.exactly_one()]

    def clauses(self) -> list[Clause]:
        return [*self.domains(), *(self.avoid(c.conditions) for c in self.constraints)]

    def read(self, model: list[int]) -> Point:
        return tuple([bits.read(model) for bits in self.bits])

    def require_some(self, deadline: Deadline) -> None:
        """Raise `InfeasibleError`, naming a minimal clash, if nothing is feasible."""
        if not self.constraints or Sat(deadline, self.clauses()).solve():
            return
        switches = dict(enumerate(self.constraints, self.width + 1))
        sat = Sat(deadline, self.domains())
        sat.add_all([-switch, *self.avoid(c.conditions)] for switch, c in switches.items())
        clash = [switches[switch] for switch in sorted(sat.minimal_core(list(switches)))]
        raise InfeasibleError(
            f"nothing is feasible, because of {listing(map(self.cite, clash), 40)}. "
            "Without any one of these, the rest could hold.",
            tuple(constraint.place for constraint in clash if constraint.place),
        )

    def cite(self, constraint: Constraint) -> str:
        if constraint.given:
            ((x, others),) = constraint.conditions
            value = only(full(self.space.sizes[x]) ^ others)
            return f"the given {self.space.describe([(x, value)])}"
        if constraint.place:
            return f"{constraint.place.file}:{constraint.place.line}"
        names = " and ".join(self.space.names[x] for x, _ in constraint.conditions)
        return f"the constraint on {names}"

    def cheapest(
        self, costs: Floats, deadline: Deadline, skip: Sequence[Point] = ()
    ) -> Point | None:
        """The feasible outcome, not one to `skip`, whose values' costs sum to the least."""
        free = self.space.least(costs)
        if self.allows(free) and free not in skip:
            return free
        hard = [*self.clauses(), *map(self.other_than, skip)]
        if not Sat(deadline, hard).solve():
            return None
        scale = WEIGHT_RESOLUTION / (float(np.ptp(costs)) or 1)
        soft = [
            ([-bits.equals(value)], round(cost * scale))
            for bits, own in zip(self.bits, np.split(costs, self.space.offsets[1:]))
            for value, cost in enumerate((own - own.min()).tolist())
        ]
        return self.read(best_model(hard, soft, self.width, deadline))
