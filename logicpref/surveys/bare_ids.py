"""Finds the two columns of a table whose rows are pairs of bare ids, and which of them won.

Ids are *bare* if no table describes the items. They become the values of one variable, and each is
also a named outcome. Either the layout names the columns of the better and the worse id, or a
column of choices names the winner: by its column's name, by a suffix such as `a`, or by its id.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logicpref.base.arrays import Bools, Ints
from logicpref.base.phrases import Advice, Option, count, listing
from logicpref.model.model import Model
from logicpref.surveys.layouts import WORST, Layout
from logicpref.surveys.stubs import NO_CHOICE_WORDS, find_stubs, with_standard_names
from logicpref.tables.cells import TRUTH, is_flag, normalized_id
from logicpref.tables.column_types import column_type
from logicpref.tables.decimals import is_na, without_na
from logicpref.tables.table import Column, Table, normalized

ID_NAMES = ("item", "id", "name")
"""An attribute of such a name holds ids, if it is the only one."""

FIRST, SECOND, TIE, BLANK, _UNKNOWN = range(5)
_TIE = re.compile(r"(tie|tied|draw)( ?\(.*\))?")
_CONTESTANT = re.compile(r"(.*[\W_])?(item|id|name|model|player|team|candidate|system|entry)")


class IdPairs(NamedTuple):
    """Two columns of ids, and each row's `winner`, which is `FIRST`, `SECOND`, `TIE` or `BLANK`.

    If suffixes name the winners, the `variable` is the stub of the two columns, and the layout has
    left out any `other_stubs`. The reading `is_ambiguous` if each suffix is an id of its row too.
    """

    first: Column
    second: Column
    winner: Ints
    variable: str = ID_NAMES[0]
    other_stubs: tuple[str, ...] = ()
    is_ambiguous: bool = False

    def fit(self) -> float:
        """Return the share of the rows with a winner whose winner is one of their two ids."""
        known = int((self.winner <= SECOND).sum())
        return known / max(1, known + int((self.winner == _UNKNOWN).sum()))


def names_contestants(name: str) -> bool:
    """Return whether an attribute's name says that it holds ids, even if they are numbers."""
    return _CONTESTANT.fullmatch(normalized(name)) is not None


def with_named_items(model: Model) -> Model:
    """Return a model of one listed variable with each value as a named outcome."""
    return replace(model, named={value: (at,) for at, value in enumerate(model.space[0].values)})


def compares_ids(data: Model) -> bool:
    """Return whether some data has one listed variable, whose values are the ids of items.

    The variable's name says so, or else each value is an outcome of the same name.
    """
    space = data.space
    if len(space) != 1 or space.numeric_domains or space[0].bins:
        return False
    if data.with_none or data.net.indifferences:
        return False
    return normalized(space.names[0]) in ID_NAMES or data.named == with_named_items(data).named


def find_id_pairs(table: Table, layout: Layout) -> IdPairs | None:
    """Return the pairs, or None if the table and the layout are not those of bare ids."""
    if layout.rank or layout.none or layout.available or layout.items is not None:
        return None
    if layout.better and layout.worse and not layout.choice:
        better, worse = table.column(layout.better), table.column(layout.worse)
        return IdPairs(better, worse, np.full(len(table), FIRST))
    if not layout.choice or layout.better or layout.worse:
        return None
    choice = table.column(layout.choice)
    if set(map(normalized, without_na(choice).levels)) <= {"", "best", *WORST, *TRUTH}:
        return None  # it marks rows, in a row per alternative
    readings = sorted(_readings(table, choice, layout), key=IdPairs.fit, reverse=True)
    if not readings or readings[0].fit() < 0.5:  # most rows must fit, for the rest to be mistakes
        return None
    best = readings[0]
    sides = f"{best.first.name} nor {best.second.name}"
    if (unknown := best.winner == _UNKNOWN).any():
        raise choice.error(unknown, f"{{}} names neither {sides}, and is not 'tie' or 'draw'.")
    for other in readings[1:]:
        if other.fit() == 1 and (differs := (_ordered(other) != _ordered(best)).any(axis=0)).any():
            raise choice.error(
                differs,
                "{} can be read in two ways, which give different pairs. Write the name of the "
                "winner's column instead, or name the columns that hold no ids in ",
                *(Option("ignore"), "."),
            )
    return best


def _ordered(pairs: IdPairs) -> NDArray[np.str_]:
    """Return a row of the winners' ids, and a row of the losers'."""
    sides = [
        np.array([*map(normalized_id, c.levels)])[c.codes] for c in (pairs.first, pairs.second)
    ]
    return np.select([pairs.winner == FIRST, pairs.winner == SECOND], [sides, sides[::-1]], "")


