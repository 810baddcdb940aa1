"""What a net can state besides rules: priorities, trade-offs and indifference, all coded."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from logicpref.base.masks import full
from logicpref.base.problems import Place
from logicpref.model.cpnet.rules import Rule
from logicpref.model.domain.conditions import Conditions
from logicpref.model.domain.space import Space


@dataclass(frozen=True, slots=True)
class PriorityRule:
    """Where the conditions hold, a flip of a variable in one tier may also free the later tiers."""

    tiers: tuple[tuple[int, ...], ...]
    conditions: Conditions = ()
    place: Place | None = field(default=None, compare=False)
    comment: str = field(default="", compare=False)

    def variables(self) -> list[int]:
        return [x for tier in self.tiers for x in tier]

    def freeing(self) -> Iterator[tuple[int, frozenset[int]]]:
        """Yield each variable above the last tier, with the variables that it frees."""
        later = frozenset(self.variables())
        for tier in self.tiers[:-1]:
            later = later.difference(tier)
            for x in tier:
                yield x, later


class Trade(NamedTuple):
    """One variable of a trade-off, with its value on each side."""

    variable: int
    better: int
    worse: int


@dataclass(frozen=True, slots=True)
class TradeOffRule:
    """Where the conditions hold, one move makes all the `trades`, and `frees` other variables."""

    trades: tuple[Trade, ...]
    conditions: Conditions = ()
    frees: tuple[int, ...] = ()
    place: Place | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Indifference:
    """These values of a variable, given as a bit mask, are equally good.

    It holds `by_default` if it comes from `indifferent to the rest`.
    """

    variable: int
    values: int
    place: Place | None = field(default=None, compare=False)
    by_default: bool = field(default=False, compare=False)


MovingStatement = Rule | PriorityRule | TradeOffRule
NetStatement = MovingStatement | Indifference


def indifferent_to_the_rest(
    space: Space, statements: Iterable[NetStatement], place: Place | None
) -> list[Indifference]:
    """Return an indifference for each variable that no statement orders, trades or tests."""
    settled = set()
    for each in statements:
        if isinstance(each, Indifference):
            if each.values == full(space.sizes[each.variable]):
                settled.add(each.variable)
            continue
        settled.update(x for x, _ in each.conditions)
        if isinstance(each, TradeOffRule):
            settled.update(trade.variable for trade in each.trades)
        elif isinstance(each, Rule):
            settled.add(each.variable)
    rest = (x for x in range(len(space)) if x not in settled)
    return [Indifference(x, full(space.sizes[x]), place, by_default=True) for x in rest]
