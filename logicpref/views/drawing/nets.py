"""Draws a CP-net: its parent graph, each variable's rules, and its priorities and trade-offs."""

from itertools import pairwise, product
from textwrap import wrap

from logicpref.base import limits
from logicpref.base.masks import members
from logicpref.formats.cpn.writer import Writer
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.statements import PriorityRule
from logicpref.model.model import Model, require_model
from logicpref.views.drawing.parts import Edge, Legend, Node, legend_for
from logicpref.views.drawing.pictures import Picture
from logicpref.views.text import clip

_RULES_SHOWN = 12
_WIDTH = 80
_UPRIGHT_BOXES = 8  # more are drawn from left to right, which suits their wide text
_ARROWS_BETWEEN_TIERS = 4  # more would cross, so they meet in a box of their own
_MEANINGS: Legend = {
    "arrow": "parent of: the order depends on it",
    "outweighs": "matters more than, by a priority",
    "trade": "is traded off",
}


def draw_net(model: Model) -> Picture:
    """Draw a model's CP-net, with a box for each variable that lists its rules.

    An arrow leads from each parent to the variable whose order depends on it. An orange arrow shows
    a priority, and each trade-off has a box of its own.

    Args:
        model: The model to draw.

    Returns:
        A `Picture`, which can be saved or shown in a notebook.

    Raises:
        InputError: If `model` is not a model, or has too many variables and statements to draw.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads('''
        ... var main: meat, fish
        ... var wine: red, white
        ... prefer wine: red > white if main = meat
        ... ''')
        >>> lp.draw_net(model)
        <Picture: 2 nodes, 1 edges>
    """
    require_model(model)
    net, writer = model.net, Writer(model)
    limits.DRAWN.check(len(net.space) + len(net.priorities) + len(net.trade_offs), "this picture")
    nodes = [Node(name, _rule_lines(net, writer, x)) for x, name in enumerate(net.space.names)]
    edges = [Edge(parent, x) for x, parents in net.parents.items() for parent in parents]
    for priority in net.priorities:
        _add_priority(priority, writer, nodes, edges)
    for trade_off in net.trade_offs:
        text = writer.statement(trade_off).removeprefix("prefer ")
        edges += [Edge(len(nodes), trade.variable, link="trade") for trade in trade_off.trades]
        nodes.append(Node("trade-off", tuple(wrap(clip(text, 3 * _WIDTH), _WIDTH // 2)), "out"))
    return Picture(
        tuple(nodes),
        tuple(dict.fromkeys(edges)),
        sideways=len(nodes) > _UPRIGHT_BOXES,
        legend=legend_for(nodes, edges, _MEANINGS),
    )


def _add_priority(
    priority: PriorityRule, writer: Writer, nodes: list[Node], edges: list[Edge]
) -> None:
    """Add arrows from each tier of a priority to the next, through a junction box if many."""
    scope = priority.conditions and clip(f"if {writer.conditions(priority.conditions)}", _WIDTH)
    for above, below in pairwise(priority.tiers):
        if len(above) * len(below) <= _ARROWS_BETWEEN_TIERS or 1 in (len(above), len(below)):
            edges += [Edge(x, y, scope or "", "outweighs") for x, y in product(above, below)]
        else:
            edges += [Edge(x, len(nodes), link="outweighs") for x in above]
            edges += [Edge(len(nodes), y, link="outweighs") for y in below]
            nodes.append(Node("each matters more than", (scope,) if scope else (), "priority"))


def _rule_lines(net: Net, writer: Writer, x: int) -> tuple[str, ...]:
    """Return the lines of a variable's box: its rules and indifferences, or else its values."""
    rules = net.rules_of[x]
    lines = [clip(writer.preference(rule), 2 * _WIDTH) for rule in rules[:_RULES_SHOWN]]
    if len(rules) > _RULES_SHOWN:
        lines.append(f"... and {len(rules) - _RULES_SHOWN:,} more")
    if x in net.space.numeric_domains:
        lines += [writer.statement(each) for each in net.indifferences if each.variable == x]
        return tuple(lines or ["any number"])
    if x in net.classes.variables:
        classes = dict.fromkeys(net.classes.of(x, value) for value in range(net.space.sizes[x]))
        equals = ([writer.values[x][value] for value in members(each)] for each in classes)
        lines += [clip(" ~ ".join(values), _WIDTH) for values in equals if len(values) > 1]
    return tuple(lines or [clip(", ".join(writer.values[x]), _WIDTH)])
