"""What there is to draw: the net, the order that it gives, and the steps of a proof."""

from textwrap import wrap

import numpy as np

from logicpref import limits
from logicpref.arguments import require_type
from logicpref.constraints.feasibility import Feasibility
from logicpref.deciding.relation import Relation
from logicpref.errors import InputError
from logicpref.formats.cpn.writer import Writer
from logicpref.limits import DEFAULT_TIMEOUT
from logicpref.model.given import Given, narrowed
from logicpref.model.masks import members
from logicpref.model.model import Model, require_model
from logicpref.model.move import after
from logicpref.model.net import Net
from logicpref.model.space import Space
from logicpref.model.statements import PriorityRule
from logicpref.model.tables.catalogue import Items, coded_items
from logicpref.phrases import listing
from logicpref.reasoning.answers import Answer
from logicpref.reasoning.proofs import StepProof, changes_in, code_steps
from logicpref.solvers.deadline import Allowance, Timeout
from logicpref.views.answers import AnswerView
from logicpref.views.pictures import Edge, Node, Picture, Shade
from logicpref.views.text import clip

_RULES_SHOWN = 12
_UNDECIDED_SHOWN = 20  # Graphviz takes minutes over a thousand, and nobody could read them
_WIDTH = 80
_UPRIGHT_BOXES = 8  # more are drawn from left to right, which suits their wide text


