"""Reads a column's cells as names, as yes and no, or as the values of a variable.

Letter case and spacing play no part in a match. Numbers are read by `decimals.py`.
"""

import re
from bisect import bisect_right
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.base.errors import CsvError
from logicpref.base.problems import Place
from logicpref.model.domain.numbers import readings_with_unit
from logicpref.model.domain.units import converted
from logicpref.model.domain.variable import Variable, unit_statement
from logicpref.model.transform.alignment import UNSEEN
from logicpref.model.transform.units import ColumnUnit
from logicpref.tables.decimals import is_unfilled, numbers
from logicpref.tables.measures import Numbers
from logicpref.tables.table import Column, cell_text, normalized

MISSING = -2
TRUTH = {
    **dict.fromkeys(["1", "1.0", "1,0", "true", "t", "yes", "y", "x"], 1),
    **dict.fromkeys(["0", "0.0", "0,0", "false", "f", "no", "n"], 0),
}
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?: [0-9:]+)?")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_ANY_DATE = re.compile(
    rf"(\d{{1,4}}([-/.])\d\d?\2\d{{1,4}}|\d\d?[- ]{_MONTH}[- ]\d{{2,4}}|{_MONTH} \d\d?, \d{{4}})"
    r"([ T]\d\d?:.*)?",
    re.IGNORECASE,
)


def is_date(text: str) -> bool:
    """Return whether a text is a date as in ISO 8601, perhaps with a time. Those sort as text."""
    return _DATE.fullmatch(text) is not None


def holds_dates(column: Column) -> bool:
    """Return whether every filled cell is such a date."""
    return all(is_date(level) or not level or is_unfilled(level) for level in column.levels)


def looks_like_dates(column: Column) -> bool:
    """Do as `holds_dates` does, but also for dates that do not sort as text, such as `1/3/2024`."""
    return all(_ANY_DATE.fullmatch(cell) or not cell or is_unfilled(cell) for cell in column.levels)


def normalized_id(text: str) -> str:
    """Normalize an id. A spreadsheet or pandas may write the id 7 as `7.0`, so those are equal."""
    return re.sub(r"^([0-9]+)[.,]0+$", r"\1", normalized(text))


def factorize(column: Column, *, sort: bool = False) -> tuple[list[str], Ints]:
    """Return the distinct values of a column, and each row's index into them or `MISSING`.

    Cells that are equal as ids are one value, which gets its commonest spelling.
    """
    counts = np.bincount(column.codes, minlength=len(column.levels)).tolist()
    keys = list(map(normalized_id, column.levels))
    spellings: dict[str, Counter[str]] = {}
    for key, level, times in zip(keys, column.levels, counts):
        if key and times:
            spellings.setdefault(key, Counter())[level] += times
    number = {key: at for at, key in enumerate(sorted(spellings) if sort else spellings)}
    names = [spellings[key].most_common(1)[0][0] for key in number]
    return names, np.array([number.get(key, MISSING) for key in keys], dtype=np.int32)[column.codes]


def flags(column: Column) -> Ints:
    """Return each row as 1 for yes, 0 for no, or `MISSING`. Any other cell is an error."""
    found = np.array([TRUTH.get(normalized(v), UNSEEN) if v else MISSING for v in column.levels])
    if (found == UNSEEN).any():
        raise column.error(found[column.codes] == UNSEEN, "{} is not 1, 0, true, false, yes or no.")
    return np.asarray(found[column.codes])


def is_flag(column: Column) -> bool:
    """Return whether every filled cell is a way to write yes or no."""
    return all(normalized(level) in TRUTH for level in column.levels if level)


def is_yes_or_no(variable: Variable) -> bool:
    """Return whether a variable has exactly two values, one for yes and one for no."""
    values = variable.values
    return len(values) == 2 and {TRUTH.get(normalized(value)) for value in values} == {0, 1}


class Matches(NamedTuple):
    """How the levels of a column match a variable.

    Attributes:
        codes: For each level, the code of its listed value, or `MISSING` or `UNSEEN`.
        numbers: For each level, its number, if it was read as one.
        notes: Notes on numbers that had two readings, or were converted.
        read_in: The unit of those numbers. It is the variable's own if that is stated or its values
            are listed, and otherwise the column's.
    """

    codes: list[int]
    numbers: list[Decimal | None]
    notes: list[str]
    read_in: ColumnUnit


def match_levels(column: Column, variable: Variable) -> Matches:
    """Match each level with a variable's values: by its text first, then by its number or bin."""
    by_text: dict[str, int] = {}
    by_measure: dict[tuple[Decimal, str | None], int] = {}
    for code, value in enumerate(variable.index):
        by_text.setdefault(normalized(cell_text(value)), code)
        if measure := _measure(value):
            by_measure.setdefault(measure, code)
    if not variable.numeric_domain and is_yes_or_no(variable):
        truths = [TRUTH[normalized(value)] for value in variable.values]
        by_text = {word: truths.index(truth) for word, truth in TRUTH.items()} | by_text
    named = {
        level: match
        for level in (column.levels if by_text else ())
        if (match := variable.index.get(level, by_text.get(normalized(level)))) is not None
    }
    unit = variable.measured_in if variable.has_stated_unit or variable.index else None
    by_number: dict[Decimal, int] = {}
    if variable.units_of_values and not unit:  # values such as $5 and 10% have no common unit
        measures = ((level, _measure(level)) for level in column.levels)
        named = {level: by_measure[m] for level, m in measures if m and m in by_measure} | named
    else:
        for (number, own), code in by_measure.items():
            by_number.setdefault(converted(number, own, unit) if own and unit else number, code)
    found = Numbers([None] * len(column.levels), [], ColumnUnit())
    if variable.numeric_domain or variable.bins or by_number:
        found = numbers(column, skipped=named, unit=unit)
    if found.read_in.is_mixed and found.read_in.unit and variable.index:
        raise CsvError(
            f"the column {column.name} is in several units, and the model lists bare numbers for "
            f"it. Say which unit those are in, as in "
            f"{unit_statement(variable.name, found.read_in.unit)!r}.",
            Place(column.file),
        )

    def code_of(level: str, number: Decimal | None) -> int:
        if number is None:
            return named.get(level, UNSEEN) if level else MISSING
        if variable.bins:
            return bisect_right(variable.bins, float(number))
        return by_number.get(number, UNSEEN)

    return Matches(list(map(code_of, column.levels, found.of_levels)), *found)


def _measure(text: str) -> tuple[Decimal, str | None] | None:
    """Return the number that a text is with a decimal point, and its unit; or else None."""
    ways, unit = readings_with_unit(text)
    return (ways["."], unit) if "." in ways else None
