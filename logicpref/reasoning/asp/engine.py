"""Entailment by clingo alone: complete on small spaces, a bounded search for a yes past them."""

from math import prod

from logicpref import limits
from logicpref.model import graph
from logicpref.model.conditions import cube_conditions
from logicpref.model.masks import cover, full, mask_of, strides_of
from logicpref.model.move import Change
from logicpref.model.net import Net
from logicpref.model.space import Point
from logicpref.reasoning.asp.facts import mentioned, pair_facts, rule_facts, rule_size
from logicpref.reasoning.proofs import CodedProof, Regions, Steps
from logicpref.solvers.asp import answer_set
from logicpref.solvers.deadline import Deadline


def entails(net: Net, better: Point, worse: Point, deadline: Deadline) -> CodedProof | None:
    """Only the variables that differ and their ancestors can matter, so only they are searched."""
    differing = (x for x, (a, b) in enumerate(zip(better, worse)) if a != b)
    variables = sorted(graph.reachable(differing, lambda x: mentioned(net, x)))
    sizes = net.space.sizes
    if prod(sizes[x] for x in variables) <= limits.ASP_OUTCOMES:
        contexts = {x: sizes[x] * prod(sizes[p] for p in mentioned(net, x)) for x in variables}
        if sum(contexts[x] * rule_size(net, x) for x in variables) <= limits.ASP_WALK_RULES:
            return _walk(net, better, worse, variables, deadline)
    return _bounded(net, better, worse, variables, deadline)


def _walk(
    net: Net, better: Point, worse: Point, variables: list[int], deadline: Deadline
) -> CodedProof:
    shape = [net.space.sizes[x] for x in variables]
    digits = list(zip(variables, strides_of(shape), shape))
    start, goal = (sum(point[x] * weight for x, weight, _ in digits) for point in (better, worse))
    facts = [*rule_facts(net, variables), f"outcomes({prod(shape)}).start({start}).goal({goal})."]
    facts += [f"digit({x},{weight},{base})." for x, weight, base in digits]
    atoms = answer_set(["rules", "entails_complete"], facts, deadline) or {}
    if "seen" in atoms:
        unseen = full(prod(shape)) & ~mask_of(state for (state,) in atoms["seen"])
        cubes = cover(shape, unseen, unseen)
        return Regions([], [dict(cube_conditions(variables, shape, cube)) for cube in cubes])
    following = {flip[0]: flip[1] for flip in atoms["next"]}
    flips = []
    while start != goal:
        after = following[start]
        flips += [(x, after // w % b) for x, w, b in digits if after // w % b != start // w % b]
        start = after
    return [(Change(*flip),) for flip in flips]


def _bounded(
    net: Net, better: Point, worse: Point, variables: list[int], deadline: Deadline
) -> Steps | None:
    facts = [*rule_facts(net, variables), *pair_facts(better, worse, variables)]
    round_size = sum(rule_size(net, x) for x in variables)
    rounds = 2
    while rounds * round_size <= limits.ASP_SEARCH_RULES and rounds <= 8 * len(variables):
        atoms = answer_set(["rules", "entails_bounded"], [*facts, f"round(1..{rounds})."], deadline)
        if atoms is not None:
            return [(Change(x, value),) for _, x, value in sorted(atoms["flip"])]
        rounds *= 2
    return None
