"""`consistency`: can moves lead from an outcome back to itself?"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from logicpref.base.arguments import require_flags
from logicpref.base.errors import (
    CrossCheckError,
    GaveUpError,
    Obstacle,
    UndecidedError,
)
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.model.domain.space import Outcome
from logicpref.model.model import Model, require_model
from logicpref.reasoning import verification
from logicpref.reasoning.consistency.agreement import agrees_with_utility
from logicpref.reasoning.consistency.cycles import find_cycle
from logicpref.reasoning.consistency.interval_moves import rule_out_creeping
from logicpref.reasoning.proofs.forms import StepProof, name_steps
from logicpref.solvers.deadline import Allowance, Deadline, Timeout

_GLANCE_SECONDS = 0.5  # the cycles that people write by mistake are found in a tenth of this


@dataclass(frozen=True)
class Consistency:
    """If `consistent` is False, `proof` leads from `start` to itself.

    If it is None, `gave_up` says why: `timeout`, or `limit` where the net is too large to settle.
    """

    consistent: bool | None
    start: Outcome | None = None
    proof: StepProof | None = None
    verified: bool | None = None
    gave_up: Obstacle | None = None

    def __bool__(self) -> bool:
        if self.consistent is None:
            raise UndecidedError("it is unknown whether this net is consistent.")
        return self.consistent

    def to_json(self) -> dict[str, Any]:
        return {
            "consistent": self.consistent,
            "start": self.start,
            "proof": self.proof.to_json() if self.proof else None,
            "verified": self.verified,
        } | ({"gave_up": self.gave_up} if self.gave_up else {})


def consistency(
    model: Model, *, timeout: Timeout = DEFAULT_TIMEOUT, verify: bool = False
) -> Consistency:
    """Show a cycle of moves, or that there is none. With `verify`, clingo checks the cycle."""
    require_model(model)
    require_flags(verify=verify)
    return consistency_within(model, Allowance(timeout), verify=verify)


def consistency_within(
    model: Model, allowance: Allowance, *, verify: bool = False, short: bool = True
) -> Consistency:
    """With `short`, some time goes into finding a shorter cycle than the first."""
    net, deadline = model.abstraction.net, allowance.start()
    if net.acyclic and not net.moves.families:
        return Consistency(True)
    try:
        if agrees_with_utility(model, deadline.with_grace()):
            return Consistency(True)
        cycle = find_cycle(net, deadline, short=short)
        if cycle is None and model.abstraction.endless:
            rule_out_creeping(model.net, deadline)
    except GaveUpError as error:
        return Consistency(None, gave_up=error.obstacle)
    if cycle is None:
        return Consistency(True)
    found = Consistency(False, net.space.decode(cycle.start), name_steps(net.space, cycle.steps))
    return _cross_checked(model, found, allowance.start()) if verify else found


def plainly_inconsistent(model: Model) -> bool:
    """Whether a glance shows a cycle in a model with priorities or trade-offs."""
    with suppress(GaveUpError):
        if model.net.wider_statements:
            return find_cycle(model.abstraction.net, Deadline(_GLANCE_SECONDS)) is not None
    return False


def _cross_checked(model: Model, found: Consistency, deadline: Deadline) -> Consistency:
    checked = verification.verify(model, found.to_json(), timeout=deadline)
    if checked.verified is False:
        message = f"clingo rejects a cycle that was found: {checked.reason}. This is a bug."
        raise CrossCheckError(message)
    return replace(found, verified=checked.verified)
