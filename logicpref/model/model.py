"""`Model`: everything that a set of files states."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from logicpref.arguments import require_items, require_type
from logicpref.errors import InputError
from logicpref.model.arrays import Codes
from logicpref.model.cases import Cases
from logicpref.model.comparisons import Comparisons
from logicpref.model.constraints import Constraint
from logicpref.model.named import NamedStatement, by_names
from logicpref.model.net import Net
from logicpref.model.space import OutcomeLike, Point, Space, canonical
from logicpref.model.utility import Term
from logicpref.phrases import count, suggest
from logicpref.problems import Place

Items = Mapping[str, OutcomeLike] | Iterable[OutcomeLike]
"""Outcomes by name, or just outcomes, which are then named by their numbers from 0."""


@dataclass(frozen=True)
class Query:
    """Is `better > worse` entailed? `expect` is the verdict that its author expects, if any."""

    better: Mapping[str, str]
    worse: Mapping[str, str]
    expect: str | None = None
    place: Place | None = field(default=None, compare=False)


@dataclass(frozen=True, repr=False)
class Model:
    """A space of outcomes with whatever is known about it. Get one from `load` or `build`."""

    net: Net
    comparisons: Comparisons
    constraints: tuple[Constraint, ...] = ()
    named: Mapping[str, Point] = field(default_factory=dict)
    queries: tuple[Query, ...] = ()
    cases: Cases = field(default_factory=Cases)
    utility: tuple[Term, ...] = ()
    distance_weights: Mapping[int, int] = field(default_factory=dict)
    asks_consistency: bool = field(default=False, compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)
    comment: str = field(default="", compare=False)

    @classmethod
    def of(cls, net: Net) -> "Model":
        """The model that holds just this net."""
        nothing = net.space.stack([])
        return cls(net, Comparisons.of(nothing, nothing))

    @property
    def space(self) -> Space:
        return self.net.space

    @property
    def variables(self) -> dict[str, tuple[str, ...]]:
        """Each variable's values, in the order that positional outcomes and codes follow."""
        return {variable.name: variable.values for variable in self.space.variables}

    @property
    def parents(self) -> dict[str, tuple[str, ...]]:
        """The variables that each variable's rules mention."""
        names = self.space.names
        return {names[x]: tuple(names[p] for p in found) for x, found in self.net.parents.items()}

    @property
    def rules(self) -> tuple[NamedStatement, ...]:
        """Its rules, priorities, trade-offs and indifferences, in the form that `build` takes."""
        return tuple(by_names(self.space, statement) for statement in self.net.statements)

    @property
    def outcomes(self) -> dict[str, dict[str, str]]:
        """The named outcomes."""
        return {name: self.space.decode(point) for name, point in self.named.items()}

    def point(self, outcome: OutcomeLike) -> Point:
        if not isinstance(outcome, str):
            return self.space.point(outcome)
        if canonical(outcome) not in self.named:
            raise InputError(f"there is no outcome {outcome!r}. {suggest(outcome, self.named)}")
        return self.named[canonical(outcome)]

    def encode(self, outcomes: Iterable[OutcomeLike]) -> Codes:
        """Outcomes as a code array: a row each, holding the position of each variable's value."""
        if isinstance(outcomes, np.ndarray):
            return self.space.encode(outcomes)
        require_items("outcomes", outcomes)
        return self.space.stack([self.point(outcome) for outcome in outcomes])

    def catalogue(self, items: Items | None) -> tuple[list[str], Codes]:
        """The names and codes of some items; by default, of the named outcomes."""
        if items is None:
            return list(self.named), self.space.stack(list(self.named.values()))
        if isinstance(items, Mapping):
            return list(items), self.encode(items.values())
        codes = self.encode(items)
        return [str(number) for number in range(len(codes))], codes

    def counts(self) -> dict[str, int]:
        """How many statements of each kind the model holds."""
        return {
            "variable": len(self.space),
            "rule": len(self.net.rules),
            "priority": len(self.net.priorities),
            "trade-off": len(self.net.trade_offs),
            "indifference": len(self.net.indifferences),
            "constraint": len(self.constraints),
            "named outcome": len(self.named),
            "query": len(self.queries),
            "comparison": len(self.comparisons),
            "feature": len(self.cases.features),
            "case": len(self.cases),
            "solution": len(self.cases.solutions),
            "utility term": len(self.utility),
        }

    def summary(self) -> str:
        return ", ".join(count(number, noun) for noun, number in self.counts().items() if number)

    def _repr_html_(self) -> str:
        from logicpref.views.notebook import model_html

        return model_html(self)

    def __repr__(self) -> str:
        return f"<Model: {self.summary()}>"


def require_model(*models: Model) -> None:
    for model in models:
        require_type("a model", model, Model, "what load, loads or build returns")
