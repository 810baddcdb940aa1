"""`prune`: case-base maintenance, which keeps a smaller case base that recommends as well.

`selection` says in which order to drop cases. How many to drop is decided by cross-validation: the
whole procedure is run without a share of the cases, and `recommend` then solves those.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arguments import require_function
from logicpref.base.arrays import Floats, Ints
from logicpref.base.errors import InputError
from logicpref.base.limits import LEARNING_TIMEOUT
from logicpref.cbr.casebase import CaseBase
from logicpref.cbr.fitting import targets_of
from logicpref.cbr.likelihood import MAX_BETA
from logicpref.cbr.selection import Selection, selection_of
from logicpref.cbr.suggestions import best_solutions
from logicpref.cbr.vote.belief import Belief
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.model import Model, require_model
from logicpref.solvers.deadline import Deadline, Timeout, deadline_for, or_undecided
from logicpref.solvers.jobs import Progress, quietly
from logicpref.tables.results import Columns, Tabular

_FOLDS = 5
_ENOUGH_HELD_OUT = 1_000  # cases; the change in loss is then known to about two percent
_FEWEST_CASES = 30  # with fewer, no change in loss can be told from chance
_FEWEST_KEPT = 12  # the vote needs so many to learn its settings
_SMALLER = (1 / 2, 1 / 4, 1 / 8)  # shares of the cases to keep, while each does as well as the last
_LARGER = (2 / 3, 5 / 6)  # shares to fall back on
_STANDARD_ERRORS = 1.5  # a rise within so many is put down to chance
# A rise by this share of the loss is a tie in any case. Held-out cases that are wrong or vague
# favour the blurred answers of an unpruned case base by about as much.
_LEAST_RISE = 0.025
_MOST_RISE = 0.05  # of the loss; a greater one is not risked, even if it may be chance
_NEIGHBOURS_NAMED = 3


class DroppedCase(NamedTuple):
    """A `case` that was dropped, the `reason`, and its nearest `neighbours` among those kept."""

    case: str
    reason: Literal["contradicted", "redundant"]
    neighbours: tuple[str, ...]


@dataclass(frozen=True)
class Pruning(Tabular):
    """The result of `prune`.

    A loss is the mean distance from the recommended solution to a held-out case's ideal one. For a
    case that has only comparisons, it is the expected distance.

    Attributes:
        model: the model with only the cases that were kept, and all its other statements.
        dropped: the other cases. Each has its name in `case`, a `reason`, and the names of its
            nearest `neighbours` that were kept. A "contradicted" case has a solution unlike those
            of its neighbours. A "redundant" one has a solution that they already suggest.
        loss_before: the held-out loss of the whole case base.
        loss_after: that of the pruned one.
        error: the standard error of the difference between the two.
        held_out: the number of cases that the losses were measured on.

    Example:
        >>> import logicpref as lp
        >>> cases = (f"case c{x} (x = {x})\\nsolution ({x // 40}) in c{x}" for x in range(80))
        >>> result = lp.prune(lp.loads("var y: 0, 1\\nfeature x: number\\n" + "\\n".join(cases)))
        >>> result.dropped[0].reason, len(result.dropped) >= 40
        ('redundant', True)
    """

    model: Model
    dropped: tuple[DroppedCase, ...]
    loss_before: float
    loss_after: float
    error: float
    held_out: int

    def to_json(self) -> dict[str, Any]:
        """Return the result as a record, as the command's JSON output has it."""
        dropped = [each._asdict() | {"neighbours": list(each.neighbours)} for each in self.dropped]
        figures = {name: value for name, value in vars(self).items() if name != "model"}
        return {"kept": len(self.model.cases)} | figures | {"dropped": dropped}

    def _columns(self) -> Columns:
        return [
            ("case", [each.case for each in self.dropped]),
            ("reason", [each.reason for each in self.dropped]),
            ("neighbours", [", ".join(each.neighbours) for each in self.dropped]),
        ]


def prune(
    model: Model, *, timeout: Timeout = LEARNING_TIMEOUT, progress: Progress = quietly
) -> Pruning:
    """Return a smaller case base that recommends as well, without redundant or contradicted cases.

    It keeps half of the cases, or fewer while that does no worse on held-out cases. If half does
    clearly worse, it keeps more, or all. It keeps all of fewer than 30 cases, and every case
    without feedback.

    Args:
        model: a model with cases that have comparisons or known solutions.
        timeout: the time limit in seconds, or None for no limit.
        progress: a function that gets a stage's name, the steps that are done, and their number.

    Returns:
        A `Pruning` with the smaller model, the cases that were dropped, and the held-out losses.

    Raises:
        InputError: fewer than two cases have feedback.
        LimitError: there are too many cases.
        UndecidedError: time ran out.

    Example:
        >>> import logicpref as lp
        >>> cases = (f"case c{x} (x = {x})\\nsolution ({x // 40}) in c{x}" for x in range(80))
        >>> result = lp.prune(lp.loads("var y: 0, 1\\nfeature x: number\\n" + "\\n".join(cases)))
        >>> lp.recommend(result.model, {"x": 70}).solutions[0].outcome
        {'y': '1'}
    """
    require_model(model)
    require_function("progress", progress)
    deadline, cases = deadline_for(timeout), np.flatnonzero(CaseBase.of(model).has_feedback)
    limits.PRUNED_CASES.check(len(cases), "this case base")
    if len(cases) < 2:
        raise InputError(
            "only one case has feedback, so there is nothing to prune.", code="no-data"
        )
    can_tell = len(cases) >= _FEWEST_CASES and not np.isnan(model.cases.values[cases]).all()
    with or_undecided("the case base was pruned"):
        whole = _Candidates(model, cases, deadline)
        folds = list(_folds(whole, deadline, progress))
        counts = np.concatenate([model.cases.counts[cases[test]] for _, test in folds])

        def losses(share: float) -> Floats:
            found = []
            for done, (rest, test) in enumerate(folds):
                progress(f"keeping {share:.0%}", done, len(folds))
                found.append(whole.losses(rest.pruned(share), test, deadline))
            return np.concatenate(found)

        before = losses(1)
        share, after = _best_share(losses, before, counts) if can_tell else (1, before)
        pruned, dropped = whole.pruned(share), tuple(whole.dropped(share))
    return Pruning(
        pruned,
        dropped,
        float(np.average(before, weights=counts)),
        float(np.average(after, weights=counts)),
        _rise(before, after, counts)[1],
        len(counts),
    )


