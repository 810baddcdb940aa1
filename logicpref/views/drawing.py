"""What there is to draw: the net, the order that it gives, and the flips of a proof."""

import numpy as np

from logicpref import limits
from logicpref.arguments import require_type
from logicpref.constraints.feasibility import Feasibility
from logicpref.deciding.relation import Relation
from logicpref.errors import InputError
from logicpref.formats.cpn.writer import Writer
from logicpref.limits import DEFAULT_TIMEOUT
from logicpref.model.model import Items, Model, require_model
from logicpref.model.move import after
from logicpref.reasoning.answers import Answer
from logicpref.reasoning.proofs import FlipProof, code_steps
from logicpref.solvers.deadline import Allowance, Timeout
from logicpref.views.answers import AnswerView
from logicpref.views.pictures import Edge, Node, Picture, Shade
from logicpref.views.text import clip

_RULES_SHOWN = 12
_WIDTH = 80


def draw_net(model: Model) -> Picture:
    """The parent graph, with each variable's rules."""
    require_model(model)
    net, writer = model.net, Writer(model)
    limits.DRAWN.check(len(net.space), "this picture")
    nodes = []
    for x, rules in enumerate(net.rules_of):
        lines = [clip(writer.preference(rule), 2 * _WIDTH) for rule in rules[:_RULES_SHOWN]]
        if len(rules) > _RULES_SHOWN:
            lines.append(f"... and {len(rules) - _RULES_SHOWN:,} more")
        unordered = clip(", ".join(writer.values[x]), _WIDTH)
        nodes.append(Node(net.space.names[x], tuple(lines or [unordered])))
    edges = tuple(Edge(parent, x) for x, parents in net.parents.items() for parent in parents)
    return Picture(tuple(nodes), edges, sideways=len(nodes) > 8)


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
    equals = relation.yes & relation.yes.T
    # Outcomes that all entail each other are drawn as a star, which joins the rest by its centre.
    centre = np.tril(equals).sum(axis=1) == 0
    arrows = (direct & centre & centre[:, None]) | (equals & (centre | centre[:, None]))
    shades: list[Shade] = [
        "out" if not ok else "plain" if dominated else "top"
        for ok, dominated in zip(allowed, dominates[allowed].sum(axis=0))
    ]
    edges = [Edge(a, b) for a, b in np.argwhere(arrows).tolist()]
    edges += [
        Edge(a, b, "?", dashed=True)
        for a, b in np.argwhere(relation.unknown & ~relation.no).tolist()
    ]
    return Picture(tuple(Node(name, (), shade) for name, shade in zip(names, shades)), tuple(edges))


def draw_proof(model: Model, answer: Answer) -> Picture:
    """The flips of an entailed answer, each with the rule that allows it."""
    require_model(model)
    require_type("the answer", answer, Answer, "what entails returns")
    if not isinstance(answer.proof, FlipProof):
        raise InputError(f"there are no flips to draw: the verdict is {answer.verdict}.")
    limits.DRAWN.check(len(answer.proof.flips), "this picture")
    view, point = AnswerView(model), model.point(answer.better)
    steps = code_steps(model.space, answer.proof)
    nodes = [Node(view.outcome(point), (), "top")]
    edges: list[Edge] = []
    for step, (changes, why) in zip(steps, view.steps(point, steps)):
        point = after(point, step)
        edges.append(Edge(len(edges), len(edges) + 1, clip(why, 2 * _WIDTH)))
        nodes.append(Node(changes, (view.outcome(point),)))
    return Picture(tuple(nodes), tuple(edges))
