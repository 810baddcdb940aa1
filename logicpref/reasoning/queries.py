"""Is this better than that? The public functions, which take and return names."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, get_args

from logicpref.errors import InputError, require_choice
from logicpref.limits import DEFAULT_TIMEOUT
from logicpref.model.arrays import Bools
from logicpref.model.document import Model, require_model
from logicpref.model.space import OutcomeLike
from logicpref.model.utility import probability
from logicpref.reasoning.answers import Answer
from logicpref.reasoning.engines import decide
from logicpref.reasoning.proofs import name_proof
from logicpref.reasoning.shorten import shorten
from logicpref.reasoning.transparent import reason_rows
from logicpref.reasoning.verification import cross_check
from logicpref.solvers.deadline import Deadline

Engine = Literal["auto", "reason", "ordering", "sat", "asp"]
ENGINES = get_args(Engine)


def entails(
    model: Model,
    better: OutcomeLike,
    worse: OutcomeLike,
    *,
    engine: Engine = "auto",
    timeout: float | None = DEFAULT_TIMEOUT,
    verify: bool = False,
) -> Answer:
    """Decide whether flips lead from `better` to `worse`, with a proof either way.

    `auto` and `sat` are exact. `reason` can only say yes, `ordering` only no, and `asp` is
    complete on small spaces; they, and running out of time, give `unknown`. With `verify`, clingo
    gets `timeout` seconds of its own to check the answer, and `CrossCheckError` is raised if it
    disagrees.
    """
    require_model(model)
    require_choice("engine", engine, ENGINES)
    deadline = Deadline(timeout)
    net, space = model.net, model.space
    first, second = model.point(better), model.point(worse)
    finding = decide(net, first, second, deadline, engine)
    evidence = finding.evidence
    if isinstance(evidence, list) and finding.method != "reason":
        evidence = shorten(net, first, evidence, deadline)
    answer = Answer(
        space.decode(first),
        space.decode(second),
        finding.verdict,
        finding.transparent,
        finding.method,
        proof=None if evidence is None else name_proof(space, evidence),
        probability=probability(model.utility, space.stack([first, second]))
        if model.utility
        else None,
        seconds=deadline.elapsed,
    )
    return replace(answer, verified=cross_check(model, answer, timeout)) if verify else answer


def reason(model: Model, better: OutcomeLike, worse: OutcomeLike) -> Answer:
    """Algorithm 1 of Michael and Papageorgiou: `entailed` if transparently so, else `unknown`."""
    return entails(model, better, worse, engine="reason")


def reason_batch(
    model: Model, better: Iterable[OutcomeLike], worse: Iterable[OutcomeLike]
) -> Bools:
    """For each pair, whether `reason` succeeds. False does not mean "not entailed".

    Code arrays, with a row for each outcome, are by far the quickest input.
    """
    require_model(model)
    first, second = model.encode(better), model.encode(worse)
    if len(first) != len(second):
        raise InputError(f"there are {len(first)} better outcomes but {len(second)} worse ones.")
    return reason_rows(model.net, first, second)
