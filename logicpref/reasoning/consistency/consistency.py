"""The public consistency check, and its result.

An acyclic net with only flips is consistent at once, and so is a net whose moves all lower its
utility. A small net with numbers is usually shown to be so by the interval test. Any other net is
searched for a cycle on its finite abstraction. If that has none, cycles that need moves within an
open interval must still be ruled out.
"""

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
from logicpref.reasoning.consistency.cycles import Cycle, find_cycle
from logicpref.reasoning.consistency.interval_moves import (
    passes_interval_test,
    rule_out_interval_cycles,
)
from logicpref.reasoning.proofs.forms import StepProof, name_steps
from logicpref.solvers.deadline import Allowance, Deadline, Timeout

_QUICK_CHECK_SECONDS = 0.5  # the cycles that people write by mistake are found in a tenth of this


@dataclass(frozen=True)
class Consistency:
    """Whether a model is consistent. As a bool, an unknown result raises `UndecidedError`.

    Attributes:
        consistent: True if no moves lead from an outcome back to itself, False if some do, and None
            if that is unknown.
        start: An outcome on the cycle, if there is one.
        proof: The steps that lead from `start` back to it.
        verified: True if clingo has accepted the cycle, and None if it was not checked.
        gave_up: Why the result is unknown: "timeout", or "limit" if the net is too large.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build(
        ...     {"main": ["meat", "fish"], "wine": ["red", "white"]},
        ...     [lp.Prefer("main", ["meat", "fish"]), lp.Prefer("wine", ["red", "white"])],
        ... )
        >>> result = lp.consistency(model)
        >>> result.consistent, result.proof
        (True, None)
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
        """Return the result as plain data, which `verify` accepts."""
        return {
            "consistent": self.consistent,
            "start": self.start,
            "proof": self.proof.to_json() if self.proof else None,
            "verified": self.verified,
        } | ({"gave_up": self.gave_up} if self.gave_up else {})


def consistency(
    model: Model, *, timeout: Timeout = DEFAULT_TIMEOUT, verify: bool = False
) -> Consistency:
    """Find moves that lead from an outcome back to itself, or show that there are none.

    Args:
        model: The preferences.
        timeout: Seconds, a `Deadline`, or None for no limit.
        verify: Whether clingo checks a cycle that is found.

    Returns:
        A `Consistency`, which holds the cycle if there is one.

    Raises:
        InputError: An argument is invalid.
        CrossCheckError: clingo rejects the cycle, which is a bug in logicpref.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads('''
        ... var a: on, off
        ... var b: on, off
        ... prefer a: on > off if b = on
        ... prefer a: off > on if b = off
        ... prefer b: off > on if a = on
        ... prefer b: on > off if a = off
        ... ''')
        >>> result = lp.consistency(model)
        >>> result.consistent, len(result.proof.flips)
        (False, 4)
    """
    require_model(model)
    require_flags(verify=verify)
    return consistency_within(model, Allowance(timeout), verify=verify)


def consistency_within(model: Model, allowance: Allowance, *, verify: bool = False) -> Consistency:
    """Check consistency, and spend some time on making a cycle short."""
    net, deadline = model.abstraction.net, allowance.start()
    try:
        cycle = None if _by_quick_tests(model, deadline) else _cycle(model, deadline, short=True)
    except GaveUpError as error:
        return Consistency(None, gave_up=error.obstacle)
    if cycle is None:
        return Consistency(True)
    found = Consistency(False, net.space.decode(cycle.start), name_steps(net.space, cycle.steps))
    return _cross_checked(model, found, allowance.start()) if verify else found


def is_shown_consistent(model: Model, deadline: Deadline) -> bool:
    """Return whether a model is shown to be consistent, for a caller that needs no cycle."""
    try:
        is_shown = _by_quick_tests(model, deadline)
        return _cycle(model, deadline, short=False) is None if is_shown is None else is_shown
    except GaveUpError:
        return False


def _by_quick_tests(model: Model, deadline: Deadline) -> bool | None:
    """Return whether consistency can be shown, or None if only a search can tell."""
    net = model.abstraction.net
    if (net.acyclic and not net.moves.families) or agrees_with_utility(
        model, deadline.with_grace()
    ):
        return True
    return passes_interval_test(model.net, deadline) if net.space.numeric_domains else None


def _cycle(model: Model, deadline: Deadline, *, short: bool) -> Cycle | None:
    """Return a cycle, or None if there is none. Raise `GaveUpError` if that is unknown."""
    cycle = find_cycle(model.abstraction.net, deadline, short=short)
    if cycle is None and model.abstraction.endless:
        rule_out_interval_cycles(model.net, deadline)
    return cycle


def plainly_inconsistent(model: Model) -> bool:
    """Return whether a quick check finds a cycle, if some moves go beyond flips."""
    if not model.net.wider_statements:
        return False
    deadline = Deadline(_QUICK_CHECK_SECONDS)
    with suppress(GaveUpError):
        if model.space.numeric_domains and passes_interval_test(model.net, deadline):
            return False
        return find_cycle(model.abstraction.net, deadline) is not None
    return False


def _cross_checked(model: Model, found: Consistency, deadline: Deadline) -> Consistency:
    checked = verification.verify(model, found.to_json(), timeout=deadline)
    if checked.verified is False:
        message = f"clingo rejects a cycle that was found: {checked.reason}. This is a bug."
        raise CrossCheckError(message)
    return replace(found, verified=checked.verified)
