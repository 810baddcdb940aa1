"""Decides a dominance query with clingo alone.

On a small space, clingo follows every move from the better outcome, which is sound and complete. On
a larger one, it looks for a flipping sequence within 2, 4, 8, ... rounds of moves, as in answer set
planning. That is sound, but can never refute a query.
"""

from itertools import groupby, pairwise, starmap
from math import prod

from logicpref.base import graph, limits
from logicpref.base.masks import cover, full, mask_of, strides_of
from logicpref.model.cpnet.move import Change, step_between
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.conditions import cube_conditions
from logicpref.model.domain.space import Point
from logicpref.reasoning.asp.facts import Facts
from logicpref.reasoning.asp.reachability import can_walk, number_of, walk
from logicpref.reasoning.proofs.forms import CodedProof, Regions, Steps
from logicpref.solvers.asp import answer_set
from logicpref.solvers.deadline import Deadline

_MOST_ROUNDS_PER_VARIABLE = 8  # more are rarely needed, and with no sequence it would never end


def entails(net: Net, better: Point, worse: Point, deadline: Deadline) -> CodedProof | None:
    """Return a proof of either verdict, or None. Only the variables that matter are searched."""
    facts = Facts(net)
    differing = (x for x, (a, b) in enumerate(zip(better, worse)) if a != b)
    variables = sorted(graph.reachable(differing, facts.influences))
    sizes = {x: net.space.sizes[x] for x in variables}
    if can_walk(facts, sizes, variables):
        return _walk(facts, better, worse, sizes, deadline)
    return _bounded(facts, better, worse, variables, deadline)


def _walk(
    facts: Facts, better: Point, worse: Point, sizes: dict[int, int], deadline: Deadline
) -> CodedProof:
    variables, shape = list(sizes), list(sizes.values())
    weights = dict(zip(variables, strides_of(shape)))

    def values(outcome: int) -> dict[int, int]:
        return {x: outcome // weight % sizes[x] for x, weight in weights.items()}

    atoms = walk(facts.about_moves(variables), sizes, better, worse, deadline)
    if "seen" in atoms:
        unseen = full(prod(shape)) & ~mask_of(outcome for (outcome,) in atoms["seen"])
        cubes = cover(shape, unseen, unseen)
        return Regions([], [dict(cube_conditions(variables, shape, cube)) for cube in cubes])
    following = {edge[0]: edge[1] for edge in atoms["next"]}
    nodes = [number_of(better, sizes)]
    while nodes[-1] in following:
        nodes.append(following[nodes[-1]])
    path = [values(node) for node in nodes if isinstance(node, int)]
    return list(starmap(step_between, pairwise(path)))


def _bounded(
    facts: Facts, better: Point, worse: Point, variables: list[int], deadline: Deadline
) -> Steps | None:
    program = [*facts.about_moves(variables), *facts.about_pair(better, worse, variables)]
    round_size = sum(map(facts.moves_size, variables))
    most = min(limits.ASP_SEARCH_RULES // round_size, _MOST_ROUNDS_PER_VARIABLE * len(variables))
    rounds = 2
    while rounds <= most:
        encodings = ["rules", "moves", "entails_bounded"]
        atoms = answer_set(encodings, [*program, f"round(1..{rounds})."], deadline)
        if atoms is not None:
            by_move = groupby(sorted(atoms["change"]), key=lambda change: change[:2])
            return [tuple(Change(*change[2:]) for change in changes) for _, changes in by_move]
        rounds *= 2
    return None
