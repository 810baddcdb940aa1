"""Writes a net as the XML of GenCPnet and CRISNER.

In that format, a condition tests for one value, and there is no `otherwise` and no `priority`. So
each rule is expanded into one statement for each assignment of the variables that it tests, which
can take exponentially many. The size is checked against the limits before any statement is written.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import escape
from itertools import pairwise, product
from math import prod

from logicpref.base import limits
from logicpref.base.errors import InputError, LimitError, TooLargeError
from logicpref.base.masks import members
from logicpref.base.phrases import count, listing
from logicpref.formats.xml.reader import NET, STATEMENT, VARIABLE
from logicpref.model.cpnet.flips.compiling import contexts_left
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import Rule
from logicpref.model.domain.conditions import conjoin
from logicpref.model.domain.space import Space
from logicpref.model.model import Model

_SUPPORTED = ("variable", "rule", "priority")


def left_out(model: Model) -> list[str]:
    """Describe each part of a model that XML cannot hold."""
    net = model.net
    amounts = model.counts() | {
        "bins statement": sum(bool(variable.bins) for variable in model.space.variables),
        "order mark": sum(variable.ordered for variable in model.space.variables),
        "unit": len(model.units),
        "distance weight": len(model.distance_weights),
        "label mark": sum(variable.label for variable in model.space.variables),
    }
    lost = [
        count(number, noun) for noun, number in amounts.items() if number and noun not in _SUPPORTED
    ]
    for rule in net.rules:
        if parents := [x for x in rule.frees if rule.otherwise and x in net.parents[rule.variable]]:
            names = listing(net.space.names[x] for x in parents)
            lost.append(
                f"'regardless of {names}' on the otherwise rule of {net.space.names[rule.variable]}"
            )
    return lost


def xml_text(net: Net) -> str:
    """Return the text of a net's XML file."""
    net.space.require_listed("XML", "List its values with 'var'.")
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', f"<{NET}>"]
    for variable in net.space.variables:
        _require_plain(variable.name, "=")
        lines += [f"<{VARIABLE}>", _element("VARIABLE-NAME", variable.name)]
        for value in variable.values:
            _require_plain(value, ":")
            lines.append(_element("DOMAIN-VALUE", value))
        lines.append(f"</{VARIABLE}>")
    _require_within_limits(net)
    contexts = (
        (rule, context)
        for rule in _plain_rules(net)
        for context in product(
            *([(x, v) for v in members(values)] for x, values in rule.conditions)
        )
    )
    for number, (rule, context) in enumerate(contexts, 1):
        lines += _statement(net.space, number, rule, context)
    return "\n".join([*lines, f"</{NET}>", ""])


def _statement(
    space: Space, number: int, rule: Rule, context: Iterable[tuple[int, int]]
) -> Iterator[str]:
    variable = space[rule.variable]
    yield f"<{STATEMENT}>"
    yield _element("STATEMENT-ID", f"p{number}")
    yield _element(VARIABLE, variable.name)
    for x, value in context:
        yield _element("CONDITION", f"{space.names[x]}={space[x].values[value]}")
    for upper, lower in pairwise(rule.tiers):
        for better, worse in product(upper, lower):
            yield _element("PREFERENCE", f"{variable.values[better]}:{variable.values[worse]}")
    for x in rule.frees:
        yield _element("REGARDLESS-OF", space.names[x])
    yield f"</{STATEMENT}>"


def _require_within_limits(net: Net) -> None:
    statements = elements = 0
    for rule in _plain_rules(net):
        contexts = prod(values.bit_count() for _, values in rule.conditions)
        pairs = sum(len(upper) * len(lower) for upper, lower in pairwise(rule.tiers))
        statements += contexts
        elements += contexts * (len(rule.conditions) + pairs + len(rule.frees))
        limits.XML_STATEMENTS.check(statements, "up to here, the XML form", rule.place)
        limits.XML_ELEMENTS.check(elements, "up to here, the XML form", rule.place)


def _plain_rules(net: Net) -> Iterator[Rule]:
    """Yield ordinary rules that allow the same moves as the net's rules and priorities."""
    for rule in net.rules:
        yield from _without_otherwise(net, net.classes.rule(rule))
    for priority in net.priorities:
        for x, later in priority.freeing():
            rules = (
                each for rule in net.rules_on_classes[x] for each in _without_otherwise(net, rule)
            )
            for rule in rules:
                conditions = conjoin([*rule.conditions, *priority.conditions])
                frees = tuple(sorted(later))
                yield replace(rule, conditions=conditions, frees=frees, place=priority.place)


def _without_otherwise(net: Net, rule: Rule) -> Iterator[Rule]:
    """Yield the rule, or for an `otherwise` rule, ordinary rules for the contexts it covers."""
    if not rule.otherwise:
        yield rule
        return
    # Its conditions will test the parents, and to free what is tested means something else there.
    frees = tuple(x for x in rule.frees if x not in net.parents[rule.variable])
    try:
        for conditions in contexts_left(
            net.space.sizes, rule.variable, net.rules_of[rule.variable]
        ):
            yield replace(rule, conditions=conditions, otherwise=False, frees=frees)
    except TooLargeError:
        message = "XML has no 'otherwise', and this one applies in too many ways to spell out."
        raise LimitError(message, rule.place) from None


def _element(tag: str, text: str) -> str:
    return f"  <{tag}>{escape(text, quote=False)}</{tag}>"


def _require_plain(name: str, separator: str) -> None:
    if not name or separator in name or name != name.strip() or not name.isprintable():
        raise InputError(
            f"XML cannot hold the name {name!r}. There, a name is not empty and has no control "
            "characters or outer spaces, a variable has no '=' and a value no ':'. Rename it."
        )
