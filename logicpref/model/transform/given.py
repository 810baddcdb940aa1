"""Applies what a caller gives with a question: fixed values, limits, and the problem's features.

Each condition on a variable, a kind or a total becomes one more constraint, so no search needs a
separate notion of what is given. The features decide which of the model's own constraints apply.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

import numpy as np

from logicpref.base.arguments import require_type
from logicpref.base.arrays import Floats
from logicpref.base.errors import InputError
from logicpref.base.masks import full
from logicpref.base.names import canonical, position
from logicpref.model.constraints.atoms import GivenTest, TotalTest
from logicpref.model.constraints.formula import requirement
from logicpref.model.constraints.kinds import as_label, kind_passing
from logicpref.model.constraints.nogood import Nogood
from logicpref.model.constraints.protocol import Constraint
from logicpref.model.domain.condition_specs import ConditionSpec, tests_in
from logicpref.model.domain.conditions import Condition
from logicpref.model.domain.intervals import COMPARATORS, Interval, ValueTest
from logicpref.model.domain.numbers import Value, text_of
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import LABEL_VALUES, Variable
from logicpref.model.model import Model
from logicpref.model.parts.totals import Total

Given = Mapping[str, ConditionSpec]
"""For some variables, totals and features: a value, a list of values, or text such as `"< 16"`."""


def conditioned_on(model: Model, given: Given | None) -> Model:
    """Return the model with the constraints that apply, and one for each given condition."""
    features = features_in(model, given)
    tests = [(name, test) for name, test in _tests(model, given) if name not in features]

    def constraints(space: Space) -> list[Constraint]:
        return [_constraint(space, model.totals, name, test) for name, test in tests]

    wider = model.in_space(model.space.extended_by(constraints))
    problem = model.cases.problem(features)
    binding = binding_in(problem, wider.constraints)
    return wider.with_constraints([*constraints(wider.space), *binding])


def range_constraint(model: Model, x: int, numbers: Iterable[Decimal] | None = None) -> Constraint:
    """Return the constraint that keeps a variable to its range, or to these numbers of it.

    The numbers must have codes.
    """
    whole = Interval(*model.ranges[x], has_low=True, has_high=True)
    allowed = [whole] if numbers is None else map(Interval.point, numbers)
    domain = model.space.numeric_domains[x]
    low, high = map(text_of, model.ranges[x])
    label = f"the range of {model.space.names[x]} ({low} to {high})"
    return Nogood((Condition(x, full(len(domain)) ^ domain.mask(allowed)),), label=label)


def binding_in(problem: Floats, constraints: Iterable[Constraint]) -> list[Constraint]:
    """Return the constraints that apply in a coded problem, as they are there."""
    return list(filter(None, (constraint.in_problem(problem) for constraint in constraints)))


def declared_in(model: Model, given: Given | None) -> Given:
    """Return the conditions on the model's own variables, kinds, totals and features.

    The others may test further columns of a catalogue.
    """
    require_type("given", given, Mapping | None, "a dict of values")
    names = {*model.space.names, *model.cases.feature_index, *(each.name for each in model.totals)}
    names.update(model.space.label_kinds)
    return {name: spec for name, spec in (given or {}).items() if canonical(str(name)) in names}


def features_in(model: Model, given: Given | None) -> dict[str, Value]:
    """Return the values that are given for features of the problem."""
    features = {}
    for name, test in _tests(model, given):
        if name in model.cases.feature_index:
            if test.relation != "in" or len(test.values) != 1:
                raise InputError(f"{name} is a feature of the problem, so give it just one value.")
            features[name] = test.values[0]
    return features


def fixed_by(model: Model, given: Given | None) -> dict[str, Value]:
    """Return the variables that are given just one value, each with that value."""
    fixed = {}
    space = model.space.opened()
    for name, (relation, values) in _tests(model, given):
        if name in space.index and relation == "in" and len(values) == 1:
            variable = space[space.index[name]]
            codes = variable.codes(_as_listed(variable, values[0]))
            if len(codes) == 1:
                fixed[name] = variable.value(codes[0])
    return fixed


def _tests(model: Model, given: Given | None) -> Iterator[tuple[str, ValueTest]]:
    require_type("given", given, Mapping | None, "a dict of values")
    listed = {variable.name: variable.index for variable in model.space.variables}
    listed |= {feature.name: feature.index for feature in model.cases.features}
    listed |= {total.name: {} for total in model.totals}
    listed |= {kind: {} for kind in model.space.label_kinds}
    names = dict.fromkeys(listed, 0)
    for name, spec in (given or {}).items():
        position(name, names, "there is no variable")
        yield from ((canonical(name), test) for test in tests_in(spec, listed[canonical(name)]))


def _constraint(space: Space, totals: Sequence[Total], name: str, test: ValueTest) -> Constraint:
    """Return the constraint that forbids the opposite of one given condition."""
    try:
        if name in space.label_kinds:
            test = test._replace(values=tuple(_as_listed(as_label(name), v) for v in test.values))
            needed = kind_passing(space, name, test)
            return replace(requirement(space, needed), given=GivenTest(name, test))
        if name not in space.index:
            total = [total.name for total in totals].index(name)
            opposite = TotalTest.of(total, test.negated())
            return Nogood((), given=GivenTest(name, test), total_tests=(opposite,))
        variable = space[space.index[name]]
        for value in test.values:
            variable.require_clear(value)
        if test.relation not in COMPARATORS:
            test = test._replace(values=tuple(_as_listed(variable, value) for value in test.values))
        others = Condition(space.index[name], variable.passing(test.negated()))
    except InputError as error:
        if name in str(error):
            raise
        raise InputError(f"the given {name}: {error}", code=error.problems[0].code) from None
    return Nogood((others,), given=GivenTest(name, test))


def _as_listed(variable: Variable, value: Value) -> Value:
    """Return the listed value that a Python number stands for, or the bin that it falls in.

    True and False stand for `yes` and `no`. A kind stays as it is.
    """
    if isinstance(value, bool | np.bool_) and variable.index.keys() == set(LABEL_VALUES):
        return LABEL_VALUES[bool(value)]
    if variable.numeric_domain or canonical(str(value)) in variable.value_kinds:
        return value
    return variable.values[variable.codes(str(value))[0]]
