"""Finds flipping sequences in nets where no variable has two parents.

A chain of n variables can need about n * n / 2 flips, which is too many for a SAT encoding.
`fewest_flips` is exact on binary trees. `greedy_flips` is the TreeDT algorithm of Boutilier and
others (2004), which is sound on any tree, but incomplete with more than two values.
"""

from collections.abc import Generator
from heapq import heappop, heappush

from logicpref.base import graph, limits
from logicpref.base.masks import members
from logicpref.model.cpnet.move import Change
from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.space import Point
from logicpref.reasoning.proofs.forms import Steps
from logicpref.solvers.deadline import Deadline

_FLIPS_PER_TURN = 1_000  # a few milliseconds, after which the other searches get their share


def is_tree(part: Moves) -> bool:
    """Return whether a connected part has a root, only flips, and at most one parent each."""
    counts = [len(flips.parents) for flips in part.flips.values()]
    return not part.families and max(counts) <= 1 and min(counts) == 0


def is_binary(part: Moves) -> bool:
    """Return whether no variable of the part has more than two values."""
    return all(flips.size <= 2 for flips in part.flips.values())


def fewest_flips(tree: Moves, better: Point, worse: Point, deadline: Deadline) -> Steps:
    """Return the shortest flipping sequence in a binary tree.

    Each variable flips as often as its children need it to, and each time as soon as it can. The
    result is empty if there is no sequence, or if it would be longer than `limits.TREE_FLIPS`.
    """
    children_first = graph.postorder(tree.depends_on)[::-1]
    left = dict.fromkeys(children_first, 0)
    for x in children_first:
        left[x] += (left[x] + (better[x] != worse[x])) % 2
        can_start = tree.flips[x].allows(better, better[x], 1 - better[x])
        for parent in tree.depends_on[x]:
            left[parent] = max(left[parent], left[x] - can_start)
    point = list(better)
    steps: Steps = []
    flip_to = {x: ((Change(x, 0),), (Change(x, 1),)) for x in left}
    while waiting := [x for x in children_first if left[x]]:
        deadline.check()
        ready = [x for x in waiting if tree.flips[x].order(point)[point[x]]]
        if not ready or len(steps) > limits.TREE_FLIPS:
            return []
        for x in ready:
            point[x] ^= 1
            left[x] -= 1
            steps.append(flip_to[x][point[x]])
    return steps


def greedy_flips(
    part: Moves, better: Point, worse: Point, deadline: Deadline
) -> Generator[None, None, Steps]:
    """Always flip the lowest variable that can flip, and drop a leaf once it is at its target.

    This generator yields between turns of the portfolio. It returns the flipping sequence, which is
    empty if the search fails.
    """
    parents, children = part.depends_on, part.dependents
    height = {x: -at for at, x in enumerate(graph.postorder(parents))}
    children_left = {x: len(below) for x, below in children.items()}
    point = list(better)
    queue = sorted((height[x], x) for x in part.flips)
    steps: Steps = []
    while queue and len(steps) < limits.TREE_FLIPS:
        _, x = heappop(queue)
        if x not in children_left:
            continue
        is_leaf = not children_left[x]
        order = part.flips[x].order(point)
        if is_leaf and point[x] == worse[x]:
            del children_left[x]
            for parent in parents[x]:
                children_left[parent] -= 1
                heappush(queue, (height[parent], parent))
        elif lower := members(order[point[x]]):
            if is_leaf and worse[x] in lower:
                point[x] = worse[x]
            else:
                point[x] = max(lower, key=lambda value: order[value].bit_count())
            steps.append((Change(x, point[x]),))
            for other in (x, *children[x]):
                heappush(queue, (height[other], other))
            if len(steps) % _FLIPS_PER_TURN == 0:
                deadline.check()
                yield
    return [] if children_left else steps