def _readings(table: Table, choice: Column, layout: Layout) -> Iterator[IdPairs]:
    """Yield each way in which the column of choices might name one of two columns of ids."""
    free = _without_a_role(table, layout)
    decided = replace(choice, levels=["" if _is_tie(v) else v for v in without_na(choice).levels])
    answers = set(map(normalized_id, decided.levels)) - {""}
    standard, suffixed = with_standard_names(replace(table, columns=[*free, decided]), decided)
    stubs = find_stubs(standard, suffixed)
    suffixes = {suffix for own in stubs.values() for suffix in own}
    is_wide = stubs and set(map(normalized_id, suffixed.levels)) <= {
        "",
        *suffixes,
        *NO_CHOICE_WORDS,
    }
    wanted = set(map(normalized, layout.attributes or stubs)) - set(map(normalized, layout.ignore))
    unwanted = tuple(normalized(stub) for stub in stubs if normalized(stub) not in wanted)
    stubs = {stub: own for stub, own in stubs.items() if normalized(stub) in wanted}
    if len(stubs) == 1 and len(suffixes) == 2:
        ((stub, own),) = stubs.items()
        first, second = (_as_written(column, free) for column in own.values())
        has_ties = any(map(_is_tie, choice.levels))
        is_nominal = normalized(stub) in map(normalized, layout.nominal)
        if has_ties or is_nominal or names_contestants(stub) or not column_type(first).is_numeric:
            winner = _winner(choice, *(_holds(suffixed, suffix) for suffix in own))
            by_suffix = IdPairs(first, second, winner, stub, unwanted)
            by_id = IdPairs(first, second, _winner(choice, *_matches(choice, [first, second])))
            if by_suffix.fit() == 1:
                is_ambiguous = by_id.fit() == 1 and (by_id.winner != winner).any()
                yield by_suffix._replace(is_ambiguous=bool(is_ambiguous))
            elif by_id.fit() == 1:
                yield by_id
            elif has_ties:
                yield by_suffix
    if is_wide:
        return
    named = [column for column in free if normalized_id(column.name) in answers]
    if len(named) in (1, 2) and (pair := _completed(named, free)):
        yield IdPairs(*pair, _winner(choice, *(_holds(choice, c.name) for c in pair)))
    elif answers & {"a", "b"} and not stubs and (pair := _completed([], free)):
        yield IdPairs(*pair, _winner(choice, _holds(choice, "a"), _holds(choice, "b")))
    matches = dict(zip(free, _matches(choice, free)))
    matching = [column for column in free if matches[column].any()]
    pairs = [_completed(matching, free)] if len(matching) == 1 else combinations(matching, 2)
    for first, second in filter(None, pairs):
        by_id = IdPairs(first, second, _winner(choice, matches[first], matches[second]))
        if not stubs or by_id.fit() == 1:  # a survey's codes often equal its suffixes by chance
            yield by_id


def _without_a_role(table: Table, layout: Layout) -> list[Column]:
    roles = [layout.choice, layout.better, layout.worse, layout.person, layout.weight, layout.count]
    taken = {normalized(name or "") for name in (*roles, *layout.task, *layout.ignore, "")}
    return [column for column in table.columns if normalized(column.name) not in taken]


def _as_written(renamed: Column, columns: Sequence[Column]) -> Column:
    return next(column for column in columns if column.codes is renamed.codes)


def _is_tie(cell: str) -> bool:
    return _TIE.fullmatch(normalized(cell)) is not None


def _holds(column: Column, text: str) -> Bools:
    key = normalized_id(text)
    return np.array([normalized_id(level) == key for level in column.levels])[column.codes]


def _matches(choice: Column, columns: Sequence[Column]) -> Iterator[Bools]:
    """Yield for each column the rows in which it has the same id as the column of choices."""
    number = {normalized_id(level): at for at, level in enumerate(choice.levels) if level}

    def numbered(column: Column) -> Ints:
        return np.array([number.get(normalized_id(v), -1) for v in column.levels])[column.codes]

    chosen = numbered(choice)
    return ((numbered(column) == chosen) & (chosen >= 0) for column in columns)


def _winner(choice: Column, is_first: Bools, is_second: Bools) -> Ints:
    """Return each row's winner. An item that is called `draw` wins, and does not tie."""
    rest = [TIE if _is_tie(v) else BLANK if not v or is_na(v) else _UNKNOWN for v in choice.levels]
    return np.select([is_first, is_second], [FIRST, SECOND], np.array(rest)[choice.codes])


def _completed(known: list[Column], free: list[Column]) -> tuple[Column, Column] | None:
    """Return the only two columns that include the `known` ones and have ids in common."""
    if len(known) == 2 or (known and len(free) == 2):
        first, second = known if len(known) == 2 else free
        return first, second
    ids = {c: set(map(normalized_id, c.levels)) - {""} for c in free if not is_flag(c)}
    pairs = [(a, b) for a, b in combinations(ids, 2) if {*known} <= {a, b} and ids[a] & ids[b]]
    return pairs[0] if len(pairs) == 1 else None


def remarks_on(pairs: IdPairs, table: Table, layout: Layout) -> Iterator[str]:
    """Yield notes on how the table was read, and on the columns that were not."""
    sides = pairs.first, pairs.second
    remark = f"Read as pairs of ids, in the columns {sides[0].name} and {sides[1].name}."
    hint = " If a table describes the items, add ", Option("items"), "."
    yield remark if layout.choice else Advice(remark, *hint)
    if pairs.is_ambiguous:
        yield (
            f"Each cell of {layout.choice} is read as the end of a column's name, though it is an "
            "id too. If it is the winner's id, rename the columns of ids to first and second."
        )
    if others := [c.name for c in _without_a_role(table, layout) if c not in sides]:
        yield f"Left out, as only the ids are compared: {listing(others)}."
    if len(lines := table.lines[pairs.winner == BLANK]):
        blank = count(len(lines), "pair")
        yield f"Set aside: {blank} with no winner, the first on line {lines[0]}."
    if doubtful := sorted({cell for side in sides for cell in side.levels if cell and is_na(cell)}):
        yield f"Read as an id: {listing(doubtful)}. If it means that an id is missing, blank it."