def _best_share(
    losses: Callable[[float], Floats], before: Floats, counts: Floats
) -> tuple[float, Floats]:
    """Return the share of the cases to keep, and its loss on each held-out case."""
    for share in (_SMALLER[0], *_LARGER):
        after = losses(share)
        rise, error = _rise(before, after, counts)
        loss = float(before @ counts / counts.sum())
        # Where the loss is next to nothing, a single unlucky case would pass any share of it.
        most = _MOST_RISE * loss + float((after - before).max() / counts.sum())
        if rise <= max(_LEAST_RISE * loss, min(_STANDARD_ERRORS * error, most)):
            break
    else:
        return 1, before
    for smaller in _SMALLER[1:] if share == _SMALLER[0] and rise <= 0 else ():
        if sum(_rise(after, found := losses(smaller), counts)) > 0:  # It must be surely no worse.
            break
        share, after = smaller, found
    return share, after


def _rise(before: Floats, after: Floats, counts: Floats) -> tuple[float, float]:
    """Return the mean rise in loss, and its standard error."""
    shares = counts / counts.sum()
    rise = float(shares @ (after - before))
    return rise, float(np.linalg.norm(shares * (after - before - rise)))


def _folds(
    whole: "_Candidates", deadline: Deadline, progress: Progress
) -> Iterator[tuple["_Candidates", Ints]]:
    """Yield the rest of the cases, and the positions of those held out, for each fold."""
    order = np.random.default_rng(0).permutation(len(whole.cases))
    size = min(-(-len(order) // _FOLDS), _ENOUGH_HELD_OUT)
    starts = range(0, min(len(order), _ENOUGH_HELD_OUT), size)
    for done, start in enumerate(starts):
        progress("fitting", done, len(starts))
        test = order[start : start + size]
        rest = whole.model.with_cases(np.delete(whole.cases, test))
        yield _Candidates(rest, np.arange(len(rest.cases)), deadline), test


class _Candidates:
    """Some `cases` of a `model`, with what each says and the order in which they would go."""

    def __init__(self, model: Model, cases: Ints, deadline: Deadline) -> None:
        self.model, self.cases, self._base = model, cases, CaseBase.of(model)
        retriever, counts = self._base.retriever(deadline), model.cases.counts[cases]
        self._voter = self._base.voter(retriever, None, MAX_BETA, deadline)
        self._evidence = self._voter.evidence(self._base.feedback_of(cases, counts), deadline)
        self._among, self._counts, self._deadline = retriever.among(cases), counts, deadline

    @cached_property
    def _selection(self) -> Selection:
        targets, fewest = targets_of(self._voter, self._evidence), self._size(_SMALLER[-1])
        return selection_of(self._among, targets, self._counts, fewest, self._deadline)

    def _size(self, share: float) -> int:
        return min(len(self.cases), max(_FEWEST_KEPT, int(share * len(self.cases))))

    def _going(self, share: float) -> Ints:
        number = len(self.cases) - self._size(share)
        return np.sort(self._selection.order[:number]) if number else np.empty(0, dtype=int)

    def pruned(self, share: float) -> Model:
        """Return the model with this share of the cases."""
        if not len(going := self.cases[self._going(share)]):
            return self.model
        return self.model.with_cases(np.delete(np.arange(len(self.model.cases)), going))

    def dropped(self, share: float) -> Iterator[DroppedCase]:
        going, names = self._going(share), self.model.cases.names
        is_kept = np.isin(np.arange(len(self.cases)), going, invert=True)
        for at in going.tolist():
            near = self._selection.neighbours[at]
            yield DroppedCase(
                names[self.cases[at]],
                "contradicted" if self._selection.is_contradicted[at] else "redundant",
                tuple(names[case] for case in self.cases[near[is_kept[near]][:_NEIGHBOURS_NAMED]]),
            )

    def losses(self, other: Model, test: Ints, deadline: Deadline) -> Floats:
        """Return the loss of another model's recommendation for the cases at these positions.

        Constraints are left out. They bind both case bases alike, and a case may break them.
        """
        base, free, found = CaseBase.of(other), Feasibility(other.space), []
        retriever = base.retriever(deadline)
        voter = base.voter(retriever, None, MAX_BETA, deadline)
        for at in test.tolist():
            deadline.check()
            problem = self.model.cases.values[self.cases[at]]
            near = base.nearest(base.distances(problem, retriever), voter.k)
            forecast = base.forecast(voter, near, retriever.share_lacking(problem), deadline)
            belief = Belief.from_vote(
                forecast, base.ranking_distance(forecast.quantiles, free, None)
            )
            (best,) = best_solutions(belief, 1, deadline)
            own = Belief.from_vote(self._voter.own_forecast(self._evidence, at), self._voter.listed)
            found.append(own.cost(self._base.solutions.encode(best.outcome))[0])
        return np.array(found)
