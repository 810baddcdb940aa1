"""Finds the statements, as they were written, that allow each step of a flipping sequence.

The searches use compiled moves, which no longer know their statements. So explanations replay the
sequence here, and take the simplest reason for each step: a variable's own rules if they are
enough, and otherwise a priority, a trade-off or a rule that holds regardless of other variables.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from logicpref.base.errors import InputError
from logicpref.model.cpnet.move import Change, Step
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import Rule, applying, chain
from logicpref.model.cpnet.statements import MovingStatement, PriorityRule, TradeOffRule
from logicpref.model.domain.conditions import meets
from logicpref.model.domain.space import Point
from logicpref.reasoning.proofs.forms import Steps


class Reason(NamedTuple):
    """The `statements` that allow a step. They set the variables in `sets`, and free the rest."""

    statements: Sequence[MovingStatement]
    sets: Collection[int]


def reasons_for(net: Net, start: Point, steps: Steps) -> Iterator[Reason]:
    """Yield a reason for each step. Raise `InputError` at a step that nothing allows."""
    point = list(start)
    for step in steps:
        reason = next(_reasons(net, point, step), None)
        if reason is None:
            message = f"no statement of this model allows the step to {net.space.describe(step)}."
            raise InputError(message, code="bad-proof")
        yield reason
        for x, value in step:
            point[x] = value


def variables_behind(net: Net, start: Point, steps: Steps) -> list[int]:
    """Return the variables that the steps change or test. No others matter to them."""
    variables = [x for step in steps for x, _ in step]
    for reason in reasons_for(net, start, steps):
        for statement in reason.statements:
            variables += dict(statement.conditions)
            if isinstance(statement, Rule) and statement.otherwise:
                variables += net.parents[statement.variable]
            elif isinstance(statement, TradeOffRule):
                variables += (trade.variable for trade in statement.trades)
    return list(dict.fromkeys(variables))


def _reasons(net: Net, point: list[int], step: Step) -> Iterator[Reason]:
    """Yield the reasons for one step, the simplest first."""
    if len(step) == 1 and (rules := _rules_for(net, point, step[0])):
        yield Reason(rules, [step[0].variable])
    for statement in net.wider_statements:
        if not meets(point, statement.conditions):
            continue
        if isinstance(statement, PriorityRule):
            leader = _leader(statement, step)
            if leader and (rules := _rules_for(net, point, leader)):
                yield Reason([*rules, statement], [leader.variable])
        else:
            for move in net.family_maker.moves_of(statement):
                if move.applies(point) and move.makes(step):
                    yield Reason([statement], dict(move.sets))


def _rules_for(net: Net, point: list[int], flip: Change) -> list[Rule]:
    """Return the fewest rules that allow a flip, or no rules if it is not allowed."""
    x = flip.variable
    rules = chain(
        applying(net.rules_on_classes[x], point), net.space.sizes[x], point[x], flip.value
    )
    if x not in net.classes.variables:
        return rules
    return [net.rules_of[x][net.rules_on_classes[x].index(rule)] for rule in rules]


def _leader(priority: PriorityRule, step: Step) -> Change | None:
    """Return the one change that a priority puts above all the others of a step, if any."""
    tier_of = {x: at for at, tier in enumerate(priority.tiers) for x in tier}
    if len(step) < 2 or not all(x in tier_of for x, _ in step):
        return None
    first, second, *_ = sorted(step, key=lambda change: tier_of[change.variable])
    return first if tier_of[first.variable] < tier_of[second.variable] else None
