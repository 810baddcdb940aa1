"""Finds likely mistakes in the statements of a valid model.

It warns of variables that nothing orders, contexts that no rule covers, statements that can never
apply, parents that make no difference, split chains of priorities, rules that go against the
utility, and outcomes that are said to beat themselves. If time runs out, or a variable's rules
overlap too much, an "unchecked" warning says so.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from math import prod

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Bools
from logicpref.base.errors import OutOfTimeError, TooLargeError
from logicpref.base.masks import full, members
from logicpref.base.phrases import count, listing
from logicpref.base.problems import Code, Problem
from logicpref.model.cpnet.flips.compiling import contexts_left
from logicpref.model.cpnet.move import Move
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import applying, parents_in
from logicpref.model.cpnet.statements import MovingStatement
from logicpref.model.domain.conditions import Conditions, example_of
from logicpref.model.domain.intervals import worded
from logicpref.model.domain.space import Space
from logicpref.model.model import Model
from logicpref.model.transform.finite import sampled
from logicpref.reasoning.consistency.agreement import moves_against_utility
from logicpref.reasoning.dominance.sat.contexts import beyond_flips
from logicpref.reasoning.lint.priority_chains import split_chains
from logicpref.solvers.deadline import Deadline

_UNCOVERED_SHOWN = 3  # enough to show the pattern in one line
_UNCOVERED_COUNTED = 1_000  # a few rules can leave far more pieces than could ever be added up


def lint_warnings(model: Model, deadline: Deadline) -> list[Problem]:
    """Return the warnings on preferences that need no dominance query or consistency check."""
    net = model.abstraction.net
    found = [*_unordered_variables(net), *_dead_statements(net)]
    try:
        for x, rules in enumerate(net.rules_of):
            deadline.check()
            found += _rule_warnings(net, x, deadline) if rules else []
        found += split_chains(net, deadline)
        found += utility_conflicts(model, deadline)
    except OutOfTimeError:
        found.append(Problem("time ran out before every rule was looked at.", code="unchecked"))
    return [*found, *_self_comparisons(model)]


def _unordered_variables(net: Net) -> Iterator[Problem]:
    idle = [net.space[x] for x in unordered_variables(net)]
    if net.statements and idle:
        names = listing(variable.name for variable in idle)
        message = f"no rule orders {names}, so outcomes that differ there are incomparable."
        yield Problem(message, idle[0].place, "unordered-variable")


def unordered_variables(net: Net) -> list[int]:
    """Return the variables that no move changes, unless all values are equally good."""
    return [
        x
        for x, rules in enumerate(net.rules_of)
        if not (rules or x in net.moves.changing or _never_matters(net, x))
    ]


def _never_matters(net: Net, x: int) -> bool:
    return net.classes.of(x, 0) == full(net.space.sizes[x])


def _dead_statements(net: Net) -> Iterator[Problem]:
    statements: Sequence[MovingStatement] = (*net.priorities, *net.trade_offs)
    for statement in statements:
        if name := _impossible(net.space, statement.conditions):
            message = f"this statement can never apply: no value of {name} meets its conditions."
            yield Problem(message, statement.place, "dead-rule")
    for priority in net.priorities:
        leaders = (x for tier in priority.tiers[:-1] for x in tier)
        if idle := [net.space.names[x] for x in leaders if not net.rules_of[x]]:
            message = f"no rule orders {listing(idle)}, so this priority gives it no weight."
            advice = "Order it with 'prefer', or take it out of the priority."
            yield Problem(f"{message} {advice}", priority.place, "idle-priority")


def _rule_warnings(net: Net, x: int, deadline: Deadline) -> Iterator[Problem]:
    try:
        yield from _missing_rules(net, x)
        yield from _dead_rules(net, x)
    except TooLargeError:
        message = f"the rules of {net.space.names[x]} overlap too much to find what they leave out."
        yield Problem(message, net.rules_of[x][0].place, "unchecked")
    yield from _idle_parents(net, x, deadline)


def _missing_rules(net: Net, x: int) -> Iterator[Problem]:
    space, parents = net.space, net.parents[x]
    uncovered = list(islice(net.moves.flips[x].unordered_contexts(), _UNCOVERED_COUNTED + 1))
    if not uncovered:
        return
    shown = [_words(space, piece) for piece in uncovered[:_UNCOVERED_SHOWN]] + ["..."] * (
        len(uncovered) > _UNCOVERED_SHOWN
    )
    where = f"when {'; or '.join(shown)}" if uncovered[0] else "anywhere"
    contexts = _contexts_within(space, parents, ())
    countable = contexts < limits.LARGEST_SPELLED_OUT and space.numeric_domains.keys().isdisjoint(
        parents
    )
    if len(uncovered) <= _UNCOVERED_COUNTED and countable:
        missing = sum(_contexts_within(space, parents, piece) for piece in uncovered)
        where += f" ({missing:,} of {count(contexts, 'context')})"
    message = f"no rule orders {space.names[x]} {where}. Add one, or an 'otherwise' rule."
    yield Problem(message, net.rules_of[x][0].place, "missing-rule")


def _contexts_within(space: Space, parents: Sequence[int], conditions: Conditions) -> int:
    tested = dict(conditions)
    return prod(tested[p].bit_count() if p in tested else space.sizes[p] for p in parents)


def _dead_rules(net: Net, x: int) -> Iterator[Problem]:
    rules = net.rules_of[x]
    for rule in rules:
        if name := _impossible(net.space, rule.conditions):
            message = f"this rule can never apply: no value of {name} meets its conditions."
            yield Problem(message, rule.place, "dead-rule")
    fallbacks = [rule for rule in rules if rule.otherwise]
    if fallbacks and next(contexts_left(net.space.sizes, x, rules), None) is None:
        message = "this rule can never apply: the other rules cover every context."
        yield from (Problem(message, rule.place, "dead-rule") for rule in fallbacks)


def _idle_parents(net: Net, x: int, deadline: Deadline) -> Iterator[Problem]:
    names = net.space.names
    # A parent may leave the order alone, and still say where a rule holds regardless of others.
    freeing = [rule for rule in net.rules_of[x] if rule.frees]
    if any(rule.otherwise for rule in freeing):
        return
    for parent in net.parents[x]:
        if parent not in parents_in(freeing) and not _matters(net, parent, x, deadline):
            rule = next(rule for rule in net.rules_of[x] if parent in dict(rule.conditions))
            message = f"{names[parent]} never changes the order of {names[x]}."
            advice = "Drop it from the conditions, or mend a rule."
            yield Problem(f"{message} {advice}", rule.place, "idle-parent")


def _matters(net: Net, parent: int, x: int, deadline: Deadline) -> bool:
    """Return whether the parent's value ever changes the order of x."""
    flips, sizes = net.moves.flips[x].essential, net.space.sizes
    if parent not in flips.parents:
        return False
    if flips.knows_essential:
        return True
    # If each value's flips are among the next value's, all the way round, they are all the same.
    ring = [flips.given({parent: value}) for value in range(sizes[parent])]
    steps = pairwise([*ring, ring[0]])
    return any(beyond_flips(sizes, one.moves, other, deadline) for one, other in steps)


