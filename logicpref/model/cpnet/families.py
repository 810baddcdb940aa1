"""Compiles priorities, trade-offs and `regardless of` into moves, and groups those into families.

A priority gives each flip of a variable once more, with the later tiers freed. `regardless of` does
the same for one rule's flips. A trade-off is a single move that sets the variables that differ.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from logicpref.model.cpnet.equivalence import Classes
from logicpref.model.cpnet.flips.flips import Flips
from logicpref.model.cpnet.move import Family, Move
from logicpref.model.cpnet.rules import Rule
from logicpref.model.cpnet.statements import MovingStatement, PriorityRule, TradeOffRule
from logicpref.model.domain.conditions import Condition, can_hold, conjoin


class FamilyMaker(NamedTuple):
    """Holds what that needs: `rules_of` has whole classes in its tiers, and gave the `flips`."""

    flips: Sequence[Flips]
    rules_of: Sequence[Sequence[Rule]]
    classes: Classes

    def families(self, statements: Iterable[MovingStatement]) -> list[Family]:
        grouped: dict[tuple[tuple[int, ...], frozenset[int], bool], list[Move]] = defaultdict(list)
        for statement in statements:
            follows_rules = not isinstance(statement, TradeOffRule)
            for move in self.moves_of(statement):
                sets = tuple([x for x, _ in move.sets])
                grouped[sets, move.frees, follows_rules].append(move)
        return [
            Family(sets, frees, tuple(moves), follows_rules)
            for (sets, frees, follows_rules), moves in grouped.items()
        ]

    def moves_of(self, statement: MovingStatement) -> Iterator[Move]:
        """Yield the moves of one statement, without those whose conditions can never hold."""
        if isinstance(statement, PriorityRule):
            moves = self._of_priority(statement)
        elif isinstance(statement, TradeOffRule):
            moves = self._of_trade_off(statement)
        else:
            moves = self._of_rule(statement)
        return (move for move in moves if can_hold(move.needs))

    def _of_priority(self, priority: PriorityRule) -> Iterator[Move]:
        for x, later in priority.freeing():
            for flip in self.flips[x].moves:
                yield flip._replace(needs=conjoin([*flip.needs, *priority.conditions]), frees=later)

    def _of_rule(self, rule: Rule) -> Iterator[Move]:
        frees = frozenset(rule.frees)
        for flip in self.classes.rule(rule).moves(self.rules_of[rule.variable]):
            yield flip._replace(frees=frees)

    def _of_trade_off(self, trade_off: TradeOffRule) -> Iterator[Move]:
        """A variable that stays in its class is only a condition."""
        needs, sets = list(trade_off.conditions), []
        for x, better, worse in sorted(trade_off.trades):
            needs.append(Condition(x, self.classes.of(x, better)))
            if self.classes.of(x, worse) != self.classes.of(x, better):
                sets.append(Condition(x, self.classes.of(x, worse)))
        yield Move(tuple(needs), tuple(sets), frozenset(trade_off.frees))
