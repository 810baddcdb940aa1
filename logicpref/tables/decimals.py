"""Reads a column's cells as numbers. Every reader of tables gets its numbers from here.

`1.299` and `1,299` each have two readings. The first of these that tells which mark is the decimal
one settles them:

1. Another cell of the same column, such as `999.50`.
2. The mark that the user stated. If it goes against the column's other numbers, there is a note.
3. The table's other columns of numbers, if they agree. One that may hold lists does not count.
4. In a comma-separated file, the custom that a point marks decimals.

The last two are only indirect evidence. They never make an amount of money a decimal, and they must
agree with the size of the column's other numbers. If nothing settles a cell, that is an error.
`measures.py` then brings the numbers to one unit.
"""

import math
import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

import numpy as np

from logicpref.base.arrays import Bools, Floats
from logicpref.base.errors import InputError, LimitError
from logicpref.base.phrases import Option
from logicpref.model.domain.numbers import (
    clear_text,
    has_two_readings,
    is_grouped_price,
    readings,
    readings_with_unit,
    text_of,
    unit_of,
    within_limits,
)
from logicpref.model.domain.units import UNITS, is_money
from logicpref.model.parts.cases import LARGEST_FEATURE
from logicpref.tables.measures import Numbers, in_one_unit
from logicpref.tables.table import DECIMAL_MARKS, Column, Notation, normalized

MOSTLY = 0.75
"""If this share of a column's cells are numbers, it is a column of numbers with some strays."""

_SPREADSHEET_ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
_NOT_AVAILABLE = {"na", "n/a", "nan", "null", "<na>", ".", *_SPREADSHEET_ERRORS}
_PLACEHOLDERS = {"-", "--", "\u2013", "\u2014", "?"}  # as people mark a cell that they cannot fill
_SIMPLE_NUMBER = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?")  # spares most cells a full parse
_LIST = re.compile(r"[1-9][0-9]{0,19}(?:,[1-9][0-9]{0,19})+")
_MARK_NAMES = {mark: name for name, mark in DECIMAL_MARKS.items()}


def numbers(column: Column, skipped: Container[str] = (), unit: str | None = None) -> Numbers:
    """Return the exact number of each level, in this `unit` or else in the column's commonest.

    `skipped` levels get none, but serve as evidence of the decimal mark.
    """
    found = _parsed(column, skipped, unit)
    for code, number in enumerate(found.of_levels):
        try:
            if number is not None:
                within_limits(number)
        except LimitError as error:
            raise column.error(column.codes == code, str(error)) from None
    return found


def floats(column: Column, unit: str | None = None) -> tuple[Floats, list[str]]:
    """Return each row's number, or NaN where it is blank, and notes. Any other cell is an error."""
    found, notes, _ = _parsed(column, (), unit)
    require_numbers(column, found)
    values = np.array([math.nan if number is None else float(number) for number in found])
    if (too_large := np.abs(values) > LARGEST_FEATURE).any():
        raise column.error(too_large[column.codes], f"{{}} is past {LARGEST_FEATURE:g}, the limit.")
    return values[column.codes], notes


def unit_of_column(column: Column) -> str | None:
    """Return the unit in which a column's numbers are read, if no other is asked for."""
    return _parsed(column, (), None).read_in.unit


def require_numbers(column: Column, found: Sequence[Decimal | None]) -> None:
    """Refuse the first filled cell whose level has no number in `found`."""
    wrong = np.array([bool(level) and each is None for level, each in zip(column.levels, found)])
    if wrong[column.codes].any():
        raise column.error(wrong[column.codes], "{} is not a number.")


def is_number(level: str) -> bool:
    """Return whether a cell, trimmed as by `cell_text`, can be read as a number."""
    return is_simple_number(level) or bool(readings(level))


def is_simple_number(level: str) -> bool:
    """Return whether a cell is only digits, perhaps with a sign and a point. It is a quick test."""
    return _SIMPLE_NUMBER.fullmatch(level) is not None


def without_na(column: Column) -> Column:
    """Return the column with a blank for each word for a missing number, such as `NA`."""
    return replace(column, levels=["" if is_na(level) else level for level in column.levels])


def is_na(cell: str) -> bool:
    """Return whether a cell is one of the ways in which programs write a missing number."""
    return cell.lower() in _NOT_AVAILABLE


