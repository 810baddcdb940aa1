"""Cross-validation on real choices: each method beside a plain logit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from logicpref.cbr.casebase import CaseBase
from logicpref.errors import InputError, LimitError, OutOfTimeError
from logicpref.experiments.study import Record, Study
from logicpref.learning import folds
from logicpref.learning.evaluation import evaluate, require_comparisons
from logicpref.learning.exact import learn_exact
from logicpref.learning.learner import learn, similar_cases
from logicpref.learning.personal import Population
from logicpref.learning.readoff import model_of
from logicpref.learning.rulebook import net_of
from logicpref.learning.tradeoff import learn_utility, plain_logit
from logicpref.model.arrays import Bools
from logicpref.model.comparisons import Comparisons
from logicpref.model.feedback import from_comparisons
from logicpref.model.model import Model
from logicpref.model.net import Net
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
    pairs = require_comparisons(data)
    pairs = pairs[~pairs.tie]
    data = replace(data, comparisons=pairs)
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
        "decided": decided / tested if has_net else None,
        "decided_right": counts["entailed"] / decided if has_net and decided else None,
    }


def _fold(data: Model, method: str, held_out: Bools, timeout: float, seed: int) -> Counter[str]:
    """A net with no utility is given a coin flip wherever it is undecided."""
    train, test = replace(data, comparisons=data.comparisons[~held_out]), data.comparisons[held_out]
    counts: Counter[str] = Counter()
    with suppress(OutOfTimeError, LimitError):
        for model, own in _models(method, train, test, timeout, seed):
            fit = evaluate(model, replace(data, comparisons=own), timeout=timeout)
            shares = dict(fit.shares)
            with_coin = shares["entailed"] + shares["undecided"] / 2
            shares["right"] = with_coin if fit.accuracy is None else fit.accuracy
            weight = float(own.weight.sum())
            counts.update({kind: share * weight for kind, share in shares.items()})
            counts.update({"rows": len(own), "weight": weight})
    counts["failed"] = counts["rows"] < len(test)
    return counts


def _models(
    method: str, train: Model, test: Comparisons, timeout: float, seed: int
) -> Iterator[tuple[Model, Comparisons]]:
    """Each model that a method makes, and the held-out pairs that it is to predict."""
    space, pairs, deadline = train.space, train.comparisons, Deadline(timeout)
    if method == "logit":
        logit = plain_logit(space, from_comparisons(pairs), deadline)
        yield replace(model_of(logit), net=Net(space)), test
    elif method == "exact":
        if fits := learn_exact(space, pairs, _MAX_PARENTS, deadline):
            yield Model.of(net_of(space, fits, guess=True)), test
    elif method == "noisy":
        yield learn(train, method="noisy", timeout=timeout).model, test
    elif method == "tradeoff":
        yield learn(train, method="tradeoff", seed=seed, timeout=timeout).model, test
    elif method == "near":
        for case in np.unique(test.case):
            theirs = pairs[CaseBase.of(train).rows(similar_cases(train, train.cases.values[case]))]
            logit = learn_utility(space, theirs, _MAX_PARENTS, seed, Deadline(timeout))
            yield model_of(logit), test[test.case == case]
    else:
        population = Population(
            learn_utility(space, pairs, _MAX_PARENTS, seed, deadline), pairs, Deadline()
        )
        for case in np.unique(test.case):
            yield model_of(population.personal(pairs[pairs.case == case])), test[test.case == case]
