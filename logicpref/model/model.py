"""`Model`: everything that a set of files states.

A model is immutable. Methods such as `including` and `with_constraints` return a changed copy,
which shares the finite abstraction of the original so that its moves are not compiled again.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np

from logicpref.base.arguments import require_items, require_type
from logicpref.base.arrays import Codes, Floats, Ints, logistic
from logicpref.base.errors import InputError
from logicpref.base.names import canonical
from logicpref.base.phrases import count, suggest
from logicpref.base.problems import Place, Problem
from logicpref.model.constraints.protocol import Constraint
from logicpref.model.cpnet.abstraction import FiniteAbstraction
from logicpref.model.cpnet.named_statements import NamedStatement, by_names
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.recoding import Recoding
from logicpref.model.domain.numbers import text_of
from logicpref.model.domain.space import Outcome, OutcomeLike, Point, Space
from logicpref.model.domain.taxonomy import members_by_kind
from logicpref.model.domain.variable import AnyNumber, Ordered
from logicpref.model.parts.cases import Cases
from logicpref.model.parts.comparisons import NO_CASE, NONE_OF_THESE, Comparisons
from logicpref.model.parts.totals import Total
from logicpref.model.parts.utility import Slope, Spread, Term, utilities


@dataclass(frozen=True)
class Query:
    """A `query` statement: is `better > worse` entailed? `expect` is the expected verdict."""

    better: Outcome
    worse: Outcome
    expect: str | None = None
    place: Place | None = field(default=None, compare=False)
    names: tuple[str | None, ...] = field(default=(None, None), compare=False)
    """How each of the two was spelled, if that was by a name."""

    def unmet_by(self, verdict: str) -> Problem | None:
        """Return a warning if this verdict is the opposite of the one that was expected."""
        if self.expect is None or verdict in (self.expect, "unknown"):
            return None
        message = f"expected {self.expect}, but it is {verdict}.".replace("_", " ")
        return Problem(message, self.place, "failed-expectation")


@dataclass(frozen=True, repr=False)
class Model:
    """A space of outcomes, with all that is known about it. Get one from `load` or `build`.

    The public members are `variables`, `units`, `rules`, `parents`, `outcomes`, `queries`,
    `notes`, `summary` and `encode`. The others are coded, and private to the package.

    Attributes:
        queries: The `query` statements, each with `better`, `worse` and `expect`.
        notes: What the reader has to tell, such as rows of a table that it set aside.
        net: The CP-net, with its priorities, trade-offs and indifferences.
        comparisons: The observed pairs.
        constraints: The hard constraints.
        named: The named outcomes.
        cases: The features, the past cases and their known solutions.
        utility, slopes: The terms of an additive utility, and its terms per unit of a number.
        spreads: How people differ from that utility.
        distance_weights: The weight of each variable in the weighted Hamming distance.
        totals: The derived sums, such as a price.
        ranges: The two ends of the range of each `numbers` variable that has one.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build({"wine": ["red", "white"]}, [lp.Prefer("wine", ["red", "white"])])
        >>> model.variables
        {'wine': ('red', 'white')}
        >>> model.summary()
        '1 variable, 1 rule'
    """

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
    totals: tuple[Total, ...] = ()
    slopes: tuple[Slope, ...] = ()
    term_errors: Mapping[int, float] = field(default_factory=dict)
    """The standard errors of learned terms, by their positions in `utility`."""
    worth_of_none: float | None = None
    ranges: Mapping[int, tuple[Decimal, Decimal]] = field(default_factory=dict)
    with_none: Comparisons | None = None
    """The pairs that have none of these on one side. Only a utility has a use for them."""
    spreads: tuple[Spread, ...] = ()

    @classmethod
    def of(cls, net: Net) -> "Model":
        """Return the model that holds just this net."""
        nothing = net.space.stack([])
        return cls(net, Comparisons.of(nothing, nothing))

    @property
    def space(self) -> Space:
        return self.net.space

    @cached_property
    def abstraction(self) -> FiniteAbstraction:
        """The finite net on which every search runs, whatever numbers a question has."""
        return FiniteAbstraction(self.net)

    @property
    def variables(self) -> dict[str, tuple[str, ...]]:
        """Each variable's values, in the order that positional outcomes and codes follow.

        A `numbers` variable has those that the model names, in a tuple that `build` knows. An
        ordered variable has an `Ordered` tuple.
        """
        return {
            v.name: AnyNumber(map(text_of, v.numeric_domain.breakpoints))
            if v.numeric_domain
            else (Ordered if v.ordered else tuple)(v.values)
            for v in self.space.variables
        }

    @property
    def units(self) -> dict[str, str]:
        """The unit of each variable that has one, in the form that `build` takes."""
        return dict(self.space.units)

    @cached_property
    def choices(self) -> Comparisons:
        """The `comparisons`, together with the pairs that have the no-choice alternative."""
        return self.comparisons.merged(self.with_none) if self.with_none else self.comparisons

    def with_choices(self, choices: Comparisons) -> "Model":
        """Return the model with these observations in place of its own."""
        if not (has_none := choices.has_none()).any():
            return self._with_same_moves(comparisons=choices, with_none=None)
        return self._with_same_moves(comparisons=choices[~has_none], with_none=choices[has_none])

    def with_cases(self, kept: Ints) -> "Model":
        """Return the model with only these cases and their feedback, and that which is in none."""
        cases, number = self.cases, np.full(len(self.cases) + 1, NO_CASE - 1)
        number[kept], number[NO_CASE] = np.arange(len(kept)), NO_CASE
        choices = self.choices[number[self.choices.case] >= NO_CASE]
        renumbered = (each._replace(case=int(number[each.case])) for each in cases.solutions)
        fewer = Cases(
            cases.features,
            tuple(cases.names[case] for case in kept),
            cases.values[kept],
            tuple(each for each in renumbered if each.case >= NO_CASE),
        )
        choices = replace(choices, case=number[choices.case].astype(np.int32))
        return self._with_same_moves(cases=fewer).with_choices(choices)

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
    def outcomes(self) -> dict[str, dict[str, Any]]:
        """The named outcomes."""
        return {name: self.space.decode(point) for name, point in self.named.items()}

    def point(self, outcome: OutcomeLike) -> Point:
        """Return the codes of an outcome in any form. Its numbers must have codes already."""
        if not isinstance(outcome, str):
            return self.space.point(outcome)
        if canonical(outcome) not in self.named:
            raise InputError(f"there is no outcome {outcome!r}. {suggest(outcome, self.named)}")
        return self.named[canonical(outcome)]

    def outcome(self, outcome: OutcomeLike) -> dict[str, Any]:
        """Return an outcome in any form as a dict. Unlike `point`, this takes any numbers."""
        if isinstance(outcome, str) or self.space.holds_codes(outcome):
            return self.space.decode(self.point(outcome))
        space = self.space.opened()
        return space.decode(space.point(outcome))

    def including(self, outcomes: Iterable[OutcomeLike]) -> "Model":
        """Return the same model, with a code for each number in these outcomes."""
        unnamed = (outcome for outcome in outcomes if not isinstance(outcome, str))
        return self.in_space(self.space.extended_by(lambda space: list(map(space.point, unnamed))))

    def in_space(self, space: Space) -> "Model":
        """Return the same model in another space, which has a breakpoint at each number in use."""
        if space is self.space:
            return self
        recoding = Recoding(self.space, space)

        def recoded(parts: Iterable[Any]) -> tuple[Any, ...]:
            return tuple(p._replace(conditions=recoding.conditions(p.conditions)) for p in parts)

        solutions = tuple(s._replace(point=recoding.point(s.point)) for s in self.cases.solutions)
        return self._with_same_moves(
            net=recoding.net(self.net),
            comparisons=self.comparisons.mapped(recoding.rows),
            with_none=self.with_none and self.with_none.mapped(recoding.rows),
            constraints=tuple(each.recoded(recoding.conditions) for each in self.constraints),
            named={name: recoding.point(point) for name, point in self.named.items()},
            cases=replace(self.cases, solutions=solutions),
            utility=recoded(self.utility),
            slopes=recoded(self.slopes),
            spreads=tuple(s._replace(part=s.part and recoded([s.part])[0]) for s in self.spreads),
            totals=tuple(replace(total, parts=recoded(total.parts)) for total in self.totals),
        )

    def with_constraints(self, constraints: Iterable[Constraint]) -> "Model":
        return self._with_same_moves(constraints=tuple(constraints))

    def _with_same_moves(self, **changes: Any) -> "Model":
        """Like `dataclasses.replace`, but the finite abstraction is not made again."""
        model = replace(self, **changes)
        vars(model)["abstraction"] = self.abstraction
        return model

    @property
    def has_utility(self) -> bool:
        return bool(self.utility or self.slopes)

    @property
    def utility_parts(self) -> tuple[Term | Slope, ...]:
        """The terms and the slopes of the utility, and those in which people differ."""
        return (*self.utility, *self.slopes, *(each.part for each in self.spreads if each.part))

    @cached_property
    def utility_variables(self) -> set[int]:
        """The variables that the `utility_parts` use."""
        used = {x for part in self.utility_parts for x, _ in part.conditions}
        return used.union(part.variable for part in self.utility_parts if isinstance(part, Slope))

    def utilities(self, outcomes: Codes) -> Floats:
        """Return each row's utility. The no-choice alternative has its own, or else NaN."""
        is_none = outcomes[:, 0] == NONE_OF_THESE
        if is_none.any():
            worths = np.full(len(outcomes), self.worth_of_none, dtype=float)
            worths[~is_none] = self.utilities(outcomes[~is_none])
            return worths
        worths = utilities(self.utility, outcomes)
        for slope in self.slopes:
            worths += slope.worths(self.space, outcomes)
        return worths

    def chance(self, first: OutcomeLike, second: OutcomeLike) -> float | None:
        """Return the logit probability that the first is chosen, or None without a utility."""
        if not self.has_utility:
            return None
        model = self.including([first, second])
        worths = model.utilities(model.encode([first, second]))
        return float(logistic(worths[:1] - worths[1:])[0])

    def encode(self, outcomes: Iterable[OutcomeLike]) -> Codes:
        """Return outcomes as an array with a row each, of the position of each variable's value."""
        if isinstance(outcomes, np.ndarray):
            return self.space.encode(outcomes)
        require_items("outcomes", outcomes)
        return self.space.stack([self.point(outcome) for outcome in outcomes])

    def places(self) -> list[Place]:
        """Return where its variables, statements, constraints and queries stand in files."""
        parts: Iterable[Any] = (*self.space.variables, *self.net.statements, *self.constraints)
        return [part.place for part in (*parts, *self.queries) if part.place]

    def stated_kinds(self) -> dict[tuple[str, str | None], list[str]]:
        """Return the direct members of each kind, by its name and its variable or feature.

        A kind of labels has None in place of a variable.
        """
        grouped = [variable for variable in self.space.variables if variable.kinds]
        trees: dict[str | None, Iterable[tuple[str, tuple[str, ...]]]] = {
            None: [(v.name, v.kinds[-1]) for v in grouped if v.label]
        }
        trees |= {v.name: zip(v.values, v.kinds) for v in grouped if not v.label}
        trees |= {f.name: zip(f.values, f.kinds) for f in self.cases.features}
        return {
            (kind, owner): members
            for owner, leaves in trees.items()
            for kind, members in members_by_kind(leaves).items()
        }

    def counts(self) -> dict[str, int]:
        """Return how many statements of each kind the model holds."""
        return {
            "variable": len(self.space),
            "kind": len(self.stated_kinds()),
            "rule": len(self.net.rules),
            "priority": len(self.net.priorities),
            "trade-off": len(self.net.trade_offs),
            "indifference": len(self.net.indifferences),
            "total": len(self.totals),
            "constraint": len(self.constraints),
            "named outcome": len(self.named),
            "query": len(self.queries),
            "comparison": len(self.choices),
            "feature": len(self.cases.features),
            "case": len(self.cases),
            "solution": len(self.cases.solutions),
            "utility term": len(self.utility) + len(self.slopes) + (self.worth_of_none is not None),
            "spread": len(self.spreads),
        }

    def summary(self) -> str:
        """Return a line that counts the statements of each kind."""
        return ", ".join(count(number, noun) for noun, number in self.counts().items() if number)

    def _repr_html_(self) -> str:
        from logicpref.views.notebook import model_html

        return model_html(self)

    def __repr__(self) -> str:
        return f"<Model: {self.summary()}>"


def require_model(*models: Model) -> None:
    for model in models:
        require_type("a model", model, Model, "what load, loads or build returns")
