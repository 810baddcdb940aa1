"""`Net`: the statements of a CP-net as they were written, and the moves that they allow.

Making a finite net validates its statements and compiles its conditional preference tables, so a
net that exists has no rule that puts a value above itself.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from logicpref.base import graph, limits
from logicpref.base.errors import InputError
from logicpref.model.cpnet.equivalence import Classes
from logicpref.model.cpnet.families import FamilyMaker
from logicpref.model.cpnet.flips.compiling import checked_flips
from logicpref.model.cpnet.flips.flips import Flips
from logicpref.model.cpnet.move import Family
from logicpref.model.cpnet.moves import Moves
from logicpref.model.cpnet.rules import Rule, parents_in
from logicpref.model.cpnet.statements import (
    Indifference,
    MovingStatement,
    NetStatement,
    PriorityRule,
    TradeOffRule,
)
from logicpref.model.cpnet.validation import above_parents, against_indifference
from logicpref.model.domain.space import Space


@dataclass(frozen=True)
class Net:
    """A CP-net whose orders may be partial, and whose parent graph may have cycles.

    With `numbers` variables there are infinitely many moves. Use those of its `FiniteAbstraction`
    then.
    """

    space: Space
    rules: tuple[Rule, ...] = ()
    priorities: tuple[PriorityRule, ...] = ()
    trade_offs: tuple[TradeOffRule, ...] = ()
    indifferences: tuple[Indifference, ...] = ()
    _flips: tuple[Flips, ...] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        self._require_room()
        if not self.space.is_finite:
            return
        moving: Sequence[MovingStatement] = (*self.rules, *self.priorities, *self.trade_offs)
        faults = itertools.chain(
            above_parents(self.space, self.priorities, self.rules_of),
            against_indifference(self.space, moving, self.indifferences, self.classes),
        )
        if problems := list(islice(faults, limits.ERRORS_SHOWN)):
            raise InputError(problems)
        flips = checked_flips(self.space, self.rules_on_classes, self.parents)
        object.__setattr__(self, "_flips", flips)

    @classmethod
    def of(cls, space: Space, statements: Sequence[NetStatement]) -> "Net":
        """Return the net of these statements, which may be of any kinds and in any order."""
        return cls(
            space,
            tuple([each for each in statements if isinstance(each, Rule)]),
            tuple([each for each in statements if isinstance(each, PriorityRule)]),
            tuple([each for each in statements if isinstance(each, TradeOffRule)]),
            tuple([each for each in statements if isinstance(each, Indifference)]),
        )

    def _require_room(self) -> None:
        """Raise `LimitError` if the priorities would expand to too many moves."""
        pairs = rules = 0
        for priority in self.priorities:
            later = len(priority.variables())
            for tier in priority.tiers[:-1]:
                later -= len(tier)
                pairs += len(tier) * later
                rules += sum(len(self.rules_of[x]) for x in tier)
            limits.PRIORITY_PAIRS.check(pairs, "up to here, the model", priority.place)
            limits.PRIORITY_RULES.check(rules, "up to here, the model", priority.place)

    @property
    def statements(self) -> tuple[NetStatement, ...]:
        return (*self.rules, *self.priorities, *self.trade_offs, *self.indifferences)

    @cached_property
    def wider_statements(self) -> tuple[MovingStatement, ...]:
        """The statements that allow more than the flips of a rule."""
        return (*(rule for rule in self.rules if rule.frees), *self.priorities, *self.trade_offs)

    @cached_property
    def classes(self) -> Classes:
        return Classes(self.space.sizes, self.indifferences)

    @cached_property
    def rules_of(self) -> list[list[Rule]]:
        grouped: list[list[Rule]] = [[] for _ in self.space.variables]
        for rule in self.rules:
            grouped[rule.variable].append(rule)
        return grouped

    @cached_property
    def rules_on_classes(self) -> list[list[Rule]]:
        """Each variable's rules, with whole classes of equally good values in their tiers."""
        if not self.classes:
            return self.rules_of
        return [list(map(self.classes.rule, rules)) for rules in self.rules_of]

    @cached_property
    def parents(self) -> dict[int, tuple[int, ...]]:
        """The variables that each variable's rules mention."""
        return {x: parents_in(rules) for x, rules in enumerate(self.rules_of)}

    @property
    def family_maker(self) -> FamilyMaker:
        return FamilyMaker(self._flips, self.rules_on_classes, self.classes)

    @cached_property
    def moves(self) -> Moves:
        families = self.family_maker.families(self.wider_statements)
        flips = {x: self._flips[x] for x in self._parents_first(families)}
        return Moves(self.space.sizes, flips, families)

    def _parents_first(self, families: Sequence[Family]) -> list[int]:
        """Return the variables in topological order, and if possible after those that free them."""
        if not families:
            return graph.postorder(self.parents)
        earlier = {x: list(parents) for x, parents in self.parents.items()}
        for family in families:
            for x in family.frees:
                earlier[x] += family.sets
        return graph.postorder({x: self.parents[x] for x in graph.postorder(earlier)})

    @cached_property
    def cyclic_components(self) -> list[list[int]]:
        """The groups of two or more variables that are all each other's ancestors."""
        if graph.is_topological(graph.postorder(self.parents), self.parents):
            return []
        return [
            block for block in graph.strongly_connected_components(self.parents) if len(block) > 1
        ]

    @property
    def acyclic(self) -> bool:
        return not self.cyclic_components
