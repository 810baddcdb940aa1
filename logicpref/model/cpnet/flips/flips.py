"""`Flips`: the interface of one variable's conditional preference table, however it is stored."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping

from logicpref.base.arrays import Bools, Ints
from logicpref.model.cpnet.move import Move
from logicpref.model.cpnet.rules import Order
from logicpref.model.domain.conditions import Conditions, Context

_RESTRICTIONS_KEPT = 256  # every way to fix some of five binary parents


class Flips(ABC):
    """In each context, a variable can flip from its value to any that its rules put below."""

    knows_essential = False
    """Whether every parent that `essential` keeps is sure to change something."""

    def __init__(self, variable: int, size: int, parents: tuple[int, ...]) -> None:
        self.variable = variable
        self.size = size
        self.parents = parents
        self._restrictions: dict[tuple[int | None, ...], Flips] = {}

    @abstractmethod
    def order(self, context: Context) -> Order:
        """Return the table's row for a context: the transitive closure of the rules that apply."""

    def allows(self, context: Context, source: int, target: int) -> bool:
        return bool(self.order(context)[source] >> target & 1)

    @abstractmethod
    def allows_rows(self, columns: Ints, sources: Ints, targets: Ints) -> Bools:
        """Do what `allows` does for many contexts, given as one array for each variable."""

    @property
    @abstractmethod
    def moves(self) -> tuple[Move, ...]:
        """Moves such that each flip is one of them, or a run of them in one context."""

    @abstractmethod
    def move_to(self, point: Context, target: int) -> Move:
        """Return an allowed flip at this point, as a move with no `unless`."""

    @property
    @abstractmethod
    def reach(self) -> Order:
        """For each value, where one or more flips can take it if the parents change at will.

        It never leaves a value out. It includes too many only for an `otherwise` rule that can
        never apply, if that is too costly to show.
        """

    def given(self, fixed: Mapping[int, int]) -> "Flips":
        """Return the flips that are left when some variables keep one value."""
        if fixed.keys().isdisjoint(self.parents):
            return self
        values = tuple(map(fixed.get, self.parents))
        found = self._restrictions.get(values)
        if found is None:
            if len(self._restrictions) >= _RESTRICTIONS_KEPT:
                self._restrictions.clear()
            found = self._restrictions[values] = self._restricted(values)
        return found

    @abstractmethod
    def _restricted(self, values: tuple[int | None, ...]) -> "Flips":
        """Return the flips with these values of the parents, where None leaves a parent free."""

    @property
    @abstractmethod
    def essential(self) -> "Flips":
        """The same flips, without the parents that are easily seen to change nothing."""

    @abstractmethod
    def unordered_contexts(self) -> Iterator[Conditions]:
        """Yield disjoint cubes of the contexts that have no order. May raise `TooLargeError`."""

    @abstractmethod
    def clash(self) -> dict[int, int] | None:
        """Return a context whose order has a cycle, or None. May raise `TooLargeError`."""
