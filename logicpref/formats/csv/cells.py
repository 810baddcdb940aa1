"""Reads a column's cells as numbers, as yes and no, or as the values of a variable."""

import re
from collections import Counter
from dataclasses import replace
from math import nan

import numpy as np

from logicpref.formats.csv.sheet import Column, fold
from logicpref.model.alignment import UNSEEN
from logicpref.model.arrays import Floats, Ints
from logicpref.model.cases import LARGEST_FEATURE
from logicpref.model.space import Variable

MISSING = -2
TRUTH = {
    **dict.fromkeys(["1", "1.0", "1,0", "true", "t", "yes", "y", "x"], 1),
    **dict.fromkeys(["0", "0.0", "0,0", "false", "f", "no", "n"], 0),
}


def _style(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9][0-9]{{0,2}}(?:[{thousands} '’][0-9]{{3}})+|[0-9]+"  # noqa: RUF001
    return re.compile(
        rf"[+-]?(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?"
    )


_UNIT = re.compile("[$€£¥₹%]")
_STYLES = {".": _style(".", ","), ",": _style(",", ".")}


def _parsed(level: str, decimal: str) -> float:
    level = fold(level).replace("\u2212", "-")
    if not _STYLES[decimal].fullmatch(level):
        return nan
    value = float(re.sub(rf"[^0-9eE+{decimal}-]", "", level).replace(",", "."))
    return value if abs(value) <= LARGEST_FEATURE else nan


def readings(levels: list[str]) -> list[Floats]:
    """The ways to read all the levels as numbers, NaN where empty: none, one, or two if `1,234`."""
    filled = np.array(list(map(bool, levels)), dtype=bool)
    if len({unit for level in levels for unit in _UNIT.findall(level)}) == 1:
        levels = [_UNIT.sub("", level) for level in levels]
    found: list[Floats] = []
    for decimal in ".," if any("," in level for level in levels) else ".":
        values = np.array([_parsed(level, decimal) for level in levels])
        if not np.isnan(values[filled]).any():
            found.append(values)
    return found


def numbers(column: Column) -> Floats:
    """Each row's number, or NaN where it is missing."""
    found = readings(column.levels)
    if len(found) > 1:
        unclear = np.array(["," in level for level in column.levels])[column.codes]
        hint = "Write numbers without thousands marks, and with a decimal point."
        raise column.error(unclear, f"the comma in {{}} may mark decimals or thousands. {hint}")
    if not found:
        wrong = (
            np.array([bool(v) and np.isnan(_parsed(v, d)) for v in column.levels]) for d in ".,"
        )
        raise column.error(min(wrong, key=np.sum)[column.codes], "{} is not a number.")
    return found[0][column.codes]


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


def codes_of(column: Column, variable: Variable) -> Ints:
    """Each row's value of the variable, or `MISSING` or `UNSEEN`."""
    loose: dict[str | float, int] = {}
    for code, value in reversed(list(enumerate(variable.values))):
        loose |= {fold(value): code, _parsed(value, "."): code}
    if {TRUTH.get(fold(value)) for value in variable.values} == {0, 1} and len(
        variable.values
    ) == 2:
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
        numeric = [v if readings([v]) else "" for v in column.levels]
        for amounts in readings(numeric)[:1]:
            found = [loose.get(a, c) if c == UNSEEN else c for c, a in zip(found, amounts.tolist())]
    return np.asarray(np.array(found)[column.codes])
