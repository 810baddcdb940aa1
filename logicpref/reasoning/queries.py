"""Is this better than that? The public functions, which take and return names."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from logicpref.arguments import require_choice, require_flags
from logicpref.errors import InputError
from logicpref.limits import DEFAULT_TIMEOUT
from logicpref.model.arrays import Bools
from logicpref.model.model import Model, Query, require_model
from logicpref.model.space import OutcomeLike
from logicpref.model.utility import probability
from logicpref.reasoning.answers import Answer
from logicpref.reasoning.engines import ENGINES, Engine, decide
from logicpref.reasoning.proofs import name_proof
from logicpref.reasoning.shorten import shorten
from logicpref.reasoning.transparent import reason_rows
from logicpref.reasoning.verification import cross_check
from logicpref.solvers.deadline import Allowance, Timeout
from logicpref.solvers.jobs import run_batches


def entails(
    model: Model,
    better: OutcomeLike,
    worse: OutcomeLike,
    *,
    engine: Engine = "auto",
    timeout: Timeout = DEFAULT_TIMEOUT,
    verify: bool = False,
) -> Answer:
    """Decide whether moves lead from `better` to `worse`, with a proof either way.

    `auto` and `sat` are exact. `reason` can only say yes, `ordering` only no, and `asp` is
    complete on small spaces; they, and running out of time, give `unknown`. With `verify`, clingo
    gets `timeout` seconds of its own to check the answer, and `CrossCheckError` is raised if it
    disagrees.
    """
    require_model(model)
    require_choice("engine", engine, ENGINES)
    require_flags(verify=verify)
    return Asker(model, engine, Allowance(timeout), verify).answer(better, worse)


class Asker(NamedTuple):
    """Answers queries about one model, all in the same way."""

    model: Model
    engine: Engine
    allowance: Allowance
    verify: bool

    def answer(self, better: OutcomeLike, worse: OutcomeLike) -> Answer:
        model, space = self.model, self.model.space
        deadline = self.allowance.start()
        first, second = model.point(better), model.point(worse)
        finding = decide(model.net, first, second, deadline, self.engine)
        proof = finding.proof
        if isinstance(proof, list):
            if finding.may_have_detours:
                proof = shorten(model.net.moves, model.net.classes.point(first), proof, deadline)
            proof = model.net.classes.steps(first, proof, end=second)
        chance = probability(model.utility, space.stack([first, second])) if model.utility else None
        answer = Answer(
            space.decode(first),
            space.decode(second),
            finding.verdict,
            finding.transparent,
            finding.method,
            proof=None if proof is None else name_proof(space, proof),
            probability=chance,
            seconds=deadline.elapsed,
        )
        if not self.verify:
            return answer
        return replace(answer, verified=cross_check(model, answer, self.allowance.start()))

    def answers(
        self, queries: Sequence[Query], jobs: int, *, reverse_a_no: bool
    ) -> Iterator[tuple[Answer, Answer | None]]:
        """Each query's answer in order, and on request the reverse of each that is not entailed."""
        calls = [(query,) for query in queries]
        return run_batches(Asker._both_ways, (self, reverse_a_no), calls, jobs)

    def _both_ways(self, reverse_a_no: bool, query: Query) -> tuple[Answer, Answer | None]:
        answer = self.answer(query.better, query.worse)
        if reverse_a_no and answer.verdict == "not_entailed" and answer.proof:
            return answer, self.answer(query.worse, query.better)
        return answer, None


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