def draw_net(model: Model) -> Picture:
    """The parent graph, with each variable's rules. Each priority and trade-off has a box too."""
    require_model(model)
    net, writer = model.net, Writer(model)
    limits.DRAWN.check(len(net.space) + len(net.priorities) + len(net.trade_offs), "this picture")
    nodes = [Node(name, _box_lines(net, writer, x)) for x, name in enumerate(net.space.names)]
    edges = [Edge(parent, x) for x, parents in net.parents.items() for parent in parents]
    nodes += (Node("priority", _tier_lines(each, writer), "out") for each in net.priorities)
    for trade_off in net.trade_offs:
        text = writer.statement(trade_off).removeprefix("prefer ")
        traded = (trade.variable for trade in trade_off.trades)
        edges += [Edge(len(nodes), x, dashed=True, level=True) for x in traded]
        nodes.append(Node("trade-off", tuple(wrap(clip(text, 3 * _WIDTH), _WIDTH // 2)), "out"))
    return Picture(tuple(nodes), tuple(edges), sideways=len(nodes) > _UPRIGHT_BOXES)


def _box_lines(net: Net, writer: Writer, x: int) -> tuple[str, ...]:
    rules = net.rules_of[x]
    lines = [clip(writer.preference(rule), 2 * _WIDTH) for rule in rules[:_RULES_SHOWN]]
    if len(rules) > _RULES_SHOWN:
        lines.append(f"... and {len(rules) - _RULES_SHOWN:,} more")
    if x in net.space.lines:
        lines += [writer.statement(each) for each in net.indifferences if each.variable == x]
        return tuple(lines or ["any number"])
    if x in net.classes.variables:
        classes = dict.fromkeys(net.classes.of(x, value) for value in range(net.space.sizes[x]))
        equals = ([writer.values[x][value] for value in members(each)] for each in classes)
        lines += [clip(" ~ ".join(values), _WIDTH) for values in equals if len(values) > 1]
    return tuple(lines or [clip(", ".join(writer.values[x]), _WIDTH)])


def _tier_lines(priority: PriorityRule, writer: Writer) -> tuple[str, ...]:
    tiers = (listing(writer.names[x] for x in tier) for tier in priority.tiers[:_RULES_SHOWN])
    lines = [f"{number}. {names}" for number, names in enumerate(tiers, 1)]
    if len(priority.tiers) > _RULES_SHOWN:
        lines.append(f"... and {len(priority.tiers) - _RULES_SHOWN:,} more")
    if priority.conditions:
        lines.append(f"if {writer.conditions(priority.conditions)}")
    return tuple(clip(line, _WIDTH) for line in lines)


def draw_order(
    model: Model,
    items: Items | None = None,
    *,
    timeout: Timeout = DEFAULT_TIMEOUT,
    total_timeout: Timeout = None,
    given: Given | None = None,
) -> Picture:
    """Arrows from better to worse, without those that follow from others.

    It covers the items, or else a small space whole, or else the named outcomes. Undominated
    feasible ones are green, and forbidden ones grey. Where the search gave up, those that may be
    undominated are yellow, and the first few such pairs are dashed.
    """
    require_model(model)
    space = model.space
    if items is None and (_is_small(space) or not model.named):
        space.require_listed("the whole order", "Draw it over a catalogue, or named outcomes.")
        limits.DRAWN_ORDER.check(space.size, "this order")
        codes = space.numbered(0, space.size)
        names = list(map(Writer(model).outcome, codes.tolist()))
        model = narrowed(model, given)
    else:
        model, names, codes, _ = coded_items(model, items, given)
        limits.DRAWN_ORDER.check(len(names), "this order")
    relation = Relation(model, codes, Allowance(timeout, total_timeout))
    relation.settle_all()
    everyone = np.arange(len(codes))
    dominates, allowed = relation.dominates(everyone), Feasibility.of(model).allowed(codes)
    direct = dominates & ~(dominates @ dominates)
    classes = model.net.classes.rows(codes)
    equivalent = (classes[:, np.newaxis] == classes).all(axis=2) & ~np.eye(len(codes), dtype=bool)
    yes, no, unknown = (each.rows() for each in (relation.yes, relation.no, relation.unknown))
    equals = (yes & yes.T) | equivalent
    # Outcomes that are all as good are drawn as a star, which joins the rest by its centre.
    centre = np.tril(equals).sum(axis=1) == 0
    arrows = (direct & centre & centre[:, None]) | (equals & (centre | centre[:, None]))
    beaten = dominates[allowed].sum(axis=0) > 0
    doubted = [bool(relation.may_dominate(item)[allowed].any()) for item in range(len(codes))]
    shades = map(_shade, allowed, beaten, doubted)
    edges = [Edge(a, b) for a, b in np.argwhere(arrows & ~equivalent).tolist()]
    edges += [
        Edge(a, b, "equally good", level=True)
        for a, b in np.argwhere(np.triu(arrows & equivalent)).tolist()
    ]
    undecided = np.argwhere(unknown & ~no & ~yes).tolist()
    edges += [Edge(a, b, "?", dashed=True) for a, b in undecided[:_UNDECIDED_SHOWN]]
    nodes = tuple(Node(name, (), shade) for name, shade in zip(names, shades))
    return Picture(nodes, tuple(edges), undecided=len(undecided))


def _is_small(space: Space) -> bool:
    return not space.lines and space.size <= limits.DRAWN_ORDER.most


def _shade(allowed: bool, beaten: bool, doubted: bool) -> Shade:
    if not allowed:
        return "out"
    if beaten:
        return "plain"
    return "unsure" if doubted else "top"


def draw_proof(model: Model, answer: Answer) -> Picture:
    """The steps of an entailed answer, each with the statements that allow it."""
    require_model(model)
    require_type("the answer", answer, Answer, "what entails returns")
    if not isinstance(answer.proof, StepProof):
        raise InputError(f"there are no steps to draw: the verdict is {answer.verdict}.")
    limits.DRAWN.check(len(changes_in(answer.proof)), "this picture")
    view = AnswerView(model).about([answer.better, answer.worse], answer.proof)
    point, steps = view.space.point(answer.better), code_steps(view.space, answer.proof)
    nodes = [Node(view.outcome(point), (), "top")]
    edges: list[Edge] = []
    for step, (sets, freed, why) in zip(steps, view.steps(point, steps)):
        point = after(point, step)
        edges.append(Edge(len(edges), len(edges) + 1, clip(why, 2 * _WIDTH)))
        besides = wrap(f"regardless of {freed}", _WIDTH) if freed else []
        nodes.append(Node(sets, (*besides, view.outcome(point))))
    return Picture(tuple(nodes), tuple(edges))
