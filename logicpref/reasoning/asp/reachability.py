"""Explicit-state search in clingo, by `entails_complete.lp`.

It follows every move from an outcome, so it is exact, but suits only small spaces. An outcome is a
number in mixed radix, with a digit for each variable in `sizes`.
"""

from collections.abc import Collection, Iterable, Mapping
from math import prod

from logicpref.base import limits
from logicpref.base.masks import strides_of
from logicpref.model.domain.space import Point
from logicpref.reasoning.asp.facts import Facts
from logicpref.solvers.asp import Atoms, answer_set
from logicpref.solvers.deadline import Deadline


def can_walk(facts: Facts, sizes: Mapping[int, int], moving: Collection[int]) -> bool:
    """Return whether the outcomes and the ground program are within the limits."""
    outcomes = prod(sizes.values())
    if outcomes > limits.ASP_OUTCOMES:
        return False
    contexts = {x: prod(sizes.get(p, 1) for p in facts.parents(x) | {x}) for x in moving}
    flips = sum(contexts[x] * facts.rule_size(x) for x in moving)
    others = sum(len(facts.statements([x])) * sizes[x] * len(facts.ruled([x])) for x in moving)
    return flips + outcomes * others <= limits.ASP_WALK_RULES


def number_of(point: Point, sizes: Mapping[int, int]) -> int:
    """Return the number that stands for an outcome."""
    return sum(point[x] * weight for x, weight in zip(sizes, strides_of(list(sizes.values()))))


def walk(
    facts: Iterable[str], sizes: Mapping[int, int], start: Point, goal: Point, deadline: Deadline
) -> Atoms:
    """Return atoms `next`, the edges of a path to the goal, or else `seen`, all that is reached."""
    program = [*facts, f"outcomes({prod(sizes.values())})."]
    program += [f"start({number_of(start, sizes)}).", f"goal({number_of(goal, sizes)})."]
    weights = zip(sizes, strides_of(list(sizes.values())))
    program += [f"digit({x},{weight},{sizes[x]})." for x, weight in weights]
    return answer_set(["rules", "moves", "entails_complete"], program, deadline) or {}
