"""Feasible outcomes in an order that never puts one before another that beats it."""

from functools import lru_cache
from math import prod

import numpy as np

from logicpref.model import graph
from logicpref.model.arrays import Codes
from logicpref.model.document import Model
from logicpref.model.net import Net
from logicpref.model.space import Point
from logicpref.reasoning.feasibility import Feasibility
from logicpref.reasoning.flipgraph import FlipGraph
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.maxsat import best_model
from logicpref.solvers.sat import Clause, Sat

_LARGEST_BLOCK = 2**12
_UTILITY_RESOLUTION = 10**9


class Candidates:
    """Any feasible outcome that has not been ruled out."""

    def __init__(self, feasible: Feasibility, deadline: Deadline) -> None:
        self._feasible, self._deadline = feasible, deadline
        self._clauses = feasible.clauses()
        self._sat = Sat(deadline, self._clauses)

    def rule_out(self, clause: Clause) -> None:
        self._clauses.append(clause)
        self._sat.add(clause)

    def next(self) -> Point | None:
        if not self._sat.solve():
            return None
        return self._first(self._sat.model(self._feasible.width))

    def _first(self, model: list[int]) -> Point:
        return self._feasible.read(model)


class Lexicographic(Candidates):
    """Parents first, each variable gets the best value that still leaves a way to finish.

    A cyclic block of a consistent net counts as one variable, ordered by its longest run of flips.
    """

    def __init__(self, net: Net, feasible: Feasibility, deadline: Deadline) -> None:
        super().__init__(feasible, deadline)
        self._net = net
        self._blocks = (
            [(x,) for x in net.order]
            if net.acyclic
            else list(map(tuple, graph.blocks(net.parents)))
        )
        self._outside = {
            block: sorted({p for x in block for p in net.parents[x]}.difference(block))
            for block in self._blocks
        }
        self._choices = lru_cache(maxsize=5_000)(self._ranked)

    @staticmethod
    def suits(net: Net) -> bool:
        sizes = (prod(net.space.sizes[x] for x in block) for block in net.cyclic_blocks)
        return max(sizes, default=0) <= _LARGEST_BLOCK

    def _ranked(self, block: tuple[int, ...], context: tuple[int, ...]) -> Codes:
        """The block's joint values, best first."""
        held = dict(zip(self._outside[block], context))
        tables = self._net.tables
        if len(block) == 1:
            heights = np.array([below.bit_count() for below in tables[block[0]].order(held)])
        else:
            heights = FlipGraph({x: tables[x].given(held) for x in block}).heights(self._deadline)
        states = np.argsort(-heights, kind="stable")
        return np.array(np.unravel_index(states, [tables[x].size for x in block]), np.int16).T

    def _first(self, model: list[int]) -> Point:
        bits = self._feasible.bits
        point = [0] * len(bits)
        chosen: list[int] = []
        for block in self._blocks:
            for values in self._choices(block, tuple([point[p] for p in self._outside[block]])):
                choice = list(zip(block, values.tolist()))
                wanted = [bits[x].equals(value) for x, value in choice]
                if all(model[abs(literal) - 1] == literal for literal in wanted):
                    break
                if self._sat.solve(chosen + wanted):
                    model = self._sat.model(self._feasible.width)
                    break
            chosen += wanted
            for x, value in choice:
                point[x] = value
        return tuple(point)


class ByUtility(Candidates):
    """Greatest utility first. The net must agree with the utility."""

    def __init__(self, model: Model, feasible: Feasibility, deadline: Deadline) -> None:
        super().__init__(feasible, deadline)
        scale = _UTILITY_RESOLUTION / (max(abs(term.amount) for term in model.utility) or 1)
        self._top = feasible.width
        self._soft = []
        for conditions, amount in model.utility:
            if amount < 0:
                self._soft.append((feasible.avoid(conditions), round(-amount * scale)))
            else:
                self._top += 1
                self._soft.append(([self._top], round(amount * scale)))
                self._clauses += [[-self._top, *feasible.bits[x].among(vs)] for x, vs in conditions]

    def _first(self, model: list[int]) -> Point:
        soft = [(clause, weight) for clause, weight in self._soft if clause]
        return self._feasible.read(best_model(self._clauses, soft, self._top, self._deadline))
