"""Checks the proof in an answer, fresh or saved, with clingo.

This module reads the answer, checks that the form of its proof suits its verdict, and codes both.
`asp.checker` then checks the proof itself. The helpers return a *fault*, which is a sentence that
says why a proof fails, or None if it holds.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

from logicpref.base.errors import CrossCheckError, InputError, LimitError, OutOfTimeError
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Outcome
from logicpref.model.model import Model, require_model
from logicpref.reasoning.asp import checker
from logicpref.reasoning.automata.elimination import Automata, eliminate, refute
from logicpref.reasoning.proofs.answers import Answer, Verification
from logicpref.reasoning.proofs.forms import (
    RefutationProof,
    Walked,
    changes_in,
    code_refutation,
    code_steps,
    net_for,
    proof_from_json,
)
from logicpref.solvers.deadline import Deadline, Timeout, deadline_for
from logicpref.solvers.portfolio import finished


def verify(
    model: Model, answer: Answer | Mapping[str, Any], *, timeout: Timeout = DEFAULT_TIMEOUT
) -> Verification:
    """Have clingo check that an answer's proof establishes its verdict.

    The check reads the statements as they were written, and relies on no tables or algorithms of
    the engines that find proofs.

    Args:
        model: The model that the answer is about.
        answer: An `Answer`, its JSON form, or the JSON form of a `Consistency` with a cycle.
        timeout: Seconds, a `Deadline`, or None for no limit.

    Returns:
        A `Verification`. Its `verified` is None if there is no proof to check, if time runs out, or
        if the proof is too large for clingo.

    Raises:
        InputError: `answer` lacks the keys of an answer, or its outcomes do not fit the model.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build(
        ...     {"main": ["meat", "fish"], "wine": ["red", "white"]},
        ...     [lp.Prefer("main", ["meat", "fish"]), lp.Prefer("wine", ["red", "white"])],
        ... )
        >>> saved = lp.entails(model, ["meat", "red"], ["fish", "red"]).to_json()
        >>> lp.verify(model, saved).verified
        True
        >>> lp.verify(model, saved | {"proof": {"flips": [["wine", "white"]]}}).verified
        False
    """
    require_model(model)
    saved = answer.to_json() if isinstance(answer, Answer) else answer
    deadline = deadline_for(timeout)
    if isinstance(saved, Mapping) and "consistent" in saved:
        if saved["consistent"] is not False:
            return Verification(None, "only a cycle of moves is a proof about consistency")
        check = partial(_cycle_fault, model.net, model.outcome(saved.get("start", ())))
    elif isinstance(saved, Mapping) and {"better", "worse", "verdict"} <= saved.keys():
        better, worse = model.outcome(saved["better"]), model.outcome(saved["worse"])
        if saved["verdict"] == "unknown":
            return Verification(None, "the verdict is unknown, so there is no proof")
        check = partial(_fault, model, better, worse, saved["verdict"])
    else:
        message = 'an answer has the keys "better", "worse", "verdict" and "proof".'
        raise InputError(message, code="bad-proof")
    try:
        fault = check(saved.get("proof"), deadline)
    except OutOfTimeError:
        return Verification(None, "clingo ran out of time")
    except LimitError as error:
        return Verification(None, str(error).rstrip("."))
    except InputError as error:
        fault = str(error).rstrip(".")
    return Verification(fault is None, fault)


def _cycle_fault(net: Net, outcome: Outcome, data: object, deadline: Deadline) -> str | None:
    proof = proof_from_json(data)
    if isinstance(proof, RefutationProof) or not changes_in(proof):
        return "a cycle needs steps"
    net = net_for(net, [outcome], proof)
    start = net.space.point(outcome)
    return checker.steps_fault(net, start, start, code_steps(net.space, proof), deadline)


def _fault(
    model: Model, first: Outcome, second: Outcome, verdict: object, data: object, deadline: Deadline
) -> str | None:
    if verdict not in ("entailed", "not_entailed"):
        return f"{verdict!r} is not a verdict"
    proof = None if data is None else proof_from_json(data)
    net = net_for(model.net, [first, second], proof)
    better, worse = net.space.point(first), net.space.point(second)
    equivalent = checker.equivalent(net, better, worse)
    if equivalent and verdict == "entailed":
        return "an outcome is never better than itself, or than an equivalent one"
    if proof is None:
        return None if equivalent else "there is no proof"
    if isinstance(proof, RefutationProof) == (verdict == "entailed"):
        return "this kind of proof is for the opposite verdict"
    if not isinstance(proof, RefutationProof):
        return checker.steps_fault(net, better, worse, code_steps(net.space, proof), deadline)
    coded = code_refutation(net.space, proof)
    try:
        return checker.refutation_fault(net, better, worse, coded, deadline)
    except LimitError:
        if not isinstance(coded, Walked):
            raise
        automata = _automata_for(model, first, second, coded, deadline)
        if refute(automata) and checker.automata_hold(
            net, (better, worse), coded.fixed, automata, deadline
        ):
            return None
        raise


def _automata_for(
    model: Model, first: Outcome, second: Outcome, proof: Walked, deadline: Deadline
) -> Automata:
    """Return automata with which clingo may be able to check a walk that it cannot repeat."""
    net, space = model.abstraction.exact, model.abstraction.space_for(first, second)
    better, worse = (net.classes.point(space.point(each)) for each in (first, second))
    fixed = {x: better[x] for x in proof.fixed}
    part = net.moves.among(set(proof.walked).difference(fixed), fixed)
    return finished(eliminate(part, better, worse, deadline))


def cross_check(model: Model, answer: Answer, deadline: Deadline) -> bool | None:
    """Check a fresh answer's proof, and what it says about transparent entailment.

    Return True if clingo agrees, and None if it cannot tell. Otherwise raise `CrossCheckError`.
    """
    checked = verify(model, answer, timeout=deadline)
    if checked.verified is False:
        raise _disagreement(answer, f"clingo rejects its proof: {checked.reason}")
    net = net_for(model.net, [answer.better, answer.worse], None)
    better, worse = net.space.point(answer.better), net.space.point(answer.worse)
    try:
        transparent = checker.transparent(net, better, worse, deadline)
    except (OutOfTimeError, LimitError):
        return None
    if transparent != answer.transparent:
        found = f"reason finds transparent = {answer.transparent}, but clingo finds {transparent}"
        raise _disagreement(answer, found)
    return checked.verified


def _disagreement(answer: Answer, what: str) -> CrossCheckError:
    return CrossCheckError(
        f"the engines disagree: {answer.method} answered {answer.verdict}, and {what}. "
        "Do not rely on this answer. It is a bug in logicpref: please report it with the model."
    )