def utility_conflicts(model: Model, deadline: Deadline) -> list[Problem]:
    """Return a warning for each statement that prefers what the model's utility rates lower.

    A number's part-worth is linear between the numbers that the model names, so two samples in each
    interval show which way it runs.
    """
    if not (model.has_utility and model.net.statements):
        return []
    finite = _by_direction(sampled(model, {}, samples=2)) if model.space.numeric_domains else model
    found = (_against_utility(finite, move) for move in moves_against_utility(finite, deadline))
    return list({problem.place or problem: problem for problem in found}.values())


def _by_direction(finite: Model) -> Model:
    """Return the model with only what a utility with slopes can be expected to agree with.

    No slope is steep enough for the smallest step of a number to outweigh another variable, so
    priorities and `regardless of` are dropped. Under `near`, the two slopes are hardly ever just
    alike, so each side of the centre is ordered alone.
    """
    rules = []
    for rule in finite.net.rules:
        sides = [rule.tiers]
        is_numeric = rule.variable in finite.space.numeric_domains
        if is_numeric and rule.direction and rule.direction.centre is not None:
            sides = [tuple((end(tier),) for tier in rule.tiers) for end in (min, max)]
        rules += [replace(rule, tiers=own, frees=()) for own in sides]
    return replace(finite, net=replace(finite.net, rules=tuple(rules), priorities=()))


def _against_utility(model: Model, move: Move) -> Problem:
    space, x = model.space, move.sets[0].variable
    point = [example_of(move.needs).get(y, 0) for y in range(len(space))]
    where = _words(space, move.context())
    against = f"against the utility{where and ' when '}{where}."
    for statement in model.net.wider_statements if move.frees or len(move.sets) > 1 else ():
        for own in model.net.family_maker.moves_of(statement):
            if (own.sets, own.frees) == (move.sets, move.frees) and own.applies(point):
                return Problem(f"this statement goes {against}", statement.place, "against-utility")
    message = f"the rules of {space.names[x]} go {against}"
    rules = applying(model.net.rules_of[x], point)
    return Problem(message, rules[0].place if rules else None, "against-utility")


def _self_comparisons(model: Model) -> Iterator[Problem]:
    data, classes = model.comparisons, model.net.classes
    identical = (data.better == data.worse).all(axis=1)
    equivalent = (classes.rows(data.better) == classes.rows(data.worse)).all(axis=1) & ~identical
    faults: list[tuple[Bools, str, Code]] = [
        (identical, "itself", "self-comparison"),
        (equivalent, "an equivalent one", "contradicted-comparison"),
    ]
    for alike, loser, code in faults:
        if len(rows := np.flatnonzero(alike & ~data.tie)):
            message = f"an outcome is said to beat {loser} in {count(len(rows), 'comparison')}."
            yield Problem(message, data.place(rows[0]), code)


def _impossible(space: Space, conditions: Conditions) -> str | None:
    return next((space.names[x] for x, values in conditions if not values), None)


def _words(space: Space, conditions: Conditions) -> str:
    return listing(
        worded(space.names[x], space.numeric_domains[x].intervals(values))
        if x in space.numeric_domains
        else f"{space[x].name} = {' or '.join(space[x].values[v] for v in members(values))}"
        for x, values in conditions
    )
