"""Writes a net as the XML of GenCPnet and CRISNER."""

from collections.abc import Iterator
from html import escape
from itertools import pairwise, product
from math import prod

from logicpref import limits
from logicpref.errors import InputError, count
from logicpref.formats.xml_reader import NET, STATEMENT, VARIABLE
from logicpref.model.bits import cover, members, pack
from logicpref.model.document import Model
from logicpref.model.net import Net
from logicpref.model.rules import Conditions, Rule, cube_conditions
from logicpref.model.tabulate import table_of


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
    scopes = [(rule, conditions) for rule in net.rules for conditions in _scopes(net, rule)]
    statements = sum(prod(values.bit_count() for _, values in tests) for _, tests in scopes)
    limits.XML_STATEMENTS.check(statements, "the XML form of this net")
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


def _scopes(net: Net, rule: Rule) -> Iterator[Conditions]:
    if not rule.otherwise:
        yield rule.conditions
        return
    ordinary = [other for other in net.rules_of[rule.variable] if not other.otherwise]
    table = table_of(net.space, rule.variable, ordinary)
    for cube in cover(table.rows.shape, pack(table.silent)):
        yield cube_conditions(table.parents, table.rows.shape, cube)


def _element(tag: str, text: str) -> str:
    return f"  <{tag}>{escape(text, quote=False)}</{tag}>"


def _require_plain(name: str, separator: str) -> None:
    if not name or separator in name or name != name.strip() or not name.isprintable():
        raise InputError(
            f"XML cannot hold the name {name!r}. There, a name is not empty and has no control "
            "characters or outer spaces, a variable has no '=' and a value no ':'. Rename it."
        )
