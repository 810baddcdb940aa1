"""Chooses the method for `auto` by cross-validation: a CP-net alone, priorities, or a utility.

Each kind of data has a default. Surveys get a utility, and plain pairs get a CP-net. The other of
those is chosen only if it predicts held-out comparisons clearly better. Priorities claim the most,
since they decide every pair, so they must do as well as the utility and clearly better than a net
that would be chosen. Rules score a half for a pair that they leave undecided. The choice is a
heuristic, and `choose_method` skips the validation where the answer is plain without it.
"""

import math
from collections import defaultdict
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Ints, softplus
from logicpref.base.errors import LimitError, OutOfTimeError
from logicpref.learning import folds
from logicpref.learning.cpnet.nets import NetFit, NetLearner
from logicpref.learning.priority.pairs import Pairs
from logicpref.learning.priority.statements import net_of
from logicpref.learning.priority.trees import Tree, learn_tree
from logicpref.learning.priority.value_orders import best_order, tally
from logicpref.learning.utility.design import Basis
from logicpref.learning.utility.fit_utility import learn_utility
from logicpref.learning.utility.tasks import Choices
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Space
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import Comparisons
from logicpref.reasoning.dominance.batches import prefilter_verdicts
from logicpref.solvers.deadline import Deadline

# On fewer comparisons, nothing can be held out, and only a utility generalises.
_FEWEST_TO_HOLD_OUT = 20
_VALIDATION_SIZE = 20_000  # comparisons; a fifth of them measure a share to within one point
_FOLDS = 5  # holding out a fifth is the usual balance of training and testing
_ENOUGH_HELD_OUT = 300  # comparisons; with fewer in one fold, the next is tried too
_EXACT_SHARE = 0.4  # of the time; most must be left for the method that is chosen
_VALIDATION_SHARE = 0.3  # of the time that is then left
_STANDARD_ERRORS = 2  # by which one family's accuracy must lead, to be more than luck
_LEAST_LEAD = 0.05  # of accuracy: for less, data gets the method that is usual for its kind
_EXACT_FIT_BONUS = 0.15  # of accuracy, for a net that entails everything, which is seldom luck
_ENOUGH_FOR_PRIORITIES = 2_000  # comparisons; they must be told from a utility one point ahead
_FEW_ERRORS = 0.02  # of held-out comparisons; priorities that err no more are safe to claim
_OFTEN = 0.3  # two unrelated variables disagree half of the time, and those of a net hardly ever

Family = Literal["net", "priority", "utility"]

_ONE_NET_FITS = "One net entails every comparison that no statement contradicts."


class Selection(NamedTuple):
    """The chosen method and the reason. For "exact", it also has the fit, to save a second run."""

    method: str
    why: str
    exact: NetFit | None = None


class Predictions(NamedTuple):
    """For each comparison, whether it was predicted (1, 0 or a half), and its `log_chance`."""

    accuracy: Floats
    log_chance: Floats


class Lead(NamedTuple):
    """Two families' mean scores on the same comparisons, and the error of their difference."""

    first: float
    second: float
    error: float

    @property
    def size(self) -> float:
        return self.first - self.second

    @property
    def clear(self) -> float:
        """The least lead in accuracy that is neither luck nor too small to matter."""
        return max(_STANDARD_ERRORS * self.error, _LEAST_LEAD)


