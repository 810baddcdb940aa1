"""An encoder whose auxiliary variables are defined by equivalences (Tseitin 1968).

An outcome then determines them, so a search may branch on them and still meet each outcome once.
That lets it cut a long count in two, where the one-sided encodings that suit a solver would not.
"""

from collections.abc import Callable, Iterable, Sequence

from logicpref.base.errors import TooLargeError
from logicpref.feasibility.encoding import ClauseList
from logicpref.solvers.bits import Bits, Numbering
from logicpref.solvers.sat import Clause

_LONGEST_CLAUSE = 48  # a longer one is split, as it links each pair of its variables
_LARGEST_COUNTER = 50_000  # variables; the search would give up on a larger one anyway


class TseitinEncoder(ClauseList):
    """`undetermined` has the variables that constraints defined in some way of their own."""

    def __init__(self, bits_of: Callable[[int], Bits], numbering: Numbering) -> None:
        super().__init__(bits_of, numbering)
        self.undetermined: set[int] = set()
        self._counters: dict[tuple[int, ...], list[list[int]]] = {}

    def add_all(self, clauses: Iterable[Clause]) -> None:
        for clause in clauses:
            self.clauses.append(self._shortened(clause))

    def exactly_one(self, bits: Bits) -> list[Clause]:
        """Return the clauses that give a variable exactly one value."""
        if bits.size <= _LONGEST_CLAUSE:
            return bits.exactly_one()
        others_off = self.at_least(bits.size - 1, [-each for each in bits.variables()])
        return [*self.at_least(1, bits.variables()), *others_off]

    def selector(self) -> int:
        self.undetermined.add(selector := self.numbering.selector())
        return selector

    def implying(self, clauses: Sequence[Clause]) -> int:
        return -self._any([-self._any(clause) for clause in clauses])

    def at_least(self, number: int, literals: Sequence[int]) -> list[Clause]:
        """Count the true or the false literals, whichever takes the smaller counter."""
        if number == 1 and len(literals) <= _LONGEST_CLAUSE:
            return [list(literals)]
        too_many_false = len(literals) - number + 1
        if number <= too_many_false:
            return [[self._counted(number, tuple(literals))]]
        return [[-self._counted(too_many_false, tuple(-each for each in literals))]]

    def _counted(self, number: int, literals: tuple[int, ...]) -> int:
        """Return the literal of "at least so many are true", by a sequential counter (Sinz 2005).

        `rows[j][i]` says that more than j of the first i + j + 1 literals are true. The two sides
        of `exactly` share their rows.
        """
        if number * len(literals) > _LARGEST_COUNTER:
            raise TooLargeError
        rows = self._counters.setdefault(literals, [])
        while len(rows) < number:
            row: list[int] = []
            for at, literal in enumerate(literals[len(rows) :]):
                earlier, needed = row[-1:], [literal, *(own[at] for own in rows[-1:])]
                row.append(reached := self._fresh([*earlier, *needed]))
                self.clauses += ([reached, -each] for each in earlier)
                self.clauses.append([reached, *(-each for each in needed)])
                self.clauses.append([-reached, *earlier, literal])
                self.clauses += ([-reached, each] for each in needed[1:])
            rows.append(row)
        return rows[number - 1][-1]

    def _shortened(self, clause: Clause) -> Clause:
        if len(clause) <= _LONGEST_CLAUSE:
            return clause
        return [self._counted(1, tuple(clause))]

    def _any(self, literals: Clause) -> int:
        if len(literals) == 1:
            return literals[0]
        either = self._fresh(literals := self._shortened(literals))
        self.clauses += [[-either, *literals], *([either, -each] for each in literals)]
        return either

    def _fresh(self, inputs: Sequence[int]) -> int:
        """Return a variable that will be a function of these literals."""
        is_determined = self.undetermined.isdisjoint(map(abs, inputs))
        return self.numbering.selector() if is_determined else self.selector()
