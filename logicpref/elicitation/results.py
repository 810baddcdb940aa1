"""The records of an interview that its caller sees: questions, replies and the short list."""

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
    """The two sides of a question, and the answer. It can be stored as a JSON list."""

    a: Name
    b: Name
    answer: Choice


@dataclass(frozen=True)
class Question:
    """Asks whether `a` or `b` is better.

    `first` and `second` are their outcomes, and `totals` has the model's totals for each of the
    two.
    """

    a: Name
    b: Name
    first: Outcome
    second: Outcome
    totals: tuple[Mapping[str, Value], Mapping[str, Value]]


@dataclass(frozen=True)
class Finalist:
    """One entry of the short list.

    Attributes:
        name: The item's id, or without a catalogue, the outcome.
        outcome: The value of each variable.
        chance: The chance that it is the best of all.
        pros: The variables that speak for it beside the pick, the weightiest first. The pick itself
            is compared with the next best.
        cons: The variables that speak against it, likewise.
        totals: The value of each of the model's totals.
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
