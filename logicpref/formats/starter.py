"""Writes a starter model for a catalogue: its variables, and commented rules to choose from.

The model states no preference. It ends in `indifferent to the rest`, so that a variable plays no
part in who beats whom until it has a rule. Each offer is one line, which is valid by itself once
its `#` is removed. No other comment starts with a keyword, so none can be mistaken for an offer.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from logicpref.base.errors import CsvError
from logicpref.base.phrases import count
from logicpref.base.problems import Place
from logicpref.model.cpnet.spelling import braced
from logicpref.model.domain.numbers import text_of
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.units import with_unit
from logicpref.model.domain.variable import unit_statement
from logicpref.tables.profiles import LeftOut, NameProfile, NumberProfile, profiles
from logicpref.tables.table import Table

_WIDTH = 100
_WIDEST_OFFER = 160  # an offer cannot be wrapped, as it must be taken up by removing one #
_IN_THE_PRIORITY = 3  # variables; enough to show both a > b and a tier

_HOW_TO_USE = """\
# Remove the # before each line that says what you want, and change it to suit you.
# A 'prefer' line says which values are better, the best first. Take at most one for a variable.
# A 'require' or 'forbid' line rules items out. The orders and numbers below are only examples."""


class Starter(NamedTuple):
    """The `text` of a starter model, the names of its `variables`, and `notes` for the user."""

    text: str
    variables: list[str]
    notes: list[str]


def starter_model(table: Table) -> Starter:
    """Return a starter model with a variable for each column that describes the items."""
    found = profiles(table)
    used = [each for each in found if not isinstance(each, LeftOut)]
    left_out = list(dict.fromkeys((e.name, e.reason) for e in found if isinstance(e, LeftOut)))
    notes = [*table.notes, *(note for each in found for note in each.notes)]
    if not used:
        reasons = " ".join(f"{quote(name)}: {reason}" for name, reason in left_out[:8])
        message = f"no column tells the items apart. {reasons}"
        raise CsvError(message.rstrip(), Place(table.file), "no-data")
    title = (
        f"# What you want from the {count(len(table), 'item')} of {quote(Path(table.file).name)}."
    )
    sections: list[Iterable[str]] = [
        [title, _HOW_TO_USE],
        *(_numbers(each) if isinstance(each, NumberProfile) else _names(each) for each in used),
        _priority([each.name for each in sorted(used, key=lambda e: isinstance(e, NameProfile))]),
        _left_out(left_out),
        [
            "# A variable plays no part in who beats whom until it has a rule.",
            "indifferent to the rest",
        ],
    ]
    text = "\n\n".join(filter(None, map("\n".join, sections))) + "\n"
    return Starter(text, [each.name for each in used], notes)


def _numbers(column: NumberProfile) -> Iterator[str]:
    name = quote(column.name)
    least, low, middle, high, most = map(text_of, column.quartiles)
    span = f"from {with_unit(least, column.unit)} to {with_unit(most, column.unit)}"
    yield f"numbers {name}  # {span}{_missing(column.missing, ', and ')}"
    if column.unit:
        yield unit_statement(column.name, column.unit)
    yield from (f"# prefer {name}: {order}" for order in ("lower", "higher", f"near {middle}"))
    # A bound at an end of the column is strict, or it would rule nothing out.
    yield f"# require {name} {'<' if high == most else '<='} {high}"
    yield f"# require {name} {'>' if low == least else '>='} {low}"


def _names(column: NameProfile) -> Iterator[str]:
    name, values = quote(column.name), list(map(quote, column.rows_of))
    yield _wrapped(f"var {name}:", values) + _missing(column.missing, "  # ")
    orders = [values, values[::-1]] if len(values) == 2 else [values]
    offers = [f"# prefer {name}: {' > '.join(order)}" for order in orders]
    if len(offers[0]) <= _WIDEST_OFFER:
        yield from offers
    else:
        yield "# These are too many to offer an order. One that you write should name them all."
    first, second, *_ = map(quote, sorted(column.rows_of, key=lambda v: -column.rows_of[v]))
    if len(values) == 2:
        yield from (f"# require {name} = {value}" for value in values)
    else:
        yield f"# require {name} in {braced([first, second])}"
        yield f"# forbid {name} = {first}"


def _missing(rows: int, lead: str) -> str:
    return f"{lead}missing for {count(rows, 'item')}" if rows else ""


def _wrapped(start: str, values: Sequence[str]) -> str:
    """Return a list that goes on after a trailing comma wherever its line is full."""
    lines = [start]
    for value in values:
        if len(lines[-1]) + len(value) + len(" ,") > _WIDTH and lines[-1] != start:
            lines.append(" ")
        lines[-1] += f" {value},"
    return "\n".join(lines).removesuffix(",")


def _priority(names: Sequence[str]) -> Iterator[str]:
    first, *others = map(quote, names[:_IN_THE_PRIORITY])
    if others:
        yield "# Once these have rules, this says that the first one outweighs the others."
        yield f"# priority {first} > {braced(others) if len(others) > 1 else others[0]}"


def _left_out(columns: Sequence[tuple[str, str]]) -> Iterator[str]:
    if columns:
        yield "# These columns are not variables, though a given condition can still test them."
    yield from (f"#   The column {quote(name)}: {reason}" for name, reason in columns)
