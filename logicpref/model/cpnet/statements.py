"""What a net can state besides rules: priorities, trade-offs and indifference, all coded."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from logicpref.base.problems import Place
from logicpref.model.cpnet.rules import Rule
from logicpref.model.domain.conditions import Conditions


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
