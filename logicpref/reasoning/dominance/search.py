"""The exact search: it cuts a query into parts, and runs every method that suits each part."""

from collections.abc import Iterator
from time import perf_counter
from typing import NamedTuple

from logicpref.base import limits
from logicpref.base.errors import TooLargeError
from logicpref.model.cpnet.move import Change
from logicpref.model.cpnet.moves import Moves
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Point
from logicpref.reasoning.dominance import trees
from logicpref.reasoning.dominance.ancestors import Ancestors
from logicpref.reasoning.dominance.counting import too_few_changes
from logicpref.reasoning.dominance.explicit_search import StateGraph
from logicpref.reasoning.dominance.sat.bmc_with_ic3 import Race
from logicpref.reasoning.dominance.sat.cached_bmc import by_kept_sweeps, count_search
from logicpref.reasoning.prefilters.fixing import leaned_on, proof_by_regions
from logicpref.reasoning.proofs.forms import CodedProof, Regions, Steps, Walked
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.portfolio import Portfolio

# Sweeps and IC3 settle nearly every part within this time, so until then they are not disturbed.
_USUAL_SECONDS = 0.02
_USUAL_SECONDS_PER_VARIABLE = 0.0005
# Before a large part is loaded, a tenth of that time goes to its small pieces, where most noes lie.
_LARGE_PART = 300
_HEAD_START_PER_VARIABLE = 0.00001


class Found(NamedTuple):
    """`method` only tells people how the proof was found."""

    method: str
    proof: CodedProof


class _Query(NamedTuple):
    net: Net
    better: Point
    worse: Point
    fixed: dict[int, int]
    deadline: Deadline


def search(
    net: Net,
    better: Point,
    worse: Point,
    fixed: dict[int, int],
    deadline: Deadline,
) -> Found:
    """Return the first proof that is found, of either verdict."""
    deadline.check()
    moves = net.moves
    if proof := by_kept_sweeps(moves, better, worse, fixed, deadline):
        return Found("ic3" if isinstance(proof, Regions) else "sweeps", proof)
    early, hard, late = _by_difficulty(moves, better, worse)
    parts = moves.around(hard, fixed)
    searched = {x for part in parts for x in part.flips}
    count_search(moves, len(searched))
    query = _Query(net, better, worse, fixed, deadline)
    hard_set = set(hard)
    found = _in_turn([_PartSearch(query, part, hard_set) for part in parts])
    if not isinstance(found.proof, list):
        return found
    first, last = (
        [(Change(x, worse[x]),) for x in variables if x not in searched]
        for variables in (reversed(early), late)
    )
    return Found(found.method, first + found.proof + last)


def _by_difficulty(
    moves: Moves, better: Point, worse: Point
) -> tuple[list[int], list[int], list[int]]:
    """The variables that differ: those that can flip before all else, the hard, and those after."""
    early: list[int] = []
    hard: list[int] = []
    late: list[int] = []
    for x, flips in moves.flips.items():
        if better[x] != worse[x]:
            if moves.has_later_parents:
                hard.append(x)
            elif flips.allows(better, better[x], worse[x]):
                early.append(x)
            else:
                (late if flips.allows(worse, better[x], worse[x]) else hard).append(x)
    return early, hard, late


def _in_turn(searches: list["_PartSearch"]) -> Found:
    """The parts take turns, so that a hard one cannot hide an easy refutation in another."""
    steps: Steps = []
    method, has_given_up = "sweeps", False
    while searches := [each for each in searches if not each.is_over]:
        for each in searches:
            each.run_a_little()
            if each.found is None:
                has_given_up |= each.is_over
            elif isinstance(each.found.proof, list):
                method = each.found.method
                steps += each.found.proof
            else:
                return each.found
    if has_given_up:
        raise TooLargeError
    return Found(method, steps)


class _PartSearch:
    """The portfolio for one independent part. `found` is the first proof that a method gives."""

    def __init__(self, query: _Query, part: Moves, hard: set[int]) -> None:
        self._query, self._part = query, part
        self._ancestors = Ancestors(part, [x for x in part.flips if x in hard])
        self.found: Found | None = None
        self._pieces = self._race_pieces()
        self._portfolio = Portfolio()
        self._portfolio.add(self._begin())

    @property
    def is_over(self) -> bool:
        return bool(self.found or not self._portfolio)

    def run_a_little(self) -> None:
        self._portfolio.take_one()

    def _begin(self) -> Iterator[None]:
        part, size = self._part, len(self._part.flips)
        _, better, worse, _, deadline = self._query
        if trees.is_tree(part) and trees.is_binary(part):
            if steps := trees.fewest_flips(part, better, worse, deadline):
                self.found = Found("tree", steps)
                return
            yield from self._count()
        elif size >= _LARGE_PART:
            until = perf_counter() + size * _HEAD_START_PER_VARIABLE
            while perf_counter() < until:
                yield next(self._pieces, None)
        self._portfolio.add(self._race(part))
        self._portfolio.add(
            self._second_thoughts(), _USUAL_SECONDS + size * _USUAL_SECONDS_PER_VARIABLE
        )

    def _second_thoughts(self) -> Iterator[None]:
        yield from self._count()
        self._portfolio.add(self._pieces)
        if trees.is_tree(self._part) and not trees.is_binary(self._part):
            self._portfolio.add(self._climb_down())
        yield from self._walk()

    def _race(self, piece: Moves) -> Iterator[None]:
        net, better, worse, fixed, deadline = self._query
        race = Race(piece, better, worse, deadline)
        for _ in race.run():
            if race.regions:
                self.found = Found("ic3", proof_by_regions(net.moves, fixed, race.regions))
            elif race.steps and piece is self._part:
                self.found = Found("sweeps", race.steps)
            yield

    def _race_pieces(self) -> Iterator[None]:
        for piece in self._ancestors.growing():
            yield from self._race(piece)

    def _climb_down(self) -> Iterator[None]:
        _, better, worse, _, deadline = self._query
        if steps := (yield from trees.greedy_flips(self._part, better, worse, deadline)):
            self.found = Found("greedy", steps)

    def _count(self) -> Iterator[None]:
        net, better, worse, fixed, _ = self._query
        if counts := too_few_changes(net, self._part.flips, better, worse, fixed):
            self.found = Found("counts", counts)
        yield

    def _walk(self) -> Iterator[None]:
        net, better, worse, fixed, deadline = self._query
        for piece in self._ancestors.walkable():
            steps = yield from StateGraph(piece, limits.WALKED_OUTCOMES).way(
                better, worse, deadline
            )
            if steps is None:
                walked = list(piece.flips)
                self.found = Found("walk", Walked(leaned_on(net.moves, fixed, walked), walked))
                return
            if len(piece.flips) == len(self._part.flips):
                self.found = Found("walk", steps)