def is_unfilled(cell: str) -> bool:
    """Return whether a catalogue's cell may stand for a blank, as `NA`, a dash and `?` do.

    In a survey, a dash is likelier to be a level of its own, such as no discount.
    """
    return cell in _PLACEHOLDERS or is_na(cell)


def without_unfilled(column: Column) -> Column:
    """Return the column with a blank for each cell that `is_unfilled`."""
    return replace(column, levels=["" if is_unfilled(level) else level for level in column.levels])


def marks_shown(levels: Iterable[str]) -> set[str]:
    """Return the decimal marks of the cells that can be read in only one way, such as `1.5`."""
    found = (readings(level) for level in levels if "." in level or "," in level)
    return {mark for ways in found if len(ways) == 1 for mark in ways}


def _parsed(column: Column, skipped: Container[str], unit: str | None) -> Numbers:
    ways: list[dict[str, Decimal]] = []
    units: list[str | None] = []
    for level in column.levels:
        own, own_unit = ({}, None) if level in skipped else readings_with_unit(level)
        ways.append(own)
        units.append(own_unit)
    is_ambiguous = np.array([len(own) > 1 and own["."] != own[","] for own in ways], dtype=bool)
    mark, notes = _decimal_mark(column, is_ambiguous) if is_ambiguous.any() else (".", [])
    other = "," if mark == "." else "."
    found = in_one_unit(column, [own.get(mark, own.get(other)) for own in ways], units, unit)
    return found._replace(notes=notes + found.notes)


def _decimal_mark(column: Column, is_ambiguous: Bools) -> tuple[str, list[str]]:
    """Return the mark for the levels that have two readings, and a note unless it is obvious."""
    ambiguous = [level for level, flag in zip(column.levels, is_ambiguous) if flag]
    stated = column.notation.stated_mark

    def noted(mark: str, reason: str) -> tuple[str, list[str]]:
        number = text_of(readings(ambiguous[0])[mark])
        return mark, [f"In {column.name}, {ambiguous[0]} is read as {number}, as {reason}."]

    own = {column.decimal_mark} if column.decimal_mark else marks_shown(column.levels)
    if len(own) == 1:
        (mark,) = own
        if stated in (None, mark) or column.decimal_mark:
            return mark, []
        return noted(mark, f"other cells of that column have a decimal {_MARK_NAMES[mark]}")
    if stated:
        if own or _suits_the_other_numbers(column.levels, ambiguous[0], stated):
            return stated, []
        doubt = "but it is far from that column's other numbers. Check it"
        return noted(stated, f"a decimal {_MARK_NAMES[stated]} was stated, {doubt}")
    if own:
        raise _ambiguity_error(
            column, is_ambiguous, ", as this column marks decimals with both . and ,"
        )
    if any(map(is_grouped_price, ambiguous)) and all("," in level for level in ambiguous):
        return ".", []

    elsewhere, doubtful = _marks_of_table(column.notation)
    if len(elsewhere) == 1:
        ((mark, witness),) = elsewhere.items()
        reason = f"the column {witness} has a decimal {_MARK_NAMES[mark]}"
    elif doubtful and not elsewhere:
        cause = f", as the commas in the column {doubtful} may mark decimals or separate a list"
        raise _ambiguity_error(column, is_ambiguous, cause)
    elif column.notation.assumes_point and not any("," in level for level in ambiguous):
        mark, reason = ".", "nothing in the table shows that a point marks thousands"
    else:
        raise _ambiguity_error(column, is_ambiguous)
    is_decimal = is_ambiguous & np.array([mark in level for level in column.levels])
    if is_decimal.any() and any(is_money(unit_of(level)) for level in column.levels):
        raise _ambiguity_error(column, is_decimal)
    if not _suits_the_other_numbers(column.levels, ambiguous[0], mark):
        raise _ambiguity_error(column, is_ambiguous)
    is_as_usual = len(elsewhere) == 1 and mark == "." and mark in ambiguous[0]
    return (mark, []) if is_as_usual else noted(mark, reason)


