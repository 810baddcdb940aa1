"""One variable's move as clauses: it keeps its value, or flips to one that its table puts below."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from logicpref.model.bits import cover, full, members, pack
from logicpref.model.rules import Order
from logicpref.model.table import Table
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause

# Small tables recur, and are cached by content. A large one keeps its clauses while it lives.
_SMALL_ROWS = 256
_large: WeakKeyDictionary[Table, list[Clause]] = WeakKeyDictionary()


class Bits(NamedTuple):
    """The SAT variables `offset + 1 ...` that hold a value: one if it is binary, else one-hot."""

    offset: int
    size: int

    @property
    def end(self) -> int:
        return self.offset + (1 if self.size == 2 else self.size)

    def equals(self, value: int) -> int:
        if self.size == 2:
            return self.offset + 1 if value else -self.offset - 1
        return self.offset + 1 + value

    def among(self, values: int) -> Clause:
        """A disjunction that says the value is in this set."""
        rest = full(self.size) ^ values
        if rest.bit_count() == 1:
            return [-self.equals(rest.bit_length() - 1)]
        return [self.equals(value) for value in members(values)]

    def outside(self, values: int) -> Clause:
        return self.among(full(self.size) ^ values)

    def exactly_one(self) -> list[Clause]:
        if self.size == 2:
            return []
        literals = [self.equals(value) for value in range(self.size)]
        pairs = [[-a, -b] for at, a in enumerate(literals) for b in literals[:at]]
        return [literals, *pairs]

    def read(self, model: list[int]) -> int:
        if self.size == 2:
            return int(model[self.offset] > 0)
        bits = model[self.offset : self.end]
        return bits.index(max(bits))

    def variables(self) -> range:
        return range(self.offset + 1, self.end + 1)


def lay_out(sizes: Iterable[int]) -> list[Bits]:
    """Consecutive `Bits` for variables of these sizes."""
    blocks: list[Bits] = []
    for size in sizes:
        blocks.append(Bits(blocks[-1].end if blocks else 0, size))
    return blocks


def move_clauses(table: Table, deadline: Deadline) -> list[Clause]:
    """Clauses over consecutive `Bits`: the old value, the new value, then each parent's."""
    if table.rows.size <= _SMALL_ROWS:
        return _small(table.rows.shape, table.rows.tobytes(), table.orders)
    if table not in _large:
        clauses = []
        for clause in _clauses(table):
            deadline.check()
            clauses.append(clause)
        _large[table] = clauses
    return _large[table]


@lru_cache(maxsize=8192)
def _small(shape: tuple[int, ...], cells: bytes, orders: tuple[Order, ...]) -> list[Clause]:
    rows = np.frombuffer(cells, dtype=np.int32).reshape(shape)
    return list(_clauses(Table(tuple(range(len(shape))), rows, orders)))


def _clauses(table: Table) -> Iterator[Clause]:
    shape = table.rows.shape
    old, new, *parents = lay_out([table.size, table.size, *shape])
    yield from new.exactly_one()
    rows_with = {number: pack(table.rows == number) for number in table.used}
    for value in range(table.size):
        rows_allowing: dict[int, int] = {}
        for number, rows in rows_with.items():
            targets = table.orders[number][value] | 1 << value
            rows_allowing[targets] = rows_allowing.get(targets, 0) | rows
        rows_allowing.pop(full(table.size), None)
        for targets, rows in rows_allowing.items():
            # The clause is also true in rows that allow less, so its cube may spread over them.
            room = sum(cells for fewer, cells in rows_allowing.items() if not fewer & ~targets)
            move = [-old.equals(value), *new.among(targets)]
            for cube in cover(shape, rows, room):
                elsewhere = (p.outside(values) for p, values in zip(parents, cube))
                yield move + [literal for literals in elsewhere for literal in literals]


def renumber(clauses: list[Clause], variables: list[int]) -> list[Clause]:
    """The clauses with SAT variable i replaced by `variables[i - 1]`."""
    literal = [0, *variables, *[-variable for variable in reversed(variables)]].__getitem__
    return [list(map(literal, clause)) for clause in clauses]
