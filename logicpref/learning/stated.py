"""Keeps what the input states, so that learned statements only fill in the rest.

Before learning, `accounted_for` tells which evidence the statements explain already. Afterwards,
`merge_with_stated` adds what was learned. It tries all at once, then each variable's rules and each
other statement, then piece by piece, and keeps what leaves the net valid and consistent. That is
greedy, so it need not keep the most that is possible.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product, starmap
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools
from logicpref.base.errors import InputError, TooLargeError
from logicpref.base.masks import full
from logicpref.model.cpnet.equivalence import Classes
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import Rule
from logicpref.model.cpnet.statements import NetStatement, PriorityRule, TradeOffRule
from logicpref.model.domain.conditions import (
    Condition,
    Conditions,
    can_hold,
    rows_meeting,
    uncovered,
)
from logicpref.model.domain.space import Space
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import Comparisons
from logicpref.model.transform.build import checked
from logicpref.reasoning.consistency.consistency import is_shown_consistent
from logicpref.reasoning.dominance.batches import prefilter_verdicts
from logicpref.solvers.deadline import Deadline


def accounted_for(model: Model, data: Comparisons) -> Bools:
    """Return for each comparison and variable whether the statements leave nothing to learn.

    That is so if they entail the whole comparison or this variable's change, or if a priority puts
    another variable that differs above it.
    """
    settled = np.zeros(data.better.shape, dtype=bool)
    if not model.net.statements:
        return settled
    net = model.abstraction.net
    better, worse = map(
        net.classes.rows, model.abstraction.pairs(model.space, data.better, data.worse)
    )
    settled[prefilter_verdicts(net, better, worse).yes] = True
    for x, flips in net.moves.flips.items():
        for context in (better, worse):
            settled[:, x] |= flips.allows_rows(context.T, better[:, x], worse[:, x])
    for priority in net.priorities:
        holds = rows_meeting(better, priority.conditions) | rows_meeting(worse, priority.conditions)
        for x, later in priority.freeing():
            settled[np.ix_(holds & (better[:, x] != worse[:, x]), np.array(list(later)))] = True
    return settled


class Merged(NamedTuple):
    """The merged net, and the variables of which some learned statements had to be `left_out`."""

    net: Net
    left_out: list[int]


def merge_with_stated(stated: Net, learned: Sequence[NetStatement], deadline: Deadline) -> Merged:
    """Add learned statements to the stated net, but none that make it invalid or inconsistent."""
    if not stated.statements:
        return Merged(Net.of(stated.space, learned), [])
    groups: dict[int | NetStatement, list[NetStatement]] = defaultdict(list)
    known = set(map(_sorted, stated.rules))
    for each in learned:
        if isinstance(each, Rule):
            rules = _outside_stated_rules(stated, _on_classes(stated.classes, each))
            groups[each.variable] += (rule for rule in rules if _sorted(rule) not in known)
        elif each not in stated.statements:
            groups[each] = [each]
    was_consistent = _is_consistent(stated, deadline)

    def extended(net: Net, statements: Iterable[NetStatement]) -> Net | None:
        with suppress(InputError):
            wider = checked(Model.of(Net.of(net.space, [*net.statements, *statements]))).net
            return wider if not was_consistent or _is_consistent(wider, deadline) else None
        return None

    if whole := extended(stated, itertools.chain(*groups.values())):
        return Merged(whole, [])
    net, left_out = stated, []
    for group in groups.values():
        if wider := not deadline.passed and extended(net, group):
            net = wider
            continue
        for piece in (piece for each in group for piece in _pieces_of(each)):
            if wider := not deadline.passed and extended(net, [piece]):
                net = wider
            else:
                left_out.append(_subject_of(piece))
                if isinstance(piece, PriorityRule):
                    break  # its later tiers were learned only from what this one leaves open
    return Merged(net, list(dict.fromkeys(left_out)))


def _sorted(rule: Rule) -> Rule:
    """Return a rule with each tier's values in order, so that rules that say the same are equal."""
    return replace(rule, tiers=tuple(tuple(sorted(tier)) for tier in rule.tiers))


def _subject_of(statement: NetStatement) -> int:
    if isinstance(statement, PriorityRule):
        return statement.tiers[0][0]
    assert not isinstance(statement, TradeOffRule)
    return statement.variable


def _is_consistent(net: Net, deadline: Deadline) -> bool:
    return is_shown_consistent(Model.of(net), deadline.with_grace())


def _on_classes(classes: Classes, rule: Rule) -> Rule:
    """Extend a rule's conditions from representatives to their classes of indifferent values.

    The learner saw only one representative of each class, and only those stay in the order.
    """
    x = rule.variable
    tiers = ([v for v in tier if v == classes.representative(x, v)] for tier in rule.tiers)
    conditions = (
        Condition(y, classes.by_representatives(y, values)) for y, values in rule.conditions
    )
    return replace(rule, tiers=tuple(map(tuple, filter(None, tiers))), conditions=tuple(conditions))


def _outside_stated_rules(stated: Net, rule: Rule) -> list[Rule]:
    """Restrict a learned rule to the contexts in which no stated rule orders all the values."""
    x, own = rule.variable, stated.rules_of[rule.variable]
    says_nothing = len(rule.tiers) < 2 and (rule.tiers or not rule.direction)
    never_matters = stated.classes.of(x, 0) == full(stated.space.sizes[x])
    if says_nothing or never_matters or not can_hold(rule.conditions):
        return []
    if not own:
        return [rule]
    if any(each.otherwise for each in own):  # one more ordinary rule would switch that one off
        return []
    if rule.otherwise:
        return [rule]
    size = stated.space.sizes[x]
    whole = [each.conditions for each in own if each.direction or len(each.tiers) == size]
    with suppress(TooLargeError):
        pieces = uncovered(stated.space.sizes, whole, rule.conditions)
        return [
            replace(rule, conditions=c)
            for piece in pieces
            for c in split_by_intervals(stated.space, piece)
        ]
    return []


def split_by_intervals(space: Space, conditions: Conditions) -> Iterator[Conditions]:
    """Split conditions so that each tests one interval of a number, as the language requires."""

    def ways(x: int, values: int) -> list[Condition]:
        if x not in space.numeric_domains:
            return [Condition(x, values)]
        return [
            Condition(x, space.numeric_domains[x].mask([each]))
            for each in space.numeric_domains[x].intervals(values)
        ]

    return product(*starmap(ways, conditions))


def _pieces_of(statement: NetStatement) -> list[NetStatement]:
    """Return the parts of a statement to try one by one, if the whole does not fit.

    A rule has one for each two of its tiers, the nearest first. A priority has one for each tier.
    """
    if isinstance(statement, PriorityRule):
        freeing = statement.freeing()
        return [replace(statement, tiers=((x,), tuple(sorted(later)))) for x, later in freeing]
    if not isinstance(statement, Rule) or statement.direction:
        return [statement]
    tiers = statement.tiers
    pairs = (pair for distance in range(1, len(tiers)) for pair in zip(tiers, tiers[distance:]))
    return [statement, *(replace(statement, tiers=pair) for pair in pairs if pair != tiers)]
