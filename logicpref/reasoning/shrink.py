"""Makes a query smaller: hold what cannot move, drop what cannot matter, split what is left."""

from collections import deque
from collections.abc import Iterable, Mapping

from logicpref.model import graph
from logicpref.model.bits import full
from logicpref.model.net import Net
from logicpref.model.space import Point
from logicpref.model.table import Table
from logicpref.reasoning.proofs import Barrier, Region

Part = dict[int, Table]
"""Variables, parents first where possible, whose tables mention only each other."""


def hold(net: Net, better: Point, worse: Point) -> tuple[dict[int, int], int | None]:
    """The fixed variables in the order found, and a variable that is stuck, if there is one.

    A variable is fixed if it agrees in both outcomes and cannot leave its value and return. It is
    stuck if it cannot reach its target. Each fixed variable narrows its children's tables.
    """
    held: dict[int, int] = {}
    queue = deque(net.order)
    waiting = set(queue)
    while queue:
        x = queue.popleft()
        waiting.remove(x)
        if net.tables[x].given(held).reach[better[x]] >> worse[x] & 1:
            continue
        if better[x] != worse[x]:
            return held, x
        held[x] = better[x]
        for child in net.children[x]:
            if child not in waiting and child not in held:
                waiting.add(child)
                queue.append(child)
    return held, None


def out_of_reach(net: Net, held: Mapping[int, int], variable: int, value: int) -> Barrier:
    """The proof that a variable never gets from this value to those its table cannot reach."""
    table = net.tables[variable]
    reach = table.given(held).reach[value]
    if table.reach[value] == reach:
        held = {}
    return barrier(net, held, [{variable: full(table.size) & ~reach & ~(1 << value)}])


def barrier(net: Net, held: Mapping[int, int], regions: list[Region]) -> Barrier:
    """A proof with these regions, and only those fixed variables that they lean on."""
    named = (variable for region in regions for variable in region)
    needed = set(graph.reachable(named, lambda x: (p for p in net.parents[x] if p in held)))
    return Barrier([x for x in held if x in needed], regions)


def parts(net: Net, held: Mapping[int, int], moving: Iterable[int]) -> list[Part]:
    """The `moving` variables and their free ancestors, in independent groups, smallest first."""
    tables: Part = {}

    def free_parents(variable: int) -> tuple[int, ...]:
        tables[variable] = net.tables[variable].given(held).essential
        return tables[variable].parents

    parents = {x: tables[x].parents for x in graph.reachable(moving, free_parents)}
    children = graph.children_of(parents)
    found = []
    while tables:
        group = graph.reachable([next(iter(tables))], lambda x: (*parents[x], *children[x]))
        found.append({x: tables.pop(x) for x in sorted(group, key=net.position.__getitem__)})
    return sorted(found, key=len)
