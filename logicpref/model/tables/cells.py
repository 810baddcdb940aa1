"""Reads a column's cells as numbers, as yes and no, or as the values of a variable."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from math import nan
from typing import NamedTuple

import numpy as np

from logicpref.errors import InputError
from logicpref.model.alignment import UNSEEN
from logicpref.model.arrays import Bools, Floats, Ints
from logicpref.model.cases import LARGEST_FEATURE
from logicpref.model.numbers import number_of, readings, signs_in, text_of
from logicpref.model.tables.sheet import Column, fold
from logicpref.model.variable import Variable

MISSING = -2
_NOT_AVAILABLE = {"na", "n/a", "#n/a", "nan", "null", "<na>", "."}
TRUTH = {
    **dict.fromkeys(["1", "1.0", "1,0", "true", "t", "yes", "y", "x"], 1),
    **dict.fromkeys(["0", "0.0", "0,0", "false", "f", "no", "n"], 0),
}


def _parsed(level: str, decimal: str) -> float:
    value = float(readings(level).get(decimal, nan))
    return value if abs(value) <= LARGEST_FEATURE else nan


def ways_to_read(levels: list[str]) -> list[Floats]:
    """The ways to read all the levels as numbers, NaN where empty: none, one, or two if `1,234`."""
    filled = np.array(list(map(bool, levels)), dtype=bool)
    if len(signs_in("".join(levels))) > 1:
        return []
    found: list[Floats] = []
    for decimal in ".," if any("," in level for level in levels) else ".":
        values = np.array([_parsed(level, decimal) for level in levels])
        if not np.isnan(values[filled]).any():
            found.append(values)
    return found


def numbers(column: Column) -> Floats:
    """Each row's number, or NaN where it is missing."""
    found = ways_to_read(column.levels)
    if len(found) > 1:
        unclear = np.array(["," in level for level in column.levels])[column.codes]
        hint = "Write numbers without thousands marks, and with a decimal point."
        raise column.error(unclear, f"the comma in {{}} may mark decimals or thousands. {hint}")
    if not found:
        require_one_currency(column)
        wrong = (
            np.array([bool(v) and np.isnan(_parsed(v, d)) for v in column.levels]) for d in ".,"
        )
        raise column.error(min(wrong, key=np.sum)[column.codes], "{} is not a number.")
    return found[0][column.codes]


def require_one_currency(column: Column) -> None:
    signs = [signs_in(level) if readings(level) else set() for level in column.levels]
    first = next(filter(None, signs), None)
    other = np.array([bool(own) and own != first for own in signs])
    if first and other.any():
        message = f"{{}} cannot be compared with amounts in {min(first)}. Convert them all to one."
        raise column.error(other[column.codes], message)


def decimal_marks(column: Column) -> set[str]:
    """The marks that some cell of the column can only be using for decimals."""
    found = (readings(level) for level in column.levels if "." in level or "," in level)
    return {mark for ways in found if len(ways) == 1 for mark in ways}


class ExactNumbers(NamedTuple):
    """Each level's number, if it is one, and a note if other columns said how to read some."""

    numbers: list[Decimal | None]
    notes: list[str]


def exact_numbers(column: Column, others: Iterable[Column]) -> ExactNumbers:
    """The rest of its column, or else the `others`, tell how to read a number such as `1,299`."""
    require_one_currency(column)
    ways = list(map(readings, column.levels))
    is_unsure = np.array([len(set(own.values())) > 1 for own in ways])
    mark, notes = None, []
    if is_unsure.any():
        marks = {column.decimal_mark} if column.decimal_mark else decimal_marks(column)
        if len(marks) > 1:
            message = "{} can be read in two ways, as this column marks decimals with both . and ,"
            raise column.error(is_unsure[column.codes], f"{message}. Use just one.")
        mark = min(marks) if marks else _mark_from_elsewhere(column, others, ways, is_unsure)
        example = int(is_unsure.argmax())
        if not marks and mark and (mark == "," or "," in column.levels[example]):
            cell, number = column.levels[example], text_of(ways[example][mark])
            notes.append(
                f"In {column.name}, {cell} is read as {number}, as other columns write numbers so."
            )
    found = []
    for at, level in enumerate(column.levels):
        try:
            found.append(number_of(level, mark) if ways[at] else None)
        except InputError as error:
            raise column.error(column.codes == at, str(error)) from None
    return ExactNumbers(found, notes)


