"""The ways to decide a coded query."""

from collections.abc import Callable
from typing import Literal, NamedTuple, get_args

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
    """A verdict with its proof. `method` only tells people how it was reached."""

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
) -> DominanceResult:
    """The steps of a yes are those between the two outcomes' representatives."""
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
            finding = _INCOMPLETE[engine](net, better, worse, deadline)
        else:
            finding = _exact(net, better, worse, deadline, cheap_tests=engine == "auto")
    except GaveUpError as error:
        finding = DominanceResult("unknown", error.obstacle)
    proof = _on_classes(net, better, finding.proof) if net.classes else finding.proof
    return finding._replace(proof=proof, transparent=is_transparent)


def needed_proof(net: Net, better: Point, worse: Point, deadline: Deadline) -> CodedProof | None:
    """For a search that cannot go on without the verdict. If that is unknown, it gives up."""
    finding = decide(net, better, worse, deadline)
    if finding.verdict == "unknown":
        deadline.check()
        raise TooLargeError
    return finding.proof


def steps_if_entailed(net: Net, better: Point, worse: Point, deadline: Deadline) -> Steps | None:
    proof = needed_proof(net, better, worse, deadline)
    return proof if isinstance(proof, list) else None


def _on_classes(net: Net, start: Point, proof: CodedProof | None) -> CodedProof | None:
    """A search may tell members apart. What it found of the representatives holds for them all."""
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
    """The kind of proof alone gives the verdict."""
    if proof is None:
        return DominanceResult("unknown", method)
    if isinstance(proof, Refutation):
        return DominanceResult("not_entailed", method, proof)
    return DominanceResult("entailed", method, proof, may_have_detours=method != "tree")


def _exact(
    net: Net, better: Point, worse: Point, deadline: Deadline, *, cheap_tests: bool
) -> DominanceResult:
    fixed, stuck = fix(net.moves, better, worse)
    if cheap_tests and stuck is not None:
        return _proved_by("stuck", out_of_reach(net.moves, fixed, stuck, better[stuck]))
    if cheap_tests and net.moves.families and (steps := greedy_steps(net.moves, better, worse)):
        return DominanceResult("entailed", "greedy", steps)
    return _proved_by(*search(net, better, worse, fixed, deadline))


def _reason(net: Net, better: Point, worse: Point, deadline: Deadline) -> DominanceResult:
    """`decide` has tried it already."""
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
