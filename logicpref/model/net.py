"""A CP-net: rules, the tables that they compile to, and the parent graph."""

from dataclasses import dataclass, field
from functools import cached_property

from logicpref.model import graph
from logicpref.model.rules import Rule
from logicpref.model.space import Space
from logicpref.model.table import Table
from logicpref.model.tabulate import tabulate

Flip = tuple[int, int]
"""A variable and the value that it moves to."""


@dataclass(frozen=True)
class Net:
    """Tables may be partial and the parent graph may have cycles."""

    space: Space
    rules: tuple[Rule, ...] = ()
    tables: tuple[Table, ...] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "tables", tabulate(self.space, self.rules_of))

    @cached_property
    def rules_of(self) -> list[list[Rule]]:
        grouped: list[list[Rule]] = [[] for _ in self.space.variables]
        for rule in self.rules:
            grouped[rule.variable].append(rule)
        return grouped

    @cached_property
    def parents(self) -> dict[int, tuple[int, ...]]:
        return {variable: table.parents for variable, table in enumerate(self.tables)}

    @cached_property
    def children(self) -> dict[int, list[int]]:
        return graph.children_of(self.parents)

    @cached_property
    def order(self) -> list[int]:
        """The variables, parents first wherever no cycle prevents it."""
        return graph.postorder(self.parents)

    @cached_property
    def position(self) -> dict[int, int]:
        """Where each variable stands in `order`."""
        return {variable: at for at, variable in enumerate(self.order)}

    @cached_property
    def cyclic_blocks(self) -> list[list[int]]:
        """The groups of two or more variables that all depend on each other."""
        return [block for block in graph.blocks(self.parents) if len(block) > 1]

    @property
    def acyclic(self) -> bool:
        return not self.cyclic_blocks
