"""A CP-net: its rules as they were written, and the moves that they allow."""

from dataclasses import dataclass, field
from functools import cached_property

from logicpref.model import graph
from logicpref.model.flips.compiling import checked_flips
from logicpref.model.flips.flips import Flips
from logicpref.model.moves import Moves
from logicpref.model.rules import Rule, parents_in
from logicpref.model.space import Space


@dataclass(frozen=True)
class Net:
    """Orders may be partial and the parent graph may have cycles."""

    space: Space
    rules: tuple[Rule, ...] = ()
    _flips: tuple[Flips, ...] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_flips", checked_flips(self.space, self.rules_of))

    @cached_property
    def rules_of(self) -> list[list[Rule]]:
        grouped: list[list[Rule]] = [[] for _ in self.space.variables]
        for rule in self.rules:
            grouped[rule.variable].append(rule)
        return grouped

    @cached_property
    def parents(self) -> dict[int, tuple[int, ...]]:
        """The variables that each variable's rules mention."""
        return {x: parents_in(rules) for x, rules in enumerate(self.rules_of)}

    @cached_property
    def moves(self) -> Moves:
        order = graph.postorder(self.parents)
        return Moves(self.space.sizes, {x: self._flips[x] for x in order})

    @cached_property
    def cyclic_blocks(self) -> list[list[int]]:
        """The groups of two or more variables that are all each other's ancestors."""
        return [block for block in graph.blocks(self.parents) if len(block) > 1]

    @property
    def acyclic(self) -> bool:
        return not self.cyclic_blocks