def choose_method(
    learner: NetLearner, data: Comparisons, is_survey: bool, seed: int, deadline: Deadline
) -> Selection:
    """Return the method that suits the data, with a sentence that gives the reason."""
    if len(data) < _FEWEST_TO_HOLD_OUT:
        why = "There are too few comparisons to hold some out, and a utility needs the fewest."
        return Selection("tradeoff", why)
    exact, for_priorities = None, None
    try:
        with suppress(OutOfTimeError):
            exact = learner.exact(data, deadline.share(_EXACT_SHARE))
        if exact and not is_survey and exact.leave_one_out_share() >= 1 - _EXACT_FIT_BONUS:
            return Selection("exact", _ONE_NET_FITS, exact)
        validation = _Validation(
            learner, data, bool(exact), seed, deadline.share(_VALIDATION_SHARE)
        )
        for_priorities = _case_for_priorities(validation)
        if for_priorities and validation.shows_trade_offs:
            return for_priorities  # No net entails those, and to learn one takes the longest.
        net = validation.lead("net", "utility", _ENOUGH_HELD_OUT)
    except LimitError as error:
        why = f"The data is past what a net alone can be learned from: {error}"
        return for_priorities or Selection("tradeoff", why)
    except OutOfTimeError:
        why = "Time ran out before methods could be compared."
        return for_priorities or (
            Selection("tradeoff", why) if is_survey else _select_net(exact, why)
        )
    why = (
        f"A utility predicted {net.second:.0%} of held-out comparisons, and a net alone "
        f"{net.first:.0%}, with a coin toss where it was undecided."
    )
    bonus = _EXACT_FIT_BONUS if exact else 0
    if net.size < (net.clear if is_survey else -max(net.clear, bonus)):
        return for_priorities or Selection("tradeoff", why)
    if for_priorities:
        beyond_net = validation.lead("priority", "net", _ENOUGH_HELD_OUT)
        if beyond_net.size >= max(beyond_net.clear, bonus):
            return for_priorities
    return _select_net(exact, why)


def _case_for_priorities(validation: "_Validation") -> Selection | None:
    """Select priorities if they predict as well as a utility, and their errors look like slips.

    Someone who trades off errs in the close calls, which the chances of a logit describe better.
    """
    if np.count_nonzero((validation.data.better != validation.data.worse).any(axis=0)) < 2:
        return None
    for enough in (_ENOUGH_HELD_OUT, _ENOUGH_FOR_PRIORITIES):
        accuracy = validation.lead("priority", "utility", enough)
        if accuracy.size < -_STANDARD_ERRORS * accuracy.error:
            return None
    chances = validation.lead("priority", "utility", enough, "log_chance")
    is_likelier = (
        chances.size > _STANDARD_ERRORS * chances.error and accuracy.size >= -accuracy.error
    )
    if not (is_likelier or accuracy.first >= 1 - _FEW_ERRORS):
        return None
    why = f"Priorities predicted {accuracy.first:.1%} of held-out comparisons, and a utility"
    return Selection("priority", f"{why} {accuracy.second:.1%}.")


def _select_net(exact: NetFit | None, why: str) -> Selection:
    """Select "exact" if it found a CP-net, and otherwise "noisy"."""
    return Selection("exact", f"{_ONE_NET_FITS} {why}", exact) if exact else Selection("noisy", why)


