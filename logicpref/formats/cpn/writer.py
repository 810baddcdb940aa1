"""Writes a model, or any part of one, as `.cpn` text that reads back equal."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise, starmap
from math import isnan

from logicpref.model.constraints.protocol import Constraint
from logicpref.model.constraints.spelling import ConstraintSpelling
from logicpref.model.cpnet.rules import Rule
from logicpref.model.cpnet.spelling import braced
from logicpref.model.cpnet.statements import NetStatement, PriorityRule
from logicpref.model.domain.numbers import number_text, text_of
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.variable import Variable, unit_statement
from logicpref.model.model import Model, Query
from logicpref.model.parts.cases import Feature
from logicpref.model.parts.comparisons import NO_CASE, NONE_OF_THESE
from logicpref.model.parts.utility import Slope, Spread


def _error(error: float | None) -> str:
    return "" if error is None else f" error {number_text(error)}"


def _keyword(variable: Variable) -> str:
    if variable.numeric_domain:
        return "numbers"
    return "labels" if variable.label else "var"


class Writer(ConstraintSpelling):
    """Writes one model as `.cpn` text, whole or in parts. A `point` is an outcome as codes."""

    def __init__(self, model: Model) -> None:
        super().__init__(model.space, model.totals, model.cases.features)
        self._model = model

    def text(self) -> str:
        """Return the whole model, with a blank line between its kinds of statement."""
        model = self._model
        sections: list[Iterable[str]] = [
            (f"# {line}" for line in model.comment.splitlines()),
            self._declarations(),
            map(self._feature, model.cases.features),
            self._kinds(),
            map(self._commented, model.net.rules),
            map(self._commented, model.net.statements[len(model.net.rules) :]),
            self._totals(),
            map(self.constraint, model.constraints),
            self.utility(),
            map(self._spread, model.spreads),
            (f"outcome {quote(name)} = {self.outcome(p)}" for name, p in model.named.items()),
            map(self._query, model.queries),
            self._cases(),
            self._comparisons(),
            self._solutions(),
        ]
        return "\n\n".join(filter(None, map("\n".join, sections))) + "\n"

    def outcome(self, point: Sequence[int]) -> str:
        """Return an outcome with its values by position, or by name if the model has labels."""
        if not self._has_labels:
            return "(" + ", ".join([words[code] for words, code in zip(self.values, point)]) + ")"
        return self.by_name(point)

    def by_name(self, point: Sequence[int]) -> str:
        """Return an outcome so that it reads the same in any order of the declarations."""
        if not self._has_labels:
            return "(" + ", ".join(self.setting(x, code) for x, code in enumerate(point)) + ")"
        return braced(
            self.names[x] if variable.label else self.setting(x, code)
            for x, (variable, code) in enumerate(zip(self.space.variables, point))
            if code or not variable.label
        )

    def brief(self, point: Sequence[int]) -> str:
        """Return an outcome's name, or else its values or its changes to a named one if shorter."""
        if tuple(point) in self._names_by_point:
            return self._names_by_point[tuple(point)]
        forms = [self.outcome(point)]
        for base, name in list(self._names_by_point.items())[:50]:
            changes = [self.setting(x, code) for x, code in enumerate(point) if code != base[x]]
            forms.append(f"{name} with ({', '.join(changes)})")
        return min(forms, key=len)

    def constraint(self, constraint: Constraint) -> str:
        """Return a constraint's statement."""
        return constraint.text(self)

    def _totals(self) -> Iterator[str]:
        for total in self._model.totals:
            for conditions, amount in total.parts:
                yield f"total {quote(total.name)}: {text_of(amount)}{self._if(conditions)}"

    def utility(self) -> Iterator[str]:
        """Yield the statements of the utility."""
        model = self._model
        for at, (conditions, amount) in enumerate(model.utility):
            worth = number_text(amount) + _error(model.term_errors.get(at))
            yield f"utility {self.conditions(conditions)}: {worth}"
        for slope in model.slopes:
            worth = f"{number_text(slope.amount)} per unit{slope.segment_text()}"
            scope = self._if(slope.conditions) + _error(slope.error)
            yield f"utility {self.names[slope.variable]}: {worth}{scope}"
        if model.worth_of_none is not None:
            yield f"utility none: {number_text(model.worth_of_none)}"

    def _spread(self, spread: Spread) -> str:
        part, deviation, shift, taste = spread
        subject, amount = "none", number_text(deviation)
        if isinstance(part, Slope):
            subject = self.names[part.variable]
            amount += f" per unit{part.segment_text()}{self._if(part.conditions)}"
            taste = None if taste == self.space.names[part.variable] else taste
        elif part:
            subject = self.conditions(part.conditions)
        amount += f" shift {number_text(shift)}" if shift else ""
        return f"spread {subject}: {amount}" + ("" if taste is None else f" with {quote(taste)}")

    def pair(self, better: Sequence[int], worse: Sequence[int], *, tie: bool = False) -> str:
        """Return `better > worse`, or `better ~ worse` for a tie."""
        return f"{self.outcome(better)} {'~' if tie else '>'} {self.outcome(worse)}"

    @cached_property
    def _has_labels(self) -> bool:
        return any(variable.label for variable in self.space.variables)

    @cached_property
    def _names_by_point(self) -> dict[tuple[int, ...], str]:
        return {point: quote(name) for name, point in reversed(list(self._model.named.items()))}

    def _declarations(self) -> Iterator[str]:
        space = self.space
        for keyword, run in groupby(range(len(space)), key=lambda x: _keyword(space[x])):
            if keyword != "var":
                yield f"{keyword} " + ", ".join(self.names[x] for x in run)
            else:
                yield from map(self._var, run)
        yield from starmap(unit_statement, space.units.items())
        for x, (low, high) in self._model.ranges.items():
            yield f"range {self.names[x]}: {low:f} to {high:f}"  # trailing zeros set its resolution
        for name, variable in zip(self.names, space.variables):
            if variable.bins:
                yield f"bins {name}: {', '.join(map(number_text, variable.bins))}"
        for x, weight in self._model.distance_weights.items():
            yield f"distance {self.names[x]}: {weight}"

    def _var(self, x: int) -> str:
        separator = " < " if self.space[x].ordered else ", "
        return f"var {self.names[x]}: {separator.join(self.values[x])}"

    def _kinds(self) -> Iterator[str]:
        for (kind, owner), members in self._model.stated_kinds().items():
            of = "" if owner is None else f" of {quote(owner)}"
            yield f"kind {quote(kind)}{of}: {', '.join(map(quote, members))}"

    def _feature(self, feature: Feature) -> str:
        values = (" < " if feature.kind == "ordered" else ", ").join(map(quote, feature.values))
        if values.lower() == "number":
            values = f'"{values}"'
        unit = f"\n{unit_statement(feature.name, feature.unit)}" if feature.unit else ""
        return f"feature {quote(feature.name)}: {values or 'number'}{unit}"

    def _commented(self, statement: NetStatement) -> str:
        comment = statement.comment if isinstance(statement, Rule | PriorityRule) else ""
        return self.statement(statement) + (comment and f"  # {comment}")

    def _query(self, query: Query) -> str:
        better, worse = (self.brief(self.space.point(o)) for o in (query.better, query.worse))
        expect = f" expect {query.expect.replace('_', ' ')}" if query.expect else ""
        return f"query {better} > {worse}{expect}"

    def _cases(self) -> Iterator[str]:
        cases = self._model.cases
        for name, row in zip(cases.names, cases.values):
            settings = ", ".join(
                f"{quote(feature.name)} = {feature.spelled(value)}"
                for feature, value in zip(cases.features, row.tolist())
                if not isnan(value)
            )
            yield f"case {quote(name)}" + (f" ({settings})" if settings else "")

    def _comparisons(self) -> Iterator[str]:
        data = self._model.choices
        has_none = data.has_none().tolist()
        for start, stop in pairwise([*data.starts().tolist(), len(data)]):
            better, others = data.better[start].tolist(), data.worse[start:stop].tolist()
            others += [better] * data.twins.item(start)
            if len(others) == 1 and not has_none[start]:
                text = f"compare {self.pair(better, others[0], tie=data.tie.item(start))}"
            else:
                text = f"choose {self._alternative(better)} over "
                text += ", ".join(map(self._alternative, others))
            yield text + self._options(data.case.item(start), data.weight.item(start))

    def _solutions(self) -> Iterator[str]:
        for case, point, weight in self._model.cases.solutions:
            yield f"solution {self.outcome(point)}{self._options(case, weight)}"

    def _alternative(self, point: Sequence[int]) -> str:
        return "none" if point[0] == NONE_OF_THESE else self.outcome(point)

    def _options(self, case: int, weight: float) -> str:
        within = "" if case == NO_CASE else f" in {quote(self._model.cases.names[case])}"
        return within + ("" if weight == 1 else f" weight {number_text(weight)}")
