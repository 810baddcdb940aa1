"""Facts for the encodings. They come from the rules as written, and hold only integers."""

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from logicpref import limits
from logicpref.model.conditions import Condition
from logicpref.model.masks import members
from logicpref.model.net import Net
from logicpref.model.rules import Rule
from logicpref.model.space import Point


def mentioned(net: Net, variable: int) -> set[int]:
    """A variable's parents, read from its rules and not from its table."""
    return {parent for rule in net.rules_of[variable] for parent, _ in rule.conditions}


def rule_size(net: Net, variable: int) -> int:
    """At most about how many ground rules one context of this variable costs."""
    return net.space.sizes[variable] + sum(map(_size, net.rules_of[variable]))


def _size(rule: Rule) -> int:
    steps = sum(len(upper) * len(lower) for upper, lower in pairwise(rule.tiers))
    return steps + sum(values.bit_count() for _, values in rule.conditions)


def require_groundable(size: int) -> None:
    limits.GROUND_RULES.check(size, "checking this proof")


def rule_facts(net: Net, variables: Collection[int]) -> Iterator[str]:
    """The rules of these variables, and the values of all that those mention."""
    seen = set(variables)
    scopes: dict[tuple[int, Condition], int] = {}
    orders: dict[tuple[tuple[int, ...], ...], int] = {}
    for x in variables:
        seen |= (parents := mentioned(net, x))
        yield from (f"parent({x},{parent})." for parent in parents)
        for rule in net.rules_of[x]:
            scope = x
            for condition in rule.conditions:
                wider, fresh = scope, len(net.space) + len(scopes)
                if (scope := scopes.setdefault((wider, condition), fresh)) == fresh:
                    parent, values = condition
                    yield from (f"narrows({wider},{scope},{parent},{v})." for v in members(values))
            order = orders.setdefault(rule.tiers, len(orders))
            yield f"{'otherwise' if rule.otherwise else 'rule'}({scope},{order})."
    for tiers, order in orders.items():
        yield from (f"tier({order},{at},{v})." for at, tier in enumerate(tiers) for v in tier)
    yield from (f"value({x},0..{net.space.sizes[x] - 1})." for x in seen)


def pair_facts(better: Point, worse: Point, variables: Iterable[int] | None = None) -> list[str]:
    chosen = range(len(better)) if variables is None else variables
    return [f"better({x},{better[x]}).worse({x},{worse[x]})." for x in chosen]