class _Validation:
    """Learns each family without one fold after another, as needed, and predicts that fold."""

    def __init__(
        self, learner: NetLearner, data: Comparisons, is_exact: bool, seed: int, deadline: Deadline
    ) -> None:
        self._learner, self._is_exact, self._seed, self._deadline = (
            learner,
            is_exact,
            seed,
            deadline,
        )
        self.data = folds.sample(data, _VALIDATION_SIZE, seed)
        fold = folds.by_person(self.data, _FOLDS, seed)
        self._folds = [rows for at in range(_FOLDS) if 0 < (rows := fold == at).sum() < len(fold)]
        self._basis = Basis(learner.stated.net, self.data)
        self.shows_trade_offs = False
        self._known: dict[tuple[Family, int], Predictions] = {}

    def lead(self, first: Family, second: Family, enough: int, measure: str = "accuracy") -> Lead:
        """Compare two families on `enough` comparisons, or on as many as there was time for.

        The error is clustered by person or task, whose pairs are correlated.
        """
        scores = np.full((2, len(self.data)), np.nan)
        with suppress(OutOfTimeError):
            for fold, rows in enumerate(self._folds):
                if np.isfinite(scores[0]).sum() < enough:
                    both = [self._predictions(family, fold) for family in (first, second)]
                    scores[:, rows] = [getattr(each, measure) for each in both]
        if not (rows := np.isfinite(scores[0])).any():
            raise OutOfTimeError
        data, scores = self.data[rows], scores[:, rows]
        weight, lead = data.weight / data.weight.sum(), scores[0] - scores[1]
        groups = data.case if folds.has_people(data, 2) else data.task
        by_group = np.bincount(groups, weight * (lead - weight @ lead))
        return Lead(float(scores[0] @ weight), float(scores[1] @ weight), math.hypot(*by_group))

    def _predictions(self, family: Family, fold: int) -> Predictions:
        if (family, fold) not in self._known:
            self._deadline.check()
            train, test = self.data[~self._folds[fold]], self.data[self._folds[fold]]
            self._known[family, fold] = getattr(self, f"_by_{family}")(train, test)
        return self._known[family, fold]

    def _by_utility(self, train: Comparisons, test: Comparisons) -> Predictions:
        parents = self._learner.max_parents
        logit = learn_utility(self._basis, train, parents, self._seed, self._deadline).logit
        margins = logit.margins(Choices.of(test))
        return Predictions((1 + np.sign(margins.round(9))) / 2, -softplus(-margins))

    def _by_net(self, train: Comparisons, test: Comparisons) -> Predictions:
        fit = self._learner.exact(train, self._deadline) if self._is_exact else None
        fit = fit or self._learner.noisy(train, self._deadline, solve=False)
        return self._by_rules(fit.model(self._deadline, guess=True)[0], fit.noise, train, test)

    def _by_priority(self, train: Comparisons, test: Comparisons) -> Predictions:
        tree = learn_tree(Pairs(self._learner.stated, train), self._deadline)
        net, _ = net_of(tree, self._deadline, guess=True)
        self.shows_trade_offs = _shows_trade_offs(tree, net)
        return self._by_rules(Model.of(net), tree.noise, train, test)

    def _by_rules(
        self, model: Model, noise: float, train: Comparisons, test: Comparisons
    ) -> Predictions:
        accuracy = rule_accuracy(model, self._basis.space, test)
        noise = (noise * len(train) + 1) / (len(train) + 2)  # Laplace's rule of succession
        return Predictions(accuracy, np.log(noise + accuracy * (1 - 2 * noise)))


def _shows_trade_offs(tree: Tree, net: Net) -> bool:
    """Return whether the two weightiest variables without parents often point different ways."""
    decided: dict[int, list[Ints]] = defaultdict(list)
    for _, chain, _ in tree.branches:
        for node, rows in zip(chain.nodes[: chain.supported], chain.decides):
            if not net.parents[node.variable]:
                decided[node.variable].append(rows)
    pairs, every = tree.pairs, np.arange(len(tree.pairs.weights))
    rows_of = {x: np.concatenate(own) for x, own in decided.items()}
    weightiest = sorted(rows_of, key=lambda x: -len(rows_of[x]))[:2]
    if len(weightiest) < 2:
        return False
    first, second = (best_order(pairs, x, rows_of[x]).signs(pairs, x, every) for x in weightiest)
    alike, opposed = tally(first * second, pairs.weights)
    return opposed > max(2 * _LEAST_LEAD * pairs.weights.sum(), _OFTEN * (alike + opposed))


def rule_accuracy(model: Model, space: Space, test: Comparisons) -> Floats:
    """Score each comparison: 1 if the prefilters prove it, 0 if its reverse, and else a half."""
    net, (better, worse) = (
        model.abstraction.net,
        model.abstraction.pairs(space, test.better, test.worse),
    )
    forward, backward = (
        prefilter_verdicts(net, better, worse).yes,
        prefilter_verdicts(net, worse, better).yes,
    )
    return np.asarray((1.0 + forward - backward) / 2)
