"""Decides one coded dominance query with the engine that the caller chose.

`decide` first replaces each value by the representative of its class, and tests for transparent
entailment. The engine "auto" then tries the other prefilters and the exact search, and "sat" goes
straight to the exact search. The other engines are sound but incomplete: "reason" only proves,
"ordering" only refutes, and "asp" is complete on small spaces.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple, get_args

from logicpref.base import limits
from logicpref.base.errors import GaveUpError, TooLargeError
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Point
from logicpref.reasoning.asp import engine as asp_engine
from logicpref.reasoning.dominance.search import search
from logicpref.reasoning.prefilters import transparent
from logicpref.reasoning.prefilters.fixing import fix, out_of_reach
from logicpref.reasoning.prefilters.greedy import greedy_steps
from logicpref.reasoning.prefilters.ordering import ordering_query
from logicpref.reasoning.proofs.answers import Verdict
from logicpref.reasoning.proofs.forms import CodedProof, Refutation, Regions, Steps
from logicpref.solvers.deadline import Deadline

Engine = Literal["auto", "reason", "ordering", "sat", "asp"]
ENGINES = get_args(Engine)


class DominanceResult(NamedTuple):
    """A verdict with its coded proof.

    `method` only tells people how it was reached. `transparent` is None where that test does not
    apply. `may_have_detours` says that the flipping sequence is worth shortening.
    """

    verdict: Verdict
    method: str
    proof: CodedProof | None = None
    transparent: bool | None = None
    may_have_detours: bool = False


def decide(
    net: Net,
    better: Point,
    worse: Point,
    deadline: Deadline,
    engine: Engine = "auto",
    largest_walk: int = limits.WALKED_OUTCOMES,
) -> DominanceResult:
    """Decide whether `better > worse` is entailed. A search that gives up yields "unknown".

    A flipping sequence leads between the representatives of the two outcomes' classes.
    """
    if better == worse:
        return DominanceResult("not_entailed", "identical", transparent=False)
    better, worse = net.classes.point(better), net.classes.point(worse)
    if better == worse:
        return DominanceResult("not_entailed", "equivalent", transparent=False)
    variables = transparent.differing(net, better, worse)
    steps = None if variables is None else transparent.reason(net, better, worse, variables)
    is_transparent = None if variables is None else steps is not None
    if steps and engine in ("auto", "reason"):
        return DominanceResult("entailed", "reason", steps, is_transparent)
    try:
        if engine in _INCOMPLETE:
            result = _INCOMPLETE[engine](net, better, worse, deadline)
        else:
            result = _exact(net, better, worse, deadline, largest_walk, prefilters=engine == "auto")
    except GaveUpError as error:
        result = DominanceResult("unknown", error.obstacle)
    proof = _on_classes(net, better, result.proof) if net.classes else result.proof
    return result._replace(proof=proof, transparent=is_transparent)


def needed_proof(net: Net, better: Point, worse: Point, deadline: Deadline) -> CodedProof | None:
    """Return a proof of either verdict, for a caller that cannot go on without one.

    Return None for equivalent outcomes, and raise `GaveUpError` if the verdict is unknown.
    """
    result = decide(net, better, worse, deadline)
    if result.verdict == "unknown":
        deadline.check()
        raise TooLargeError
    return result.proof


def steps_if_entailed(net: Net, better: Point, worse: Point, deadline: Deadline) -> Steps | None:
    """Return a flipping sequence, or None if there is none. May raise `GaveUpError`."""
    proof = needed_proof(net, better, worse, deadline)
    return proof if isinstance(proof, list) else None


def _on_classes(net: Net, start: Point, proof: CodedProof | None) -> CodedProof | None:
    """Restate a proof in terms of whole classes of equally good values.

    A search may tell the members of a class apart. What it found for the representative holds for
    them all.
    """
    if isinstance(proof, list):
        return net.classes.steps(start, proof)
    if not isinstance(proof, Regions):
        return proof
    regions = (
        {x: net.classes.by_representatives(x, values) for x, values in region.items()}
        for region in proof.unreachable
    )
    return Regions(proof.fixed, [region for region in regions if all(region.values())])


def _proved_by(method: str, proof: CodedProof | None) -> DominanceResult:
    """Return the result for a proof, whose kind alone gives the verdict."""
    if proof is None:
        return DominanceResult("unknown", method)
    if isinstance(proof, Refutation):
        return DominanceResult("not_entailed", method, proof)
    return DominanceResult("entailed", method, proof, may_have_detours=method != "tree")


def _exact(
    net: Net,
    better: Point,
    worse: Point,
    deadline: Deadline,
    largest_walk: int,
    *,
    prefilters: bool,
) -> DominanceResult:
    fixed, stuck = fix(net.moves, better, worse)
    if prefilters and stuck is not None:
        return _proved_by("stuck", out_of_reach(net.moves, fixed, stuck, better[stuck]))
    if prefilters and net.moves.families and (steps := greedy_steps(net.moves, better, worse)):
        return DominanceResult("entailed", "greedy", steps)
    return _proved_by(*search(net, better, worse, fixed, deadline, largest_walk))


def _reason(net: Net, better: Point, worse: Point, deadline: Deadline) -> DominanceResult:
    """Return "unknown", since `decide` has already tried this test without success."""
    return _proved_by("reason", None)


def _ordering(net: Net, better: Point, worse: Point, deadline: Deadline) -> DominanceResult:
    return _proved_by("ordering", ordering_query(net.moves, better, worse) if net.acyclic else None)


def _asp(net: Net, better: Point, worse: Point, deadline: Deadline) -> DominanceResult:
    return _proved_by("asp", asp_engine.entails(net, better, worse, deadline))


_INCOMPLETE: dict[Engine, Callable[[Net, Point, Point, Deadline], DominanceResult]] = {
    "reason": _reason,
    "ordering": _ordering,
    "asp": _asp,
}