def _mark_from_elsewhere(
    column: Column, others: Iterable[Column], ways: list[dict[str, Decimal]], is_unsure: Bools
) -> str | None:
    """Beside 999, a price of 1.299 is too doubtful to read as about one, whatever else says so."""
    marks = {mark for other in others for mark in decimal_marks(other)}
    mark = min(marks) if len(marks) == 1 else None
    sure = [
        abs(float(min(own.values()))) for own, unsure in zip(ways, is_unsure) if own and not unsure
    ]
    example = ways[int(is_unsure.argmax())]
    if typical := float(np.median(sure or [0])):
        nearest = min(example, key=lambda each: abs(math.log(abs(float(example[each])) / typical)))
        if nearest != (mark or "."):
            small, large = map(text_of, sorted(example.values(), key=abs))
            message = f"{{}} may be {large} or {small}. Write numbers without a mark for thousands"
            raise column.error(is_unsure[column.codes], f"{message}, or with decimals after it.")
    return mark


def fold_id(text: str) -> str:
    """Like `fold`, but `7.0` is the id 7, as a spreadsheet or pandas may have written it."""
    return re.sub(r"^([0-9]+)[.,]0+$", r"\1", fold(text))


def folded(column: Column, *, sort: bool = False) -> tuple[list[str], Ints]:
    """The distinct cells, each in its commonest spelling, and each row's number or `MISSING`."""
    counts = np.bincount(column.codes, minlength=len(column.levels)).tolist()
    keys = list(map(fold_id, column.levels))
    spellings: dict[str, Counter[str]] = {}
    for key, level, times in zip(keys, column.levels, counts):
        if key and times:
            spellings.setdefault(key, Counter())[level] += times
    number = {key: at for at, key in enumerate(sorted(spellings) if sort else spellings)}
    names = [spellings[key].most_common(1)[0][0] for key in number]
    return names, np.array([number.get(key, MISSING) for key in keys], dtype=np.int32)[column.codes]


def flags(column: Column) -> Ints:
    """Each row as 1, 0 or `MISSING`."""
    found = np.array([TRUTH.get(fold(v), UNSEEN) if v else MISSING for v in column.levels])
    if (found == UNSEEN).any():
        raise column.error(found[column.codes] == UNSEEN, "{} is not 1, 0, true, false, yes or no.")
    return np.asarray(found[column.codes])


def without_na(column: Column) -> Column:
    """With a blank for each way in which programs write a missing number."""
    return replace(
        column, levels=["" if each.lower() in _NOT_AVAILABLE else each for each in column.levels]
    )


def is_flag(column: Column) -> bool:
    return all(fold(level) in TRUTH for level in column.levels if level)


def is_yes_or_no(variable: Variable) -> bool:
    values = variable.values
    return len(values) == 2 and {TRUTH.get(fold(value)) for value in values} == {0, 1}


def codes_of(column: Column, variable: Variable) -> Ints:
    """Each row's value of the variable, or `MISSING` or `UNSEEN`."""
    loose: dict[str | float, int] = {}
    for code, value in reversed(list(enumerate(variable.values))):
        loose |= {fold(value): code, _parsed(value, "."): code}
    if is_yes_or_no(variable):
        truths = [TRUTH[fold(value)] for value in variable.values]
        loose = {word: truths.index(truth) for word, truth in TRUTH.items()} | loose
    found = [
        variable.index.get(v, loose.get(fold(v), UNSEEN)) if v else MISSING for v in column.levels
    ]
    if variable.bins and UNSEEN in found:
        unnamed = [level if code == UNSEEN else "" for level, code in zip(column.levels, found)]
        amounts = numbers(replace(column, levels=unnamed))
        binned = np.searchsorted(variable.bins, amounts, side="right")
        return np.where(np.isnan(amounts), np.array(found)[column.codes], binned)
    if UNSEEN in found:
        numeric = [v if readings(v) else "" for v in column.levels]
        for amounts in ways_to_read(numeric)[:1]:
            found = [loose.get(a, c) if c == UNSEEN else c for c, a in zip(found, amounts.tolist())]
    return np.asarray(np.array(found)[column.codes])
