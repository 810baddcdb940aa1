"""`learn`: picks a method, runs it, and says how well the result fits."""

from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np

from logicpref.errors import (
    InputError,
    NoFitError,
    count,
    require_choice,
    require_range,
)
from logicpref.learning.culprits import culprits
from logicpref.learning.evaluation import evaluate, require_comparisons
from logicpref.learning.exact import learn_exact
from logicpref.learning.noisy import learn_noisy, tally
from logicpref.learning.rulebook import net_of
from logicpref.limits import LEARNING_TIMEOUT
from logicpref.model.cases import Cases
from logicpref.model.document import Model
from logicpref.model.net import Net
from logicpref.solvers.deadline import Deadline, OutOfTimeError, or_undecided
from logicpref.solvers.jobs import Progress, quietly

Method = Literal["auto", "exact", "noisy"]
METHODS = get_args(Method)

_EXACT_SHARE = 0.4


@dataclass(frozen=True)
class Learned:
    """A learned model, and how many of its training comparisons it transparently entails.

    `errors` numbers the comparisons, from 0, that are judged to be reversed. `complete` is False
    if the time limit cut the search short, and `why` says why this method was used.
    """

    model: Model
    method: str
    comparisons: int
    entailed: int
    contradicted: int
    undecided: int
    ties: int
    noise: float | None
    errors: tuple[int, ...]
    complete: bool
    why: str
    seconds: float

    def to_json(self) -> dict[str, Any]:
        record = {name: value for name, value in vars(self).items() if name != "model"}
        return record | {"errors": list(self.errors), "seconds": round(self.seconds, 6)}


@dataclass(frozen=True)
class _Draft:
    method: str
    net: Net
    noise: float | None = None
    errors: tuple[int, ...] = ()
    complete: bool = True
    why: str = "It was asked for."


def learn(
    data: Model,
    *,
    method: Method = "auto",
    max_parents: int = 3,
    guess: bool = True,
    timeout: float | None = LEARNING_TIMEOUT,
    progress: Progress = quietly,
) -> Learned:
    """Learn a net from the comparisons of `data`.

    `exact` entails every comparison, or raises `NoFitError`. `noisy` allows for reversed ones.
    `auto` takes the first that suits the data. Rows that no comparison touches get a marked guess,
    or no rule if `guess` is False. Ties are counted, but cannot shape a net.
    """
    require_choice("method", method, METHODS)
    require_range("the number of parents", max_parents, 0)
    deadline = Deadline(timeout)
    task = _Task(data, max_parents, guess, progress)
    draft = {"auto": task.auto, "exact": task.exact, "noisy": task.noisy}[method](deadline)
    model = replace(
        Model.of(draft.net),
        constraints=data.constraints,
        cases=Cases(data.cases.features, values=np.empty((0, len(data.cases.features)))),
        distance_weights=data.distance_weights,
    )
    fit = evaluate(model, data, engine="reason")
    comment = (
        f"Learned by the {draft.method} method from {count(fit.comparisons, 'comparison')}: "
        f"{fit.entailed:,} entailed, {fit.contradicted:,} contradicted."
    )
    return Learned(
        replace(model, comment=comment),
        draft.method,
        fit.comparisons,
        fit.entailed,
        fit.contradicted,
        fit.undecided,
        fit.ties,
        draft.noise,
        draft.errors,
        draft.complete,
        draft.why,
        deadline.elapsed,
    )


class _Task:
    def __init__(self, data: Model, max_parents: int, guess: bool, progress: Progress) -> None:
        self._space, self._all = data.space, require_comparisons(data)
        self._rows = np.flatnonzero(~self._all.tie)
        if not len(self._rows):
            raise InputError("every comparison is a tie, so there is no preference to learn.")
        strict = self._all[self._rows]
        # Weights count as repeats, but shares that sum to 1 must not pass for almost no data.
        self._strict = replace(strict, weight=strict.weight / min(1, strict.weight.mean()))
        self._max_parents, self._guess, self._progress = max_parents, guess, progress
        self._limit = f"at most {count(max_parents, 'parent')} a variable"

    def auto(self, deadline: Deadline) -> _Draft:
        try:
            if draft := self._try_exact(Deadline(deadline.remaining * _EXACT_SHARE)):
                return replace(draft, why="One net entails every comparison.")
            why = f"No net with {self._limit} entails every comparison."
        except OutOfTimeError:
            why = "The exact method ran out of time."
        return replace(self.noisy(deadline), why=why)

    def exact(self, deadline: Deadline) -> _Draft:
        with or_undecided("a net was found or ruled out"):
            draft = self._try_exact(deadline)
        if draft:
            return draft
        rows = self._rows[culprits(self._space, self._strict, self._max_parents, deadline)].tolist()
        raise NoFitError(
            f"no net with {self._limit} entails every comparison transparently. One does without "
            f"{count(len(rows), 'comparison')}: {self._all.cite(rows)}. If the data has errors, "
            "use --method noisy; if not, raise --max-parents.",
            tuple(rows),
        )

    def _try_exact(self, deadline: Deadline) -> _Draft | None:
        fits = learn_exact(self._space, self._strict, self._max_parents, deadline, self._progress)
        return _Draft("exact", net_of(self._space, fits, guess=self._guess), 0.0) if fits else None

    def noisy(self, deadline: Deadline) -> _Draft:
        found = learn_noisy(self._space, self._strict, self._max_parents, deadline, self._progress)
        supports, contradicts = tally(found.fits, len(self._strict))
        errors = tuple(self._rows[contradicts > supports].tolist())
        net = net_of(self._space, found.fits, guess=self._guess)
        return _Draft("noisy", net, found.noise, errors, found.complete)
