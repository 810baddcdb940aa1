"""Conditions as a Python program writes them: a value, a list of values, or text like `"< 16"`.

`tests_in` parses such a specification into `ValueTest` objects, and `spec_of` writes one.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from logicpref.base.arguments import require_items
from logicpref.base.errors import InputError
from logicpref.base.masks import members
from logicpref.base.names import canonical
from logicpref.model.domain.intervals import ValueTest, tests_for
from logicpref.model.domain.numbers import Value
from logicpref.model.domain.variable import Variable


class Tests(tuple[ValueTest, ...]):
    """A specification that has been parsed already, as those from the command line are."""


ConditionSpec = Value | Collection[Value] | Tests
"""What one variable or total should be."""

_Name = TypeVar("_Name")

_COMPARISON = re.compile(r"\s*([<>!]=|[<>])(.*)", re.DOTALL)
_NEXT_COMPARISON = re.compile(r",(?=\s*[<>!])")


def tests_in(spec: ConditionSpec, names: Collection[str] = ()) -> Sequence[ValueTest]:
    """Return tests that must all pass. Text that is among the values' `names` is no comparison."""
    if isinstance(spec, Tests):
        return spec
    if isinstance(spec, str) and canonical(spec) not in names and _COMPARISON.fullmatch(spec):
        return list(map(_comparison, _NEXT_COMPARISON.split(spec)))
    if isinstance(spec, str) or not isinstance(spec, Iterable):
        return [ValueTest("in", (spec,))]
    require_items("values", spec)
    return [ValueTest("in", tuple(spec))]


def _comparison(text: str) -> ValueTest:
    found = _COMPARISON.fullmatch(text)
    if found is None:
        raise InputError(f"{text.strip()!r} is not a comparison such as '< 16' or '!= 16'.")
    return ValueTest("not in" if found[1] == "!=" else found[1], (found[2].strip(),))


def spec_for(variable: Variable, values: int) -> ConditionSpec:
    """Return a set of a variable's values in a form that `tests_in` reads."""
    if variable.numeric_domain is None:
        return one_or_several(variable.values, members(values))
    return spec_of(tests_for(variable.numeric_domain.intervals(values)) or [])


def spec_of(tests: Sequence[ValueTest]) -> ConditionSpec:
    """Return tests that must all pass as a value, a tuple, or text such as `">= 5, < 9"`."""
    if len(tests) == 1 and tests[0].relation == "in":
        return one_or_several(tests[0].values, range(len(tests[0].values)))
    parts = []
    for relation, values in tests:
        groups = [values] if relation == "in" else [(value,) for value in values]
        parts += [ValueTest(relation, group).written() for group in groups]
    return ", ".join(parts)


def one_or_several(names: Sequence[_Name], codes: Sequence[int]) -> _Name | tuple[_Name, ...]:
    return names[codes[0]] if len(codes) == 1 else tuple(names[code] for code in codes)
