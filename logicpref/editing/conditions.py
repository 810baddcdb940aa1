"""Conditions that are typed or picked one at a time, as in the studio's field Given.

`offers` lists what could be meant while the user types. `with_typed` reads the finished text, and
adds it to the earlier conditions in place of those that it supersedes.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from logicpref.base.errors import InputError
from logicpref.formats.cpn.source import Source
from logicpref.formats.cpn.syntax import Test, parse
from logicpref.model.cpnet.spelling import membership
from logicpref.model.domain.intervals import COMPARATORS
from logicpref.model.domain.numbers import is_grouped_price, measure_of
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.variable import LABEL_VALUES
from logicpref.model.model import Model

_OFFERED = 100  # nobody scrolls further, when typing narrows the list
_PLAIN = re.compile(r'([^<>=!"{}]+?)\s*([<>!]?=|[<>])\s*([^<>=!"{}]+)')
_NEXT_CONDITION = re.compile(r",\s+(?=[^,{}]*[<>={])")
_SIGNS = re.compile(r'[\s"=]+')


def offers(model: Model, typed: str) -> list[str]:
    """Return the conditions that have every word of the typed text.

    One that ends in a space is only an opening such as `price <= `, which still needs its number.
    """
    words = _SIGNS.split(typed.casefold())
    matching = (each for each in _all_offers(model) if all(w in each.casefold() for w in words))
    return list(islice(matching, _OFFERED))


def _all_offers(model: Model) -> Iterator[str]:
    for total in model.totals:
        yield from _bounds(total.name)
    for variable in model.space.variables:
        names = [*variable.index, *variable.value_kinds]
        yield from (f"{quote(variable.name)} = {quote(name)}" for name in names)
        if variable.is_numeric or variable.ordered:
            yield from _bounds(variable.name)
    for kind in model.space.label_kinds:
        yield from (f"{quote(kind)} = {value}" for value in LABEL_VALUES)
    for feature in model.cases.features:
        values = list(map(quote, feature.values)) or [""]
        yield from (f"{quote(feature.name)} = {value}" for value in values)


def _bounds(name: str) -> list[str]:
    return [f"{quote(name)} <= ", f"{quote(name)} >= "]


def with_typed(givens: Sequence[str], typed: str, model: Model | None) -> list[str]:
    """Return the givens with the typed conditions, or raise `InputError` if there are none.

    A text that is no condition stands for the one offer that it matches.
    """
    try:
        added = _conditions_in(typed.strip(), model)
    except InputError as error:
        if re.search(r"[<>={]", typed) or model is None:
            raise InputError(error.problems[0].message) from None
        added = [_one_offer(model, typed.strip())]
    kept = list(givens)
    for text in added:
        text = _in_declared_case(model, text) if model else text
        (new,) = _tests(text)
        kept = [old for old in kept if old != text and not _supersedes(new, old)] + [text]
    return kept


def _in_declared_case(model: Model, text: str) -> str:
    """Return a condition with its name as the model spells it, if they differ only in case."""
    (test,) = _tests(text)
    names = [*model.space.names, *model.cases.feature_index, *(each.name for each in model.totals)]
    names += model.space.label_kinds
    alike = [name for name in names if name.casefold() == test.name.casefold()]
    if len(alike) != 1 or alike[0] == test.name:
        return text
    return re.sub(re.escape(test.name), lambda _: alike[0], text, count=1)


def _one_offer(model: Model, typed: str) -> str:
    found = offers(model, typed)
    complete = [each for each in found if not each.endswith(" ")]
    ending = f"= {quote(typed)}".casefold()
    exact = [each for each in complete if each.casefold().endswith(ending)]
    if len(exact) == 1 or len(found) == len(complete) == 1:
        return (exact or complete)[0]
    if found:
        raise InputError(f"{typed!r} fits more than one condition. Pick one from the list.")
    raise InputError(f"no value is called {typed!r}. Pick one, or type a condition with =, < or >.")


def _tests(text: str) -> list[Test]:
    tests: list[Test] = parse(Source("given", 1, text), "given")
    return tests


def _conditions_in(text: str, model: Model | None) -> list[str]:
    """Return each condition of a text, spelled so that it can be parsed by itself."""
    try:
        tests = _tests(text)
    except InputError:
        text = ", ".join(map(_with_quotes, _NEXT_CONDITION.split(text)))
        tests = _tests(text)
    ordered = {v.name.casefold(): v for v in (model.space.variables if model else ()) if v.ordered}
    for test in tests:  # a bad bound must not replace a good limit
        if test.relation in COMPARATORS and test.name.casefold() in ordered:
            ordered[test.name.casefold()].passing(test.of_value)
        elif test.relation in COMPARATORS:
            measure_of(str(test.values[0]))
    return list(map(_spelled, tests)) if len(tests) > 1 else [text.removesuffix(",")]


def _with_quotes(text: str) -> str:
    """Add the quotes that a file would need, as in `colour = light blue` or `price < $1,200`."""
    if not (found := _PLAIN.fullmatch(text)):
        return text
    name, sign, value = found.groups()
    value = value.replace(",", "") if is_grouped_price(value) else value
    with suppress(InputError):
        _tests(bare := f"{quote(name)} {sign} {value}")
        return bare
    return f"{quote(name)} {sign} {quote(value)}"


def _spelled(test: Test) -> str:
    name, values = quote(str(test.name)), [quote(str(value)) for value in test.values]
    if test.relation in COMPARATORS:
        return f"{name} {test.relation} {values[0]}"
    return membership(name, values, inside=test.relation == "in")


def _supersedes(new: Test, text: str) -> bool:
    """Return whether a new condition takes the place of an earlier one.

    Exclusions add up, and a lower and an upper limit make a range if some number lies in it.
    """
    try:
        (old,) = _tests(text)
    except (InputError, ValueError):
        return False  # a recovery file may hold any text, which the user can still remove
    relations = {old.relation, new.relation}
    if old.name != new.name or ("not in" in relations and "in" not in relations):
        return False
    if "in" in relations or old.relation[0] == new.relation[0]:
        return True
    lower, upper = (old, new) if old.relation[0] == ">" else (new, old)
    with suppress(InputError):
        (least, unit), (most, other_unit) = (measure_of(str(t.values[0])) for t in (lower, upper))
        if unit and other_unit and unit != other_unit:
            return False
        return least > most or (least == most and relations != {"<=", ">="})
    return False
