"""What an interview asks, is told, and ends with."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from logicpref.model.domain.numbers import Value
from logicpref.model.domain.space import Outcome
from logicpref.tables.results import Columns, Tabular, columns_of, if_any

Name = str | Outcome
"""An item's id, or without a catalogue, the outcome itself."""
Choice = Literal["a", "b", "=", "skip"]
CHOICES = get_args(Choice)


class Reply(NamedTuple):
    """A question, and its answer. As a list, it survives JSON."""

    a: Name
    b: Name
    answer: Choice


@dataclass(frozen=True)
class Question:
    """Is `a` or `b` the better? `first` and `second` are their outcomes, with their `totals`."""

    a: Name
    b: Name
    first: Outcome
    second: Outcome
    totals: tuple[Mapping[str, Value], Mapping[str, Value]]


@dataclass(frozen=True)
class Finalist:
    """`chance` is that of being the best of all.

    `pros` and `cons` are the variables that speak for it and against it, the weightiest first:
    beside the pick, or for the pick, beside the next one.
    """

    name: Name
    outcome: Outcome
    chance: float
    pros: tuple[str, ...]
    cons: tuple[str, ...]
    totals: Mapping[str, Value]


class ShortList(tuple[Finalist, ...], Tabular):
    """A tuple with a `Finalist` for each of the best few. The first is the pick."""

    def _columns(self) -> Columns:
        return [
            *if_any("name", [each.name if isinstance(each.name, str) else None for each in self]),
            ("chance", [each.chance for each in self]),
            *columns_of([each.totals for each in self]),
            *columns_of([each.outcome for each in self]),
        ]
