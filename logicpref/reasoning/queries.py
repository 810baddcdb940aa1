"""Is this better than that? The public functions, which take and return names."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import replace
from typing import NamedTuple

from logicpref.base.arguments import kept_items, require_choice, require_flags
from logicpref.base.arrays import Bools
from logicpref.base.errors import InputError
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import OutcomeLike, Point, Space
from logicpref.model.model import Model, Query, require_model
from logicpref.reasoning.dominance.engines import ENGINES, DominanceResult, Engine, decide
from logicpref.reasoning.dominance.shorten import shorten
from logicpref.reasoning.prefilters.transparent import reason_rows
from logicpref.reasoning.proofs.answers import Answer
from logicpref.reasoning.proofs.forms import Proof, name_refutation, step_proof
from logicpref.reasoning.proofs.real_steps import real_steps
from logicpref.reasoning.verification import cross_check
from logicpref.solvers.deadline import Allowance, Deadline, Timeout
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


def entails_batch(
    model: Model,
    better: Iterable[OutcomeLike],
    worse: Iterable[OutcomeLike],
    *,
    engine: Engine = "auto",
    timeout: Timeout = DEFAULT_TIMEOUT,
    total_timeout: Timeout = None,
    verify: bool = False,
    jobs: int = 1,
) -> tuple[Answer, ...]:
    """`entails` for each pair, in `jobs` processes or on the Dask cluster that joblib is set to."""
    require_model(model)
    require_choice("engine", engine, ENGINES)
    require_flags(verify=verify)
    first, second = (
        list(map(model.outcome, kept_items("outcomes", side))) for side in (better, worse)
    )
    _require_pairs(first, second)
    asker = Asker(model, engine, Allowance(timeout, total_timeout), verify)
    return tuple(run_batches(Asker.answer, (asker,), list(zip(first, second)), jobs))


def _require_pairs(better: Sized, worse: Sized) -> None:
    if len(better) != len(worse):
        raise InputError(f"there are {len(better)} better outcomes but {len(worse)} worse ones.")


class Asker(NamedTuple):
    """Answers queries about one model, all in the same way."""

    model: Model
    engine: Engine
    allowance: Allowance
    verify: bool

    def answer(self, better: OutcomeLike, worse: OutcomeLike) -> Answer:
        model, abstraction = self.model, self.model.abstraction
        deadline = self.allowance.start()
        space = model.space
        if space.numeric_domains:
            better, worse = model.outcome(better), model.outcome(worse)
            space = abstraction.space_for(better, worse)
        first, second = (
            space.point(each) if space.numeric_domains else model.point(each)
            for each in (better, worse)
        )
        net = abstraction.net if self.engine == "ordering" else abstraction.exact
        finding = decide(net, first, second, deadline, self.engine)
        answer = Answer(
            space.decode(first),
            space.decode(second),
            finding.verdict,
            finding.transparent,
            finding.method,
            proof=_named_proof(net, space, first, second, finding, deadline),
            probability=model.chance(better, worse),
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


def _named_proof(
    net: Net,
    space: Space,
    better: Point,
    worse: Point,
    finding: DominanceResult,
    deadline: Deadline,
) -> Proof | None:
    """`space` is the net's, with the pair's own numbers."""
    proof = finding.proof
    if not isinstance(proof, list):
        return proof and name_refutation(space, proof)
    if finding.may_have_detours:
        proof = shorten(net.moves, net.classes.point(better), proof, deadline)
    steps = net.classes.steps(better, proof, end=worse)
    return step_proof(list(real_steps(space, better, steps)))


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
    if model.space.numeric_domains:
        better, worse = (
            list(map(model.outcome, kept_items("outcomes", s))) for s in (better, worse)
        )
        model = model.including([*better, *worse])
    first, second = model.encode(better), model.encode(worse)
    _require_pairs(first, second)
    return reason_rows(model.abstraction.net, *model.abstraction.pairs(model.space, first, second))