def _marks_of_table(notation: Notation) -> tuple[dict[str, str], str | None]:
    """Return the evidence of the table's columns of numbers.

    The result has each decimal mark that they show, with the name of one such column; and the name
    of a column that was not counted because its commas may as well separate a list, if any.
    """
    found: dict[str, str] = {}
    doubtful = None
    for at, (name, levels) in enumerate(notation.columns, 1):
        marks = marks_shown(levels)
        if not marks and any(is_grouped_price(each) and readings(each) for each in levels):
            marks = {"."}
        if not marks.difference(found):
            continue
        cells = [level for level in levels if level and not is_unfilled(level)]
        if sum(map(is_number, cells)) < MOSTLY * len(cells):
            continue
        if marks != {","} or not _may_hold_lists(name, cells, notation):
            found = dict.fromkeys(marks, name or str(at)) | found
        elif all(cell.count(",") < 2 for cell in cells):  # 12,15,18 leaves no doubt
            doubtful = doubtful or name or str(at)
    return found, doubtful


def _may_hold_lists(name: str, cells: Sequence[str], notation: Notation) -> bool:
    """Return whether a column's commas may separate whole numbers, as in the sizes `38,40`.

    A model's variable has one value in each cell. Without a model, nothing says which columns are
    in use, so the cells must also look like lists: ascending, or of equally long numbers.
    """
    if not notation.doubts_commas or normalized(name) in (notation.variables or ()):
        return False
    with_commas = [cell for cell in cells if "," in cell]
    if not all(map(_LIST.fullmatch, with_commas)):
        return False
    starts = (cell.split(",")[:2] for cell in with_commas)
    return notation.variables is not None or all(
        int(left) < int(right) or len(left) == len(right) > 1 for left, right in starts
    )


def _suits_the_other_numbers(levels: Sequence[str], cell: str, mark: str) -> bool:
    """Return whether `mark` gives the reading of `cell` that is nearer to its column's numbers.

    The distance is the ratio to the median of the numbers that have one reading. So beside 999, a
    price of 1.299 is too doubtful to be read as about one. But 1.299 kg is near to 999 g.
    """
    own = unit_of(cell)
    sure = (readings_with_unit(level) for level in levels if not has_two_readings(level))
    sizes = [
        abs(float(min(ways.values())))
        * (float(UNITS[unit].size / UNITS[own].size) if unit and own and unit != own else 1)
        for ways, unit in sure
        if ways
    ]
    if not 0 < (typical := float(np.median(sizes or [0]))) < math.inf:
        return True
    ways = readings(cell)
    distances = {
        each: abs(ways[each].copy_abs().ln() - Decimal(math.log(typical))) for each in ways
    }
    return distances[mark] == min(distances.values())


def _misread_elsewhere(column: Column, mark: str) -> str | None:
    """Describe a cell of another column that stating `mark` would make implausible, if any."""
    own = set(column.levels)
    for name, levels in column.notation.columns:
        cell = next((each for each in levels if each not in own and has_two_readings(each)), None)
        if cell and not marks_shown(levels) and not _suits_the_other_numbers(levels, cell, mark):
            return f"{cell} in {name} as {text_of(readings(cell)[mark])}"
    return None


def _ambiguity_error(column: Column, levels: Bools, reason: str = "") -> InputError:
    """Return an error at the first row with one of these levels, with ways to get each reading.

    The option `decimal` holds for the whole table, so it is not offered if it would go against the
    numbers of another column.
    """
    rows = levels[column.codes]
    ways = readings(column[int(rows.argmax())])
    for_small, for_large = sorted(ways, key=lambda mark: abs(ways[mark]))
    large, small = text_of(ways[for_large]), text_of(ways[for_small])
    message = f"{{}} may be {large} or {small}{reason}. "
    if column.notation.is_frame:
        return column.error(rows, message + "Convert this column from text to numbers.")
    options: list[str | Option] = []
    warnings = []
    for mark, which in ((for_large, " for the one"), (for_small, " for the other")):
        if misread := _misread_elsewhere(column, mark):
            name = _MARK_NAMES[mark]
            warnings.append(f" A decimal {name} for the whole table would read {misread}.")
        else:
            options += [", or " if options else ", or add ", Option("decimal", _MARK_NAMES[mark])]
            options.append(which)
    if options and warnings:  # with one option left, "the other" would refer to nothing
        options[-1] = f" for {small if _misread_elsewhere(column, for_large) else large}"
    rewrite = f"Write {large} or {clear_text(small)}"
    return column.error(rows, message, rewrite, *options, ".", *warnings)
