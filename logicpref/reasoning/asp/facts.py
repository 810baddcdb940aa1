"""Facts for the encodings. They come from the rules as written, and hold only integers."""

from collections.abc import Collection, Iterable, Iterator

from logicpref import limits
from logicpref.model.bits import members
from logicpref.model.net import Net
from logicpref.model.space import Point


def mentioned(net: Net, variable: int) -> set[int]:
    """A variable's parents, read from its rules and not from its table."""
    return {parent for rule in net.rules_of[variable] for parent, _ in rule.conditions}


def rule_size(net: Net, variable: int) -> int:
    """About how many ground rules one context of this variable costs."""
    return net.space.sizes[variable] + sum(
        sum(values.bit_count() for _, values in rule.conditions)
        + sum(len(upper) * len(lower) for upper, lower in zip(rule.tiers, rule.tiers[1:]))
        for rule in net.rules_of[variable]
    )


def require_groundable(size: int) -> None:
    limits.GROUND_RULES.check(size, "checking this proof")


def rule_facts(net: Net, variables: Collection[int]) -> Iterator[str]:
    """The rules of these variables, and the values of all that those mention."""
    seen = set(variables)
    number = 0
    for x in variables:
        for rule in net.rules_of[x]:
            number += 1
            facts = [f"rule({number},{x})."]
            for rank, tier in enumerate(rule.tiers):
                facts += [f"tier({number},{rank},{value})." for value in tier]
            for parent, values in rule.conditions:
                seen.add(parent)
                facts.append(f"tests({number},{parent}).")
                facts += [f"allows({number},{parent},{value})." for value in members(values)]
            if rule.otherwise:
                facts.append(f"otherwise({number}).")
            yield "".join(facts)
    yield from (f"value({x},0..{net.space.sizes[x] - 1})." for x in seen)


def pair_facts(better: Point, worse: Point, variables: Iterable[int] | None = None) -> list[str]:
    chosen = range(len(better)) if variables is None else variables
    return [f"better({x},{better[x]}).worse({x},{worse[x]})." for x in chosen]
