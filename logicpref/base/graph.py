"""Algorithms on graphs. A directed one is given as a mapping from a node to its parents.

None of them recurses, so a chain of many thousands of variables is safe.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Reversible, Sequence

Parents = Mapping[int, Sequence[int]]


def children_of(parents: Parents) -> dict[int, list[int]]:
    children: dict[int, list[int]] = {node: [] for node in parents}
    for node, sources in parents.items():
        for source in sources:
            children[source].append(node)
    return children


def reachable(start: Iterable[int], step: Callable[[int], Iterable[int]]) -> list[int]:
    """Return the start nodes and all that `step` leads to, in breadth-first order."""
    found = list(dict.fromkeys(start))
    seen = set(found)
    for node in found:
        for other in step(node):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def components(parents: Parents) -> list[list[int]]:
    """Return the weakly connected components, the smallest first."""
    neighbours = children_of(parents)
    for node, sources in parents.items():
        neighbours[node] += sources
    found = []
    placed: set[int] = set()
    for node in parents:
        if node not in placed:
            found.append(reachable([node], neighbours.__getitem__))
            placed.update(found[-1])
    return sorted(found, key=len)


def is_topological(order: Reversible[int], parents: Parents) -> bool:
    """Return whether no node has a parent that comes later in this order."""
    later: set[int] = set()
    for node in reversed(order):
        if not later.isdisjoint(parents[node]):
            return False
        later.add(node)
    return True


def strongly_connected_components(parents: Parents) -> list[list[int]]:
    """Return the strongly connected components, parents first (Kosaraju's algorithm)."""
    children = children_of(parents)
    found = []
    placed: set[int] = set()
    for node in reversed(postorder(children)):
        if node not in placed:
            found.append(reachable([node], lambda n: (p for p in parents[n] if p not in placed)))
            placed.update(found[-1])
    return found


def postorder(parents: Parents) -> list[int]:
    """Return the nodes depth first, each after its parents wherever no cycle prevents it."""
    done = []
    seen: set[int] = set()
    for root in parents:
        if root in seen:
            continue
        seen.add(root)
        if seen.issuperset(parents[root]):  # as is usual, since people write parents first
            done.append(root)
            continue
        stack = [(root, iter(parents[root]))]
        while stack:
            node, rest = stack[-1]
            parent = next((other for other in rest if other not in seen), None)
            if parent is None:
                done.append(node)
                stack.pop()
            else:
                seen.add(parent)
                stack.append((parent, iter(parents[parent])))
    return done


def clique_cover(edges: Iterable[Sequence[int]]) -> Iterator[list[int]]:
    """Yield cliques that together have every edge of an undirected graph. They grow greedily."""
    neighbours: dict[int, set[int]] = defaultdict(set)
    for one, other in edges:
        neighbours[one].add(other)
        neighbours[other].add(one)
    uncovered = {node: set(own) for node, own in neighbours.items()}
    for node, left in uncovered.items():
        while left:
            clique, candidates = [node], set(neighbours[node])
            # Edges that no clique has yet come first, so that each clique covers some.
            for other in [*sorted(left), *sorted(candidates - left)]:
                if other in candidates:
                    clique.append(other)
                    candidates &= neighbours[other]
            for member in clique:
                uncovered[member].difference_update(clique)
            yield clique
