"""The learning methods behind one signature, and the choice among them."""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from logicpref.errors import InputError, LimitError, NoFitError, OutOfTimeError
from logicpref.learning import folds
from logicpref.learning.culprits import culprits
from logicpref.learning.evaluation import evaluate
from logicpref.learning.exact import learn_exact
from logicpref.learning.noisy import learn_noisy, tally
from logicpref.learning.personal import Population
from logicpref.learning.readoff import model_of
from logicpref.learning.rulebook import net_of
from logicpref.learning.tradeoff import learn_utility, plain_logit
from logicpref.model.comparisons import Comparisons
from logicpref.model.feedback import from_comparisons
from logicpref.model.model import Model
from logicpref.model.net import Net
from logicpref.model.space import Space
from logicpref.phrases import Advice, Option, count
from logicpref.solvers.deadline import Deadline, or_undecided
from logicpref.solvers.jobs import Progress

# Shares of the time that is left. `auto` must keep most of it for the method that it ends up with.
_EXACT_SHARE = 0.4
_PROBE_SHARE = 0.3
_PROBE_SIZE = 20_000  # comparisons; a fifth of them measure a share to within one point
_PROBE_FOLDS = 5
_FEWEST_HELD_OUT = 20  # on fewer, even a perfect utility hardly stands out from coin flips


@dataclass(frozen=True)
class Draft:
    """`errors` are rows of the data that the method was given."""

    method: str
    model: Model
    noise: float | None = None
    errors: tuple[int, ...] = ()
    complete: bool = True
    why: str = "It was asked for."


class Methods:
    def __init__(
        self,
        space: Space,
        data: Comparisons,
        max_parents: int,
        guess: bool,
        seed: int,
        progress: Progress,
    ) -> None:
        self._rows = np.flatnonzero(~data.tie)
        if not len(self._rows):
            message = "every comparison is a tie, so there is no preference to learn."
            raise InputError(message, code="no-data")
        # Weights count as repeats, but shares that sum to 1 must not pass for almost no data.
        self._data = replace(data, weight=data.weight / min(1, data.weight.mean()))
        self._strict = self._data[self._rows] if data.tie.any() else self._data
        self._space, self._max_parents, self._guess = space, max_parents, guess
        self._seed, self._progress = seed, progress
        self._limit = f"at most {count(max_parents, 'parent')} a variable"

    def auto(self, deadline: Deadline) -> Draft:
        try:
            try:
                if draft := self._try_exact(deadline.share(_EXACT_SHARE)):
                    return replace(draft, why="One net entails every comparison.")
                why = f"No net with {self._limit} entails every comparison."
            except OutOfTimeError:
                why = "The exact method ran out of time."
            if not (reason := self._case_for_tradeoff(deadline.share(_PROBE_SHARE))):
                return replace(self.noisy(deadline), why=why)
        except LimitError as error:
            reason = f"The data is past what a net alone can be learned from: {error}"
        return replace(self.tradeoff(deadline), why=reason)

    def _case_for_tradeoff(self, deadline: Deadline) -> str | None:
        """A net alone leaves most held-out pairs open, and a utility beats coin flips on them."""
        data = folds.sample(self._strict, _PROBE_SIZE, self._seed)
        held_out = folds.by_person(data, _PROBE_FOLDS, self._seed) == 0
        train, test = data[~held_out], data[held_out]
        if min(len(train), len(test)) < _FEWEST_HELD_OUT:
            return None
        found = learn_noisy(
            self._space, train, self._max_parents, deadline, self._progress, solve=False
        )
        net = Model.of(net_of(self._space, found.fits, guess=True))
        fit = evaluate(net, Model(Net(self._space), test), engine="reason")
        undecided = fit.undecided / len(test)
        if undecided <= 0.5:
            return None
        logit = plain_logit(self._space, from_comparisons(train), deadline)
        right = (1 + np.sign(logit.margins(from_comparisons(test))).mean()) / 2
        two_standard_errors = 1 / sqrt(len(test))
        if right < 0.5 + two_standard_errors:
            return None
        return (
            f"A net alone left {undecided:.0%} of held-out comparisons undecided; "
            f"a utility predicted {right:.0%} of them all."
        )

    def exact(self, deadline: Deadline) -> Draft:
        with or_undecided("a net was found or ruled out"):
            draft = self._try_exact(deadline)
        if draft:
            return draft
        rows = self._rows[culprits(self._space, self._strict, self._max_parents, deadline)].tolist()
        advice = Advice(
            f"no net with {self._limit} entails every comparison transparently. One does without "
            f"{count(len(rows), 'comparison')}: {self._data.cite(rows)}. If the data has errors, ",
            *("use ", Option("method", "noisy"), "; if not, raise ", Option("max_parents"), "."),
        )
        raise NoFitError(advice, tuple(rows))

    def _try_exact(self, deadline: Deadline) -> Draft | None:
        fits = learn_exact(self._space, self._strict, self._max_parents, deadline, self._progress)
        if fits is None:
            return None
        return Draft("exact", Model.of(net_of(self._space, fits, guess=self._guess)), 0.0)

    def noisy(self, deadline: Deadline) -> Draft:
        found = learn_noisy(self._space, self._strict, self._max_parents, deadline, self._progress)
        supports, contradicts = tally(found.fits, len(self._strict))
        errors = tuple(self._rows[contradicts > supports].tolist())
        model = Model.of(net_of(self._space, found.fits, guess=self._guess))
        return Draft("noisy", model, found.noise, errors, found.complete)

    def tradeoff(self, deadline: Deadline, person: int | None = None) -> Draft:
        data = self._data
        logit = learn_utility(
            self._space, data, self._max_parents, self._seed, deadline, self._progress
        )
        if person is not None:
            logit = Population(logit, data, deadline).personal(data[data.case == person])
        return Draft("tradeoff", model_of(logit), complete=not deadline.passed)
