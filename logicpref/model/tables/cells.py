"""Reads a column's cells as numbers, as yes and no, or as the values of a variable."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from math import nan

import numpy as np

from logicpref.errors import InputError
from logicpref.model.alignment import UNSEEN
from logicpref.model.arrays import Floats, Ints
from logicpref.model.cases import LARGEST_FEATURE
from logicpref.model.line import NumberLine
from logicpref.model.numbers import number_of, readings, signs_in
from logicpref.model.tables.sheet import Column, fold
from logicpref.model.variable import Variable

MISSING = -2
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


def exact_numbers(column: Column, others: Iterable[Column]) -> list[Decimal | None]:
    """Each level's number, if it is one. The rest of its column, or else the `others`, tell how to
    read one such as `1,299`.
    """
    require_one_currency(column)
    own = {column.decimal_mark} if column.decimal_mark else decimal_marks(column)
    unsure = [len(set(readings(level).values())) > 1 for level in column.levels]
    marks = own or {mark for other in others if any(unsure) for mark in decimal_marks(other)}
    if len(own) > 1 and any(unsure):
        message = "{} can be read in two ways, as this column marks decimals with both . and ,"
        raise column.error(np.array(unsure)[column.codes], f"{message}. Use just one.")
    mark = marks.pop() if len(marks) == 1 else None
    found = []
    for at, level in enumerate(column.levels):
        try:
            found.append(number_of(level, mark) if readings(level) else None)
        except InputError as error:
            raise column.error(column.codes == at, str(error)) from None
    return found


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


def on_a_line(column: Column, variable: Variable) -> tuple[Variable, Ints]:
    """A `numbers` variable with a mark at each of a column's numbers, and each row's code."""
    found = exact_numbers(column, ())
    wrong = np.array([bool(level) and each is None for level, each in zip(column.levels, found)])
    if wrong.any():
        raise column.error(wrong[column.codes], "{} is not a number.")
    line = NumberLine.through(each for each in found if each is not None)
    codes = [MISSING if each is None else line.code(each) for each in found]
    return replace(variable, values=line), np.array(codes)[column.codes]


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
