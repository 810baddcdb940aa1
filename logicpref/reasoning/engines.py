"""The ways to decide a coded query. Each returns a `Finding`."""

from collections.abc import Callable
from typing import NamedTuple

from logicpref.model.net import Net
from logicpref.model.space import Point
from logicpref.reasoning import transparent
from logicpref.reasoning.answers import Verdict
from logicpref.reasoning.asp import engine as asp_engine
from logicpref.reasoning.ordering import ordering_query
from logicpref.reasoning.proofs import Barrier, Evidence
from logicpref.reasoning.sat.search import search
from logicpref.reasoning.shrink import hold, out_of_reach
from logicpref.solvers.deadline import Deadline, OutOfTimeError


class Finding(NamedTuple):
    method: str
    evidence: Evidence | None = None
    transparent: bool | None = None

    @property
    def verdict(self) -> Verdict:
        if self.evidence is None:
            return "not_entailed" if self.method == "identical" else "unknown"
        return "not_entailed" if isinstance(self.evidence, Barrier) else "entailed"


def decide(
    net: Net, better: Point, worse: Point, deadline: Deadline, engine: str = "auto"
) -> Finding:
    if better == worse:
        return Finding("identical", None, False)
    variables = transparent.differing(net, better, worse)
    flips = None if variables is None else transparent.reason(net, better, worse, variables)
    is_transparent = None if variables is None else flips is not None
    if engine == "reason" or (flips and engine == "auto"):
        return Finding("reason", flips, is_transparent)
    try:
        method, evidence = _ENGINES[engine](net, better, worse, deadline)
    except OutOfTimeError:
        method, evidence = "timeout" if deadline.passed else "limit", None
    return Finding(method, evidence, is_transparent)


Found = tuple[str, Evidence | None]


def _auto(net: Net, better: Point, worse: Point, deadline: Deadline) -> Found:
    held, stuck = hold(net, better, worse)
    if stuck is not None:
        return "stuck", out_of_reach(net, held, stuck, better[stuck])
    return _searched(search(net, better, worse, held, deadline))


def _sat(net: Net, better: Point, worse: Point, deadline: Deadline) -> Found:
    held, _ = hold(net, better, worse)
    return _searched(search(net, better, worse, held, deadline))


def _searched(evidence: Evidence) -> Found:
    return "ic3" if isinstance(evidence, Barrier) else "sweeps", evidence


def _ordering(net: Net, better: Point, worse: Point, deadline: Deadline) -> Found:
    return "ordering", ordering_query(net, better, worse) if net.acyclic else None


def _asp(net: Net, better: Point, worse: Point, deadline: Deadline) -> Found:
    return "asp", asp_engine.entails(net, better, worse, deadline)


_ENGINES: dict[str, Callable[[Net, Point, Point, Deadline], Found]] = {
    "auto": _auto,
    "ordering": _ordering,
    "sat": _sat,
    "asp": _asp,
}
