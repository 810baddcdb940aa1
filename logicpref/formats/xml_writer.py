"""Writes a net as the XML of GenCPnet and CRISNER."""

from collections.abc import Iterator
from html import escape
from itertools import pairwise, product
from math import prod

from logicpref import limits
from logicpref.errors import InputError, LimitError, TooLargeError
from logicpref.formats.xml_reader import NET, STATEMENT, VARIABLE
from logicpref.model.conditions import Conditions
from logicpref.model.flips.compiling import contexts_left
from logicpref.model.masks import members
from logicpref.model.model import Model
from logicpref.model.net import Net
from logicpref.model.rules import Rule
from logicpref.phrases import count


def left_out(model: Model) -> list[str]:
    """What XML cannot hold: everything but variables and rules."""
    amounts = model.counts() | {
        "bins statement": sum(bool(variable.bins) for variable in model.space.variables),
        "distance weight": len(model.distance_weights),
        "label mark": sum(variable.label for variable in model.space.variables),
    }
    return [count(n, noun) for noun, n in amounts.items() if n and noun not in ("variable", "rule")]


def xml_text(net: Net) -> str:
    """A condition there has one value and there is no `otherwise`, so rules are spelled out."""
    space = net.space
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', f"<{NET}>"]
    for variable in space.variables:
        _require_plain(variable.name, "=")
        lines += [f"<{VARIABLE}>", _element("VARIABLE-NAME", variable.name)]
        for value in variable.values:
            _require_plain(value, ":")
            lines.append(_element("DOMAIN-VALUE", value))
        lines.append(f"</{VARIABLE}>")
    scopes = _counted_scopes(net)
    number = 0
    for rule, conditions in scopes:
        variable = space[rule.variable]
        pairs = [pair for upper, lower in pairwise(rule.tiers) for pair in product(upper, lower)]
        for context in product(*([(space[x], v) for v in members(vs)] for x, vs in conditions)):
            number += 1
            lines += [
                f"<{STATEMENT}>",
                _element("STATEMENT-ID", f"p{number}"),
                _element(VARIABLE, variable.name),
                *(_element("CONDITION", f"{p.name}={p.values[v]}") for p, v in context),
                *(_element("PREFERENCE", ":".join(variable.values[v] for v in p)) for p in pairs),
                f"</{STATEMENT}>",
            ]
    return "\n".join([*lines, f"</{NET}>", ""])


def _counted_scopes(net: Net) -> list[tuple[Rule, Conditions]]:
    """Each rule with conditions under which it applies. Too many are refused as they come."""
    scopes = []
    statements = 0
    for rule in net.rules:
        for conditions in _scopes(net, rule):
            statements += prod(values.bit_count() for _, values in conditions)
            limits.XML_STATEMENTS.check(statements, "up to here, the XML form", rule.place)
            scopes.append((rule, conditions))
    return scopes


def _scopes(net: Net, rule: Rule) -> Iterator[Conditions]:
    if not rule.otherwise:
        yield rule.conditions
        return
    try:
        yield from contexts_left(net.space.sizes, rule.variable, net.rules_of[rule.variable])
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
