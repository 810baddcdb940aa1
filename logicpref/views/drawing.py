"""What there is to draw: the net, the order that it gives, and the steps of a proof."""

from collections.abc import Iterator
from itertools import pairwise, product
from textwrap import wrap

import numpy as np

from logicpref import limits
from logicpref.arguments import require_type
from logicpref.constraints.feasibility import Feasibility
from logicpref.deciding.relation import Relation
from logicpref.errors import InputError
from logicpref.formats.cpn.writer import Writer
from logicpref.limits import DEFAULT_TIMEOUT
from logicpref.model.masks import members
from logicpref.model.model import Items, Model, require_model
from logicpref.model.move import after
from logicpref.model.net import Net
from logicpref.reasoning.answers import Answer
from logicpref.reasoning.proofs import StepProof, changes_in, code_steps
from logicpref.solvers.deadline import Allowance, Timeout
from logicpref.views.answers import AnswerView
from logicpref.views.pictures import Edge, Node, Picture, Shade
from logicpref.views.text import clip

_RULES_SHOWN = 12
_WIDTH = 80
_UPRIGHT_BOXES = 8  # more are drawn from left to right, which suits their wide text


def draw_net(model: Model) -> Picture:
    """The parent graph, with each variable's rules.

    Dashed arrows lead to what matters less, and from each trade-off to what it trades.
    """
    require_model(model)
    net, writer = model.net, Writer(model)
    limits.DRAWN.check(len(net.space) + len(net.trade_offs), "this picture")
    nodes = [Node(name, _box_lines(net, writer, x)) for x, name in enumerate(net.space.names)]
    edges = [Edge(parent, x) for x, parents in net.parents.items() for parent in parents]
    edges += dict.fromkeys(_priority_edges(net, writer))
    for trade_off in net.trade_offs:
        text = writer.statement(trade_off).removeprefix("prefer ")
        edges += [Edge(len(nodes), trade.variable, dashed=True) for trade in trade_off.trades]
        nodes.append(Node("trade-off", tuple(wrap(clip(text, 3 * _WIDTH), _WIDTH // 2)), "out"))
    return Picture(tuple(nodes), tuple(edges), sideways=len(nodes) > _UPRIGHT_BOXES)


def _box_lines(net: Net, writer: Writer, x: int) -> tuple[str, ...]:
    rules = net.rules_of[x]
    lines = [clip(writer.preference(rule), 2 * _WIDTH) for rule in rules[:_RULES_SHOWN]]
    if len(rules) > _RULES_SHOWN:
        lines.append(f"... and {len(rules) - _RULES_SHOWN:,} more")
    if x in net.classes.variables:
        classes = dict.fromkeys(net.classes.of(x, value) for value in range(net.space.sizes[x]))
        equals = ([writer.values[x][value] for value in members(each)] for each in classes)
        lines += [clip(" ~ ".join(values), _WIDTH) for values in equals if len(values) > 1]
    return tuple(lines or [clip(", ".join(writer.values[x]), _WIDTH)])


def _priority_edges(net: Net, writer: Writer) -> Iterator[Edge]:
    """From each tier to the next one only."""
    steps = [(each, *tiers) for each in net.priorities for tiers in pairwise(each.tiers)]
    limits.DRAWN_ARROWS.check(sum(len(a) * len(b) for _, a, b in steps), "this picture")
    for priority, upper, lower in steps:
        scope = f" if {writer.conditions(priority.conditions)}" if priority.conditions else ""
        label = clip("matters more" + scope, _WIDTH)
        yield from (Edge(x, y, label, dashed=True) for x, y in product(upper, lower))


def draw_order(
    model: Model,
    items: Items | None = None,
    *,
    timeout: Timeout = DEFAULT_TIMEOUT,
    total_timeout: Timeout = None,
) -> Picture:
    """Arrows from better to worse, without those that follow from others.

    It covers the items, or else a small space whole, or else the named outcomes. Undominated
    feasible ones are green, forbidden ones grey, and a pair that ran out of time is dashed.
    """
    require_model(model)
    space = model.space
    if items is None and (space.size <= limits.DRAWN_ORDER.most or not model.named):
        limits.DRAWN_ORDER.check(space.size, "this order")
        codes = space.numbered(0, space.size)
        names = list(map(Writer(model).outcome, codes.tolist()))
    else:
        names, codes = model.catalogue(items)
        limits.DRAWN_ORDER.check(len(names), "this order")
    relation = Relation(model.net, codes, Allowance(timeout, total_timeout))
    relation.settle_all()
    dominates, allowed = relation.dominates(), Feasibility.of(model).allowed(codes)
    direct = dominates & ~(dominates @ dominates)
    classes = model.net.classes.rows(codes)
    equivalent = (classes[:, np.newaxis] == classes).all(axis=2) & ~np.eye(len(codes), dtype=bool)
    equals = (relation.yes & relation.yes.T) | equivalent
    # Outcomes that are all as good are drawn as a star, which joins the rest by its centre.
    centre = np.tril(equals).sum(axis=1) == 0
    arrows = (direct & centre & centre[:, None]) | (equals & (centre | centre[:, None]))
    shades: list[Shade] = [
        "out" if not ok else "plain" if dominated else "top"
        for ok, dominated in zip(allowed, dominates[allowed].sum(axis=0))
    ]
    edges = [Edge(a, b) for a, b in np.argwhere(arrows & ~equivalent).tolist()]
    edges += [
        Edge(a, b, "equally good", level=True)
        for a, b in np.argwhere(np.triu(arrows & equivalent)).tolist()
    ]
    edges += [
        Edge(a, b, "?", dashed=True)
        for a, b in np.argwhere(relation.unknown & ~relation.no).tolist()
    ]
    return Picture(tuple(Node(name, (), shade) for name, shade in zip(names, shades)), tuple(edges))


def draw_proof(model: Model, answer: Answer) -> Picture:
    """The steps of an entailed answer, each with the statements that allow it."""
    require_model(model)
    require_type("the answer", answer, Answer, "what entails returns")
    if not isinstance(answer.proof, StepProof):
        raise InputError(f"there are no steps to draw: the verdict is {answer.verdict}.")
    limits.DRAWN.check(len(changes_in(answer.proof)), "this picture")
    view, point = AnswerView(model), model.point(answer.better)
    steps = code_steps(model.space, answer.proof)
    nodes = [Node(view.outcome(point), (), "top")]
    edges: list[Edge] = []
    for step, (sets, freed, why) in zip(steps, view.steps(point, steps)):
        point = after(point, step)
        edges.append(Edge(len(edges), len(edges) + 1, clip(why, 2 * _WIDTH)))
        besides = wrap(f"which outweighs {freed}", _WIDTH) if freed else []
        nodes.append(Node(sets, (*besides, view.outcome(point))))
    return Picture(tuple(nodes), tuple(edges))
