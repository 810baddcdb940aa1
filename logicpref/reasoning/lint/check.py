"""The public `check`: lint warnings, constraints, consistency, and contradicted comparisons.

The four steps run in that order and share one deadline. For a cycle or a contradicted comparison,
the warning cites the statements behind each step of the proof.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Bools
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.base.phrases import count
from logicpref.base.problems import Place, Problem, lines_of
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Point
from logicpref.model.model import Model, require_model
from logicpref.reasoning.consistency.consistency import Consistency, consistency
from logicpref.reasoning.dominance.batches import decide_rows
from logicpref.reasoning.lint.constraints import DeadValues, check_constraints
from logicpref.reasoning.lint.warnings import lint_warnings
from logicpref.reasoning.prefilters.transparent import reason_rows
from logicpref.reasoning.proofs.forms import StepProof, Steps, code_steps, net_for
from logicpref.reasoning.proofs.reasons import reasons_for
from logicpref.reasoning.queries import entails
from logicpref.solvers.deadline import Allowance, Deadline, Timeout, deadline_for

_CONSTRAINTS_SHARE = 0.5  # of the time, where the rules are waiting for the rest
_CONSISTENCY_SHARE = 0.5  # of the time, where comparisons are waiting for the rest


@dataclass(frozen=True)
class Report:
    """What `check` found.

    Attributes:
        model: The model that was checked.
        warnings: The warnings. Each has a `message`, a `code`, a `place` and a `span`.
        consistency: The result of the consistency check.
        blamed: The places of the statements that make up a cycle, if there is one.
        dead_values: The listed values that no feasible outcome has, by variable, or None if the
            search for them gave up.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build(
        ...     {"main": ["meat", "fish"], "wine": ["red", "white"]},
        ...     [lp.Prefer("main", ["meat", "fish"]), lp.Prefer("wine", ["red", "white"])],
        ... )
        >>> report = lp.check(model)
        >>> report.consistent, report.warnings
        (True, ())
    """

    model: Model = field(repr=False)
    warnings: tuple[Problem, ...]
    consistency: Consistency
    blamed: tuple[Place, ...] = ()
    dead_values: DeadValues | None = None

    @property
    def consistent(self) -> bool | None:
        """Whether the model is consistent, or None if that is unknown."""
        return self.consistency.consistent

    def to_json(self) -> dict[str, Any]:
        """Return the findings as plain data, with the number of each kind of statement."""
        model, dead = self.model, self.dead_values
        return {
            "variables": len(model.space),
            "rules": len(model.net.rules),
            "constraints": len(model.constraints),
            "outcomes": len(model.named),
            "queries": len(model.queries),
            "comparisons": len(model.choices),
            "cases": len(model.cases),
            "priorities": len(model.net.priorities),
            "trade_offs": len(model.net.trade_offs),
            "indifferences": len(model.net.indifferences),
            "totals": len(model.totals),
            "acyclic": model.net.acyclic,
            "dead_values": None if dead is None else {x: list(own) for x, own in dead.items()},
            "warnings": [warning.to_json() for warning in self.warnings],
            **self.consistency.to_json(),
        } | ({"blamed": [f"{at.file}:{at.line}" for at in self.blamed]} if self.blamed else {})


def check(model: Model, *, timeout: Timeout = DEFAULT_TIMEOUT) -> Report:
    """Look for likely mistakes, cycles of moves, and comparisons that the rules contradict.

    Errors are raised when a model is loaded. What is found here leaves the model valid, so all of
    it is reported as warnings.

    Args:
        model: The model to check.
        timeout: Seconds, a `Deadline`, or None for no limit. The report says what was left undone.

    Returns:
        A `Report`.

    Raises:
        InputError: `model` is not a model, or the timeout is invalid.

    Example:
        >>> import logicpref as lp
        >>> variables = {"main": ["meat", "fish"], "wine": ["red", "white"]}
        >>> model = lp.build(variables, [lp.Prefer("main", ["meat", "fish"])])
        >>> [warning.code for warning in lp.check(model).warnings]
        ['unordered-variable']
    """
    require_model(model)
    deadline = deadline_for(timeout)
    warnings = lint_warnings(model, deadline.with_grace())
    is_alone = not model.net.statements
    limited = check_constraints(
        model, deadline.share(1 if is_alone else _CONSTRAINTS_SHARE).with_grace()
    )
    warnings += limited.warnings
    share = _CONSISTENCY_SHARE if len(model.comparisons) else 1
    cycles = consistency(model, timeout=deadline.share(share))
    blamed: list[Place] = []
    if cycles.start and cycles.proof:
        net = net_for(model.net, [cycles.start], cycles.proof, samples=1)
        steps = code_steps(net.space, cycles.proof)
        blamed = _places(net, net.space.point(cycles.start), steps)
        message = (
            f"the model is inconsistent: {len(steps)} steps lead from an outcome back to itself."
        )
        warnings.append(
            Problem(message + _see(blamed, None), max(blamed, default=None), "inconsistent")
        )
    if model.net.statements:
        warnings += _contradicted(model, deadline, consistent=bool(cycles.consistent))
    return Report(model, tuple(warnings), cycles, tuple(blamed), limited.dead_values)


def _places(net: Net, start: Point, steps: Steps) -> list[Place]:
    reasons = reasons_for(net, start, steps)
    statements = (statement for reason in reasons for statement in reason.statements)
    return sorted({statement.place for statement in statements if statement.place})


def _see(places: list[Place], here: Place | None) -> str:
    return f" See {lines_of(places, [here])}." if places else ""


class Contradictions(NamedTuple):
    """For each comparison, whether the net contradicts it, and whether that is `unknown`.

    `forward` says that its first outcome was shown to be entailed over its second.
    """

    contradicted: Bools
    forward: Bools
    unknown: Bools


def contradictions(model: Model, deadline: Deadline, *, consistent: bool) -> Contradictions:
    """Find the comparisons whose loser dominates the winner, and ties that a side dominates."""
    data, abstraction = model.comparisons, model.abstraction
    better, worse = abstraction.pairs(model.space, data.better, data.worse)
    forward = reason_rows(abstraction.net, better, worse)
    backward = reason_rows(abstraction.net, worse, better)
    decide = partial(decide_rows, abstraction, allowance=Allowance(deadline))
    # In a consistent net, one direction rules out the other.
    open_rows = ~(forward | backward) if consistent else ~backward & (data.tie | ~forward)
    reverse = decide(worse, better, open_rows)
    backward |= reverse.entailed
    open_rows = data.tie & ~backward if consistent else data.tie | backward
    onward = decide(better, worse, open_rows & ~forward)
    forward |= onward.entailed

    unknown = reverse.unknown | onward.unknown
    contradicted = ((backward & ~forward) | (data.tie & forward & ~backward)) & ~unknown
    return Contradictions(contradicted, forward, unknown)


def _contradicted(model: Model, deadline: Deadline, *, consistent: bool) -> Iterator[Problem]:
    data = model.comparisons
    if not len(data):
        return
    contradicted, forward, unknown = contradictions(model, deadline, consistent=consistent)
    rows = np.flatnonzero(contradicted).tolist()
    for row in rows[: limits.ERRORS_SHOWN]:
        yield _contradiction(model, row, first_wins=bool(forward[row]), deadline=deadline)
    if rest := rows[limits.ERRORS_SHOWN :]:
        message = f"the rules contradict {count(len(rest), 'more comparison')}: {data.cite(rest)}."
        yield Problem(message, data.place(rest[0]), "contradicted-comparison")
    if unknown.any():
        skipped = count(int(unknown.sum()), "comparison")
        message = f"the search gave up before {skipped} could be held against the rules."
        yield Problem(message, data.place(int(unknown.argmax())), "unchecked")


def _contradiction(model: Model, row: int, *, first_wins: bool, deadline: Deadline) -> Problem:
    data = model.comparisons
    first, second = model.space.decode(data.better[row]), model.space.decode(data.worse[row])
    better, worse = (first, second) if first_wins else (second, first)
    proof = entails(model, better, worse, timeout=deadline).proof
    blame = ""
    if isinstance(proof, StepProof):
        net = net_for(model.net, [better, worse], proof, samples=1)
        places = _places(net, net.space.point(better), code_steps(net.space, proof))
        blame = _see(places, data.place(row))
    what = "this comparison" if data.place(row) else f"comparison {row}"
    winner = "first" if first_wins else "second"
    message = f"the rules contradict {what}: by them, the {winner} outcome is the better.{blame}"
    return Problem(message, data.place(row), "contradicted-comparison")
