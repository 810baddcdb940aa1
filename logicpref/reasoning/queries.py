"""The public dominance queries, which take and return names.

`Asker.answer` does the work for all of them. It codes the two outcomes on the model's finite
abstraction, calls `dominance.engines.decide`, removes detours from a flipping sequence, and names
the proof. On request it then has clingo check the answer.
"""

from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import replace
from math import prod
from typing import NamedTuple

from logicpref.base import limits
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
from logicpref.reasoning.proofs.forms import Proof, Walked, name_refutation, step_proof
from logicpref.reasoning.proofs.real_steps import real_steps
from logicpref.reasoning.verification import cross_check
from logicpref.solvers.deadline import Allowance, Deadline, Timeout
from logicpref.solvers.jobs import run_batches

# Where a proof by regions exists, IC3 nearly always finds it within this time.
_SECONDS_FOR_A_CHECKABLE_PROOF = 2.0


def entails(
    model: Model,
    better: OutcomeLike,
    worse: OutcomeLike,
    *,
    engine: Engine = "auto",
    timeout: Timeout = DEFAULT_TIMEOUT,
    verify: bool = False,
) -> Answer:
    """Decide whether `better > worse` is entailed, with a proof either way.

    It is entailed if the outcomes are not equivalent, and moves lead from the first to the second.

    Args:
        model: The preferences.
        better: The outcome that may be better: its name, or its values by variable or in order.
        worse: The outcome that may be worse, in the same forms.
        engine: "auto" and "sat" are exact, and "sat" skips the quick tests. "reason" can only prove
            entailment, and "ordering" can only refute it. "asp" uses clingo alone, and is complete
            on small spaces.
        timeout: Seconds, a `Deadline`, or None for no limit.
        verify: Whether clingo checks the answer. It gets `timeout` seconds of its own.

    Returns:
        An `Answer`. Its verdict is "unknown" if the engine cannot decide, or runs out of time.

    Raises:
        InputError: An outcome does not fit the model, or an option is invalid.
        CrossCheckError: clingo disagrees with the answer, which is a bug in logicpref.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads('''
        ... var main: meat, fish
        ... var wine: red, white
        ... prefer main: meat > fish
        ... prefer wine: red > white if main = meat
        ... prefer wine: white > red if main = fish
        ... ''')
        >>> answer = lp.entails(model, ["meat", "red"], ["fish", "white"])
        >>> answer.verdict, answer.proof.flips
        ('entailed', (('wine', 'white'), ('main', 'fish')))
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
    """Run `entails` on many pairs, in parallel on request.

    Args:
        model: The preferences.
        better: The first outcome of each pair.
        worse: The second outcome of each pair.
        engine: As in `entails`.
        timeout: The time limit for each pair: seconds, a `Deadline`, or None.
        total_timeout: The time limit for all pairs together.
        verify: Whether clingo checks each answer.
        jobs: The number of processes. If joblib is set to a Dask cluster, that is used instead.

    Returns:
        One `Answer` for each pair, in order.

    Raises:
        InputError: The two sides differ in length, or an outcome or an option is invalid.
        CrossCheckError: clingo disagrees with an answer.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build(
        ...     {"main": ["meat", "fish"], "wine": ["red", "white"]},
        ...     [lp.Prefer("main", ["meat", "fish"]), lp.Prefer("wine", ["red", "white"])],
        ... )
        >>> a, b = ["meat", "red"], ["fish", "red"]
        >>> [answer.verdict for answer in lp.entails_batch(model, [a, b], [b, a])]
        ['entailed', 'not_entailed']
    """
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
    """Answers queries about one model, all with the same engine, time limits and checking."""

    model: Model
    engine: Engine
    allowance: Allowance
    verify: bool

    def answer(self, better: OutcomeLike, worse: OutcomeLike) -> Answer:
        """Decide one query, and return its answer with names in place of codes."""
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
        result = decide(net, first, second, deadline, self.engine)
        if self.verify and _is_too_large_to_check(net, result):
            again = deadline.within(_SECONDS_FOR_A_CHECKABLE_PROOF)
            smaller = decide(net, first, second, again, self.engine, limits.ASP_OUTCOMES)
            result = smaller if smaller.verdict == result.verdict else result
        answer = Answer(
            space.decode(first),
            space.decode(second),
            result.verdict,
            result.transparent,
            result.method,
            proof=_named_proof(net, space, first, second, result, deadline),
            probability=model.chance(better, worse),
            seconds=deadline.elapsed,
        )
        if not self.verify:
            return answer
        return replace(answer, verified=cross_check(model, answer, self.allowance.start()))

    def answers(
        self, queries: Sequence[Query], jobs: int, *, reverse_if_refuted: bool
    ) -> Iterator[tuple[Answer, Answer | None]]:
        """Yield the answer to each query in order, paired with an answer to its reverse or None.

        The reverse is asked only with `reverse_if_refuted`, and only if the query is refuted by a
        proof.
        """
        calls = [(query,) for query in queries]
        return run_batches(Asker._both_directions, (self, reverse_if_refuted), calls, jobs)

    def _both_directions(
        self, reverse_if_refuted: bool, query: Query
    ) -> tuple[Answer, Answer | None]:
        answer = self.answer(query.better, query.worse)
        if reverse_if_refuted and answer.verdict == "not_entailed" and answer.proof:
            return answer, self.answer(query.worse, query.better)
        return answer, None


def _is_too_large_to_check(net: Net, result: DominanceResult) -> bool:
    """Return whether the proof is an explicit-state search that clingo would refuse to repeat."""
    if not isinstance(result.proof, Walked) or result.method != "walk":
        return False
    return prod(net.space.sizes[x] for x in result.proof.walked) > limits.ASP_OUTCOMES


def _named_proof(
    net: Net,
    space: Space,
    better: Point,
    worse: Point,
    result: DominanceResult,
    deadline: Deadline,
) -> Proof | None:
    """Return the proof by names. `space` is the net's, with the pair's own numbers."""
    proof = result.proof
    if not isinstance(proof, list):
        return proof and name_refutation(space, proof)
    if result.may_have_detours:
        proof = shorten(net.moves, net.classes.point(better), proof, deadline)
    steps = net.classes.steps(better, proof, end=worse)
    return step_proof(list(real_steps(space, better, steps)))


def reason(model: Model, better: OutcomeLike, worse: OutcomeLike) -> Answer:
    """Test for transparent entailment, by Algorithm 1 of Michael and Papageorgiou (2013).

    `better > worse` is transparently entailed if each variable that differs is ordered that way in
    the context of one of the two outcomes. The test needs no search. It is sound but incomplete.

    Args:
        model: The preferences.
        better: The outcome that may be better.
        worse: The outcome that may be worse.

    Returns:
        An `Answer` whose verdict is "entailed" if the test succeeds, "not_entailed" if the outcomes
        are the same or equivalent, and otherwise "unknown".

    Raises:
        InputError: An outcome does not fit the model.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build(
        ...     {"main": ["meat", "fish"], "wine": ["red", "white"]},
        ...     [lp.Prefer("main", ["meat", "fish"]), lp.Prefer("wine", ["red", "white"])],
        ... )
        >>> lp.reason(model, ["meat", "red"], ["fish", "white"]).verdict
        'entailed'
        >>> lp.reason(model, ["meat", "white"], ["fish", "red"]).verdict
        'unknown'
    """
    return entails(model, better, worse, engine="reason")


def reason_batch(
    model: Model, better: Iterable[OutcomeLike], worse: Iterable[OutcomeLike]
) -> Bools:
    """Run the test of `reason` on many pairs at once, without proofs.

    Args:
        model: The preferences.
        better: The first outcome of each pair. A code array with a row for each outcome is by far
            the quickest input.
        worse: The second outcome of each pair.

    Returns:
        A Boolean array that says where the test succeeds. False does not mean "not entailed".

    Raises:
        InputError: The two sides differ in length, or an outcome does not fit the model.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build(
        ...     {"main": ["meat", "fish"], "wine": ["red", "white"]},
        ...     [lp.Prefer("main", ["meat", "fish"]), lp.Prefer("wine", ["red", "white"])],
        ... )
        >>> a, b = ["meat", "red"], ["fish", "red"]
        >>> lp.reason_batch(model, [a, b], [b, a]).tolist()
        [True, False]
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
