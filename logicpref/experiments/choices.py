"""Cross-validation of the learning methods on real choices, beside a plain multinomial logit.

There are two kinds of split. "new people" holds out whole respondents. "known people" holds out
some of each respondent's tasks, and is called "new tasks" if the data has too few respondents. The
method "near", which learns from similar respondents, applies only to new people. The method
"personal", a mixed logit, applies only to known people.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from logicpref.base.arrays import Bools
from logicpref.base.errors import InputError, LimitError, OutOfTimeError, UndecidedError
from logicpref.experiments.study import Record, Study
from logicpref.learning import folds
from logicpref.learning.cpnet.nets import NetLearner
from logicpref.learning.evaluation import evaluate, require_comparisons
from logicpref.learning.learner import learn, similar_cases
from logicpref.learning.utility.design import Basis
from logicpref.learning.utility.fit_utility import learn_utility, plain_logit
from logicpref.learning.utility.logit import Logit
from logicpref.learning.utility.mixed_logit import MixedLogit
from logicpref.learning.utility.significance import Significance
from logicpref.learning.utility.tasks import Choices
from logicpref.learning.utility.terms import Contrasts, with_utility
from logicpref.learning.utility.utility_to_cpnet import rules_of
from logicpref.model.cpnet.net import Net
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import Comparisons
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.jobs import Progress, quietly, run_jobs

METHODS = ("logit", "exact", "noisy", "tradeoff", "near", "personal")
NEW_FOLDS, KNOWN_FOLDS = 5, 4
FIT_TIMEOUT = 10.0

_MAX_PARENTS = 3


def choices_study(
    data: Model,
    methods: Sequence[str],
    timeout: float,
    seed: int,
    jobs: int,
    progress: Progress = quietly,
) -> Study:
    """Return the table "summary", with a record for each split and method.

    A record has the held-out `accuracy`, the `log_likelihood` per task, the share of pairs that the
    learned CP-net `decided`, and the share of those that it `decided_right`. The figures are None
    if the method gave no model in some fold. Ties in the data are left out.
    """
    pairs = require_comparisons(data)
    pairs = pairs[~pairs.tie]
    data = data.with_choices(pairs)
    people = folds.has_people(pairs, 2 * NEW_FOLDS)
    splits = {}
    if people:
        splits["new people"] = folds.by_person(pairs, NEW_FOLDS, seed)
    if len(pairs):
        splits["known people" if people else "new tasks"] = folds.within_person(
            pairs, KNOWN_FOLDS, seed
        )
    if not splits or any(len(np.unique(fold)) < 2 for fold in splits.values()):
        raise InputError("there are too few different tasks to hold some out.")
    only = {"near": "new people" if data.cases.features else None, "personal": "known people"}
    runs = [
        (split, method, fold == held_out)
        for split, fold in splits.items()
        for method in methods
        if only.get(method, split) == split
        for held_out in np.unique(fold)
    ]
    calls = [(data, method, held_out, timeout, seed) for _, method, held_out in runs]
    sums: dict[tuple[str, str], Counter[str]] = {}
    for (split, method, _), counts in zip(
        runs, list(run_jobs(_fold, calls, jobs, progress, "folds"))
    ):
        sums.setdefault((split, method), Counter()).update(counts)
    return {"summary": [_record(*key, counts) for key, counts in sums.items()]}


def _record(split: str, method: str, counts: Counter[str]) -> Record:
    tested = 0 if counts["failed"] else counts["weight"]
    decided = counts["entailed"] + counts["contradicted"]
    has_net = tested and method != "logit"
    return {
        "split": split,
        "method": method,
        "accuracy": counts["right"] / tested if tested else None,
        "log_likelihood": counts["likelihood"] / counts["tasks"]
        if tested and counts["tasks"]
        else None,
        "decided": decided / tested if has_net else None,
        "decided_right": counts["entailed"] / decided if has_net and decided else None,
    }


def _fold(data: Model, method: str, held_out: Bools, timeout: float, seed: int) -> Counter[str]:
    """Train and test on one fold, and return weighted counts that can be summed over folds.

    A net with no utility gets half credit for each pair that it leaves undecided.
    """
    train, test = data.with_choices(data.choices[~held_out]), data.choices[held_out]
    counts: Counter[str] = Counter()
    with suppress(OutOfTimeError, LimitError, UndecidedError):
        for model, own in _models(method, train, test, timeout, seed):
            fit = evaluate(model, data.with_choices(own), timeout=timeout)
            shares = dict(fit.shares)
            with_coin = shares["entailed"] + shares["undecided"] / 2
            shares["right"] = with_coin if fit.accuracy is None else fit.accuracy
            weight = float(own.weight.sum())
            counts.update({kind: share * weight for kind, share in shares.items()})
            counts.update({"rows": len(own), "weight": weight})
            if fit.log_likelihood is not None:
                counts.update({"likelihood": fit.log_likelihood, "tasks": fit.tasks})
    counts["failed"] = counts["rows"] < len(test)
    return counts


def _models(
    method: str, train: Model, test: Comparisons, timeout: float, seed: int
) -> Iterator[tuple[Model, Comparisons]]:
    """Yield each model that a method learns, with the held-out pairs that it is to predict."""
    pairs, deadline = train.choices, Deadline(timeout)
    if method == "exact":
        learner = NetLearner(Model.of(train.net), _MAX_PARENTS, quietly)
        if fit := learner.exact(train.comparisons, deadline):
            yield fit.model(deadline, guess=True)[0], test
    elif method == "noisy":
        yield learn(train, method="noisy", seed=seed, timeout=timeout).model, test
    elif method == "tradeoff":
        utility = learn_utility(Basis(train.net, pairs), pairs, _MAX_PARENTS, seed, deadline)
        yield model_of(utility.logit), test
    elif method == "logit":
        logit = plain_logit(Basis(train.net, pairs), Choices.of(pairs), deadline)
        yield replace(model_of(logit), net=Net(train.space)), test
    elif method == "near":
        for case in np.unique(test.case):
            theirs = pairs[
                np.isin(pairs.case, similar_cases(train, train.cases.values[case], Deadline()))
            ]
            utility = learn_utility(
                Basis(train.net, theirs), theirs, _MAX_PARENTS, seed, Deadline(timeout)
            )
            yield model_of(utility.logit), test[test.case == case]
    else:
        utility = learn_utility(Basis(train.net, pairs), pairs, _MAX_PARENTS, seed, deadline)
        mixed = MixedLogit(utility.logit, Choices.of(pairs), Deadline())
        for case in np.unique(test.case).tolist():
            yield model_of(mixed.personal(case)[0]), test[test.case == case]


def model_of(logit: Logit) -> Model:
    """Return a model with the logit's utility, and every rule it implies, significant or not."""
    contrasts, no_errors = Contrasts(logit.design), np.zeros_like(logit.precision)
    model = with_utility(
        Model.of(Net(logit.design.space)), contrasts, logit.coefficients, no_errors
    )
    rules = rules_of(model, contrasts, Significance(logit, [no_errors], None), guess=True)
    return replace(model, net=Net(model.space, tuple(rules)))
