"""Rules as their author wrote them, and the orders of values that they give.

A rule stands for all the rows of a conditional preference table that meet its conditions. The order
in a row is the transitive closure of all the rules that apply there.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from logicpref.base.masks import closure, mask_of, members
from logicpref.base.problems import Place
from logicpref.model.cpnet.move import Move
from logicpref.model.domain.conditions import Condition, Conditions, Context, meets
from logicpref.model.domain.variable import Direction

Order = tuple[int, ...]
"""For each value of a variable, the set of values below it, as a bit mask."""

Tiers = tuple[tuple[int, ...], ...]
"""Groups of values, best first."""


@dataclass(frozen=True, slots=True)
class Rule:
    """Where the conditions hold, each tier of the variable's values beats the later tiers.

    An `otherwise` rule has no conditions, and applies where no ordinary rule of its variable does.
    The flips of its own order hold regardless of the variables that it `frees`. If that order was
    given as a `direction`, the tiers are those of `Variable.tiers`.
    """

    variable: int
    tiers: Tiers
    conditions: Conditions = ()
    otherwise: bool = False
    place: Place | None = field(default=None, compare=False)
    comment: str = field(default="", compare=False)
    frees: tuple[int, ...] = ()
    direction: Direction | None = None

    def order(self, size: int) -> Order:
        """Return its own order, for a variable with so many values."""
        below = [0] * size
        lower = 0
        for tier in reversed(self.tiers):
            for value in tier:
                below[value] = lower
            lower |= mask_of(tier)
        return tuple(below)

    def moves(self, siblings: Sequence["Rule"]) -> Iterator[Move]:
        """Yield a flip from each tier to the later ones. `siblings` are its variable's rules."""
        unless = tuple(rule.conditions for rule in ordinary(siblings)) if self.otherwise else ()
        lower = mask_of(value for tier in self.tiers for value in tier)
        for tier in self.tiers[:-1]:
            lower &= ~mask_of(tier)
            needs = (*self.conditions, Condition(self.variable, mask_of(tier)))
            yield Move(needs, (Condition(self.variable, lower),), unless=unless)


def ordinary(rules: Iterable[Rule]) -> list[Rule]:
    """Return the rules that are not `otherwise` rules."""
    return [rule for rule in rules if not rule.otherwise]


def parents_in(rules: Iterable[Rule]) -> tuple[int, ...]:
    """Return the variables that these rules test."""
    return tuple(dict.fromkeys(parent for rule in rules for parent, _ in rule.conditions))


def applying(rules: Sequence[Rule], context: Context) -> list[Rule]:
    """Return those of one variable's rules that apply in a context."""
    found = [rule for rule in ordinary(rules) if meets(context, rule.conditions)]
    return found or [rule for rule in rules if rule.otherwise]


def combined(orders: Iterable[Order], size: int) -> Order:
    """Return the transitive closure of some orders, each of which is transitive."""
    distinct = set(orders)
    if len(distinct) == 1:
        return distinct.pop()
    union = [0] * size
    for order in distinct:
        union = [known | below for known, below in zip(union, order)]
    return closure(union)


def above(order: Order, values: int) -> int:
    """Return the set of values that the order puts above some member of a set."""
    return mask_of(value for value, below in enumerate(order) if below & values)


def above_itself(order: Order) -> int | None:
    """Return a value that shows the order to have a cycle, or None if it has none."""
    return next((value for value, below in enumerate(order) if below >> value & 1), None)


def chain(rules: Sequence[Rule], size: int, top: int, bottom: int) -> list[Rule]:
    """Return the fewest of these rules that together put `top` above `bottom`, or else none."""
    orders = [(rule, rule.order(size)) for rule in rules]
    paths: list[tuple[int, list[Rule]]] = [(top, [])]
    seen = 0
    for value, path in paths:
        for rule, order in orders:
            if order[value] >> bottom & 1:
                return [*path, rule]
            paths += [(lower, [*path, rule]) for lower in members(order[value] & ~seen)]
            seen |= order[value]
    return []
