"""The exact dominance search: it splits a query into parts, and runs a portfolio on each.

1. If the net has a cached solver, that gets a short try.
2. A variable that can flip to its target before or after all other moves needs no search. The other
   variables that differ are *hard*.
3. Only the hard variables, and all that they depend on, can matter. They fall into independent
   parts. The query is entailed if every part has a flipping sequence, and is refuted by a
   refutation of any one part.
4. In each part, a binary tree is decided directly. Any other part goes to bounded model checking
   and IC3. If those take longer than usual, the fallbacks share the time with them: counting,
   automata, searches of small pieces, a greedy search on trees, and explicit-state search.

The first proof that is found is returned. Methods share time by the clock, so the proof can vary
between runs, but the verdict cannot: every method is sound. The search is complete unless it runs
out of time or reaches a limit on memory.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from time import perf_counter
from typing import NamedTuple

from logicpref.base import limits
from logicpref.base.errors import TooLargeError
from logicpref.model.cpnet.move import Change
from logicpref.model.cpnet.moves import Moves
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Point
from logicpref.reasoning.automata.elimination import eliminate, refute
from logicpref.reasoning.automata.sequences import flipping_sequence
from logicpref.reasoning.dominance import trees
from logicpref.reasoning.dominance.ancestors import Ancestors
from logicpref.reasoning.dominance.counting import too_few_changes
from logicpref.reasoning.dominance.explicit_search import StateGraph
from logicpref.reasoning.dominance.sat.bmc_with_ic3 import BmcWithIc3
from logicpref.reasoning.dominance.sat.cached_bmc import by_cached_bmc, count_search
from logicpref.reasoning.prefilters.fixing import fixed_needed_by, proof_by_regions
from logicpref.reasoning.proofs.forms import CodedProof, Regions, Steps, Walked
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.portfolio import Portfolio

# Bounded model checking and IC3 decide nearly every part within this time, so the fallbacks wait.
_USUAL_SECONDS = 0.02
_USUAL_SECONDS_PER_VARIABLE = 0.0005
# Most refutations lie in a small piece, so one gets a head start before a large part is loaded.
_LARGE_PART = 300
_HEAD_START_PER_VARIABLE = 0.00002


class SearchResult(NamedTuple):
    """A proof of either verdict. `method` only tells people how it was found."""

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
    largest_walk: int = limits.WALKED_OUTCOMES,
) -> SearchResult:
    """Return the first proof that is found, of either verdict, or raise `GaveUpError`.

    `fixed` holds variables that are known to keep their values on every flipping sequence.
    Explicit-state search is tried only on pieces of up to `largest_walk` outcomes.
    """
    deadline.check()
    moves = net.moves
    if proof := by_cached_bmc(moves, better, worse, fixed, deadline):
        return SearchResult("ic3" if isinstance(proof, Regions) else "sweeps", proof)
    early, hard, late = _by_difficulty(moves, better, worse)
    parts = moves.around(hard, fixed)
    searched = {x for part in parts for x in part.flips}
    query = _Query(net, better, worse, fixed, deadline)
    hard_set = set(hard)
    found = _search_parts([_PartSearch(query, part, hard_set, largest_walk) for part in parts])
    if not isinstance(found.proof, list):
        return found
    first, last = (
        [(Change(x, worse[x]),) for x in variables if x not in searched]
        for variables in (reversed(early), late)
    )
    return SearchResult(found.method, first + found.proof + last)


def _by_difficulty(
    moves: Moves, better: Point, worse: Point
) -> tuple[list[int], list[int], list[int]]:
    """Split the differing variables into those that can flip first, hard ones, and last."""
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


def _with_only_flips(part: Moves) -> Moves:
    """Return the variables that nothing but flips can change. The others are left outside."""
    others = {x for family in part.families for x in family.frees}
    others.update(x for family in part.families if not family.follows_rules for x in family.sets)
    return part.among(part.flips.keys() - others, {}) if others else part


def _search_parts(searches: list["_PartSearch"]) -> SearchResult:
    """Give the parts turns, so that a hard one cannot hide an easy refutation in another."""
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
    return SearchResult(method, steps)


class _PartSearch:
    """The portfolio for one independent part. `found` is the first proof that a method gives."""

    def __init__(self, query: _Query, part: Moves, hard: set[int], largest_walk: int) -> None:
        self._query, self._part, self._largest_walk = query, part, largest_walk
        self._ancestors = Ancestors(part, [x for x in part.flips if x in hard])
        self.found: SearchResult | None = None
        self._portfolio = Portfolio()
        self._portfolio.add(self._begin())

    @property
    def is_over(self) -> bool:
        return bool(self.found or not self._portfolio)

    def run_a_little(self) -> None:
        self._portfolio.take_one()

    def _begin(self) -> Iterator[None]:
        """Decide a binary tree directly, or else add the other methods to the portfolio."""
        part, size = self._part, len(self._part.flips)
        net, better, worse, _, deadline = self._query
        if trees.is_tree(part) and trees.is_binary(part):
            if steps := trees.fewest_flips(part, better, worse, deadline):
                self.found = SearchResult("tree", steps)
                return
            yield from self._count()
        count_search(net.moves, size)
        if size >= _LARGE_PART:
            yield from self._head_start(perf_counter() + size * _HEAD_START_PER_VARIABLE)
        self._portfolio.add(self._bmc_with_ic3(part))
        self._portfolio.add(self._fallbacks(), _USUAL_SECONDS + size * _USUAL_SECONDS_PER_VARIABLE)

    def _head_start(self, until: float) -> Iterator[None]:
        """Search the first piece, until that ends or the clock reaches `until`."""
        for piece in islice(self._ancestors.growing(), 1):
            yield from takewhile(lambda _: perf_counter() < until, self._bmc_with_ic3(piece))

    def _fallbacks(self) -> Iterator[None]:
        yield from self._count()
        self._portfolio.add(self._by_automata())
        self._portfolio.add(self._search_pieces())
        if trees.is_tree(self._part) and not trees.is_binary(self._part):
            self._portfolio.add(self._greedy_on_tree())
        yield from self._explicit_search()

    def _bmc_with_ic3(self, piece: Moves) -> Iterator[None]:
        """Search a piece. Its refutation holds for the whole part, but its steps do not."""
        net, better, worse, fixed, deadline = self._query
        solver = BmcWithIc3(piece, better, worse, deadline)
        for _ in solver.run():
            if solver.regions:
                self.found = SearchResult("ic3", proof_by_regions(net.moves, fixed, solver.regions))
            elif solver.steps and piece is self._part:
                self.found = SearchResult("sweeps", solver.steps)
            yield

    def _search_pieces(self) -> Iterator[None]:
        for piece in self._ancestors.growing():
            yield from self._bmc_with_ic3(piece)

    def _greedy_on_tree(self) -> Iterator[None]:
        _, better, worse, _, deadline = self._query
        if steps := (yield from trees.greedy_flips(self._part, better, worse, deadline)):
            self.found = SearchResult("greedy", steps)

    def _count(self) -> Iterator[None]:
        net, better, worse, fixed, _ = self._query
        if counts := too_few_changes(net, self._part.flips, better, worse, fixed):
            self.found = SearchResult("counts", counts)
        yield

    def _by_automata(self) -> Iterator[None]:
        """Try the whole part. If that is too wide, a piece of it may still be thin."""
        _, better, worse, _, deadline = self._query
        for piece in map(_with_only_flips, chain([self._part], self._ancestors.growing())):
            automata = yield from eliminate(piece, better, worse, deadline)
            if refute(automata):
                self.found = SearchResult("automata", self._walked(reversed(automata)))
                return
            if len(automata) == len(self._part.flips):
                steps = yield from flipping_sequence(piece, automata, better, worse, deadline)
                self.found = SearchResult("automata", steps)
                return
            yield

    def _walked(self, variables: Iterable[int]) -> Walked:
        walked = list(variables)
        return Walked(fixed_needed_by(self._query.net.moves, self._query.fixed, walked), walked)

    def _explicit_search(self) -> Iterator[None]:
        _, better, worse, _, deadline = self._query
        for piece in self._ancestors.enumerable():
            if not StateGraph.suits(piece, self._largest_walk):
                continue
            steps = yield from StateGraph(piece, limits.WALKED_OUTCOMES).shortest_path(
                better, worse, deadline
            )
            if steps is None:
                self.found = SearchResult("walk", self._walked(piece.flips))
                return
            if len(piece.flips) == len(self._part.flips):
                self.found = SearchResult("walk", steps)
