"""`learn`: picks a method, runs it, and says how well the result fits."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np

from logicpref.arguments import require_choice, require_flags, require_function, require_whole
from logicpref.cbr.casebase import CaseBase
from logicpref.cbr.retrieval import as_near, nearest
from logicpref.cbr.vote import quarter_of
from logicpref.errors import InputError, NoFitError
from logicpref.learning.evaluation import evaluate, require_comparisons
from logicpref.learning.methods import Methods
from logicpref.limits import LEARNING_TIMEOUT
from logicpref.model.arrays import Floats, Ints
from logicpref.model.cases import Cases
from logicpref.model.model import Model, require_model
from logicpref.model.spelling import Spelling
from logicpref.model.tables.tabular import Columns, Tabular, if_any
from logicpref.phrases import count
from logicpref.solvers.deadline import Timeout, deadline_for
from logicpref.solvers.jobs import Progress, quietly

Method = Literal["auto", "exact", "noisy", "tradeoff"]
METHODS = get_args(Method)


@dataclass(frozen=True)
class Learned(Tabular):
    """A learned model, and how many of its training comparisons it transparently entails.

    With a utility, `accuracy` is the share that it predicts. `cases` names the cases that were
    learned from, if not all were. `errors` numbers the comparisons, from 0, that are judged to be
    reversed, and `error_lines` gives their lines. `complete` is False if the time limit cut the
    search short, and `why` says why this method was used. `notes` are those of the data.
    """

    model: Model
    method: str
    comparisons: int
    entailed: int
    contradicted: int
    undecided: int
    ties: int
    noise: float | None
    accuracy: float | None
    cases: tuple[str, ...]
    errors: tuple[int, ...]
    complete: bool
    why: str
    seconds: float
    error_lines: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        record = {name: value for name, value in vars(self).items() if name != "model"}
        return record | {
            "cases": list(self.cases),
            "errors": list(self.errors),
            "seconds": round(self.seconds, 6),
            "error_lines": list(self.error_lines),
            "notes": list(self.notes),
        }

    def _columns(self) -> Columns:
        """A row for each rule."""
        rules, spelling = self.model.net.rules, Spelling(self.model.space)
        scopes = ("otherwise" if r.otherwise else spelling.conditions(r.conditions) for r in rules)
        return [
            ("variable", [self.model.space.names[rule.variable] for rule in rules]),
            ("order", list(map(spelling.order, rules))),
            ("when", list(scopes)),
            *if_any("remark", [rule.comment or None for rule in rules]),
        ]

    def _repr_html_(self) -> str:
        from logicpref.views.notebook import learned_html

        return learned_html(self)


def learn(
    data: Model,
    *,
    method: Method = "auto",
    max_parents: int = 3,
    guess: bool = True,
    person: str | None = None,
    near: Mapping[str, str | float] | None = None,
    k: int | None = None,
    scale: bool = True,
    seed: int = 0,
    timeout: Timeout = LEARNING_TIMEOUT,
    progress: Progress = quietly,
) -> Learned:
    """Learn a model from the comparisons of `data`.

    `exact` entails every comparison, or raises `NoFitError`. `noisy` allows for reversed ones. In
    both, rows that no comparison touches get a marked guess, or no rule if `guess` is False.
    `tradeoff` fits a utility and reads the net off it. `auto` takes the first that suits the data.

    `person` names a case, whose utility is shrunk toward everyone's; `exact` and `noisy` use its
    comparisons alone. `near` gives features, and learns from the `k` nearest cases (by default a
    quarter of them) and any that are just as near.
    """
    require_model(data)
    require_choice("method", method, METHODS)
    require_whole("the number of parents", max_parents, 0)
    require_whole("the seed", seed, 0)
    if k is not None:
        require_whole("k", k, 1)
    require_flags(guess=guess, scale=scale)
    require_function("progress", progress)
    deadline = deadline_for(timeout)
    everything = require_comparisons(data)
    data.space.require_listed("learning", "List its values with 'var', or cut it into 'bins'.")
    cases = _cases(data, person, near, k, scale)
    rows = np.arange(len(everything)) if cases is None else np.sort(CaseBase.of(data).rows(cases))
    own = everything if cases is None else everything[rows]
    if not len(own):
        raise InputError("there are no comparisons in the cases asked for.", code="no-data")
    if person is not None and method in ("auto", "tradeoff"):
        methods = Methods(data.space, everything, max_parents, guess, seed, progress)
        draft = methods.tradeoff(deadline, data.cases.find(person))
        draft = replace(draft, why=f"It is {person}'s utility, shrunk toward everyone's.")
    else:
        try:
            methods = Methods(data.space, own, max_parents, guess, seed, progress)
            draft = getattr(methods, method)(deadline)
        except NoFitError as error:
            raise NoFitError(error.args[0], tuple(rows[list(error.rows)].tolist())) from None
    fit = evaluate(draft.model, replace(data, comparisons=own), engine="reason")
    model = replace(
        draft.model,
        constraints=data.constraints,
        totals=data.totals,
        cases=_tested_features(data),
        distance_weights=data.distance_weights,
        comment=(
            f"Learned by the {draft.method} method from {count(fit.comparisons, 'comparison')}: "
            f"{fit.entailed:,} entailed, {fit.contradicted:,} contradicted."
        ),
    )
    errors = rows[list(draft.errors)]
    return Learned(
        model,
        draft.method,
        fit.comparisons,
        fit.entailed,
        fit.contradicted,
        fit.undecided,
        fit.ties,
        draft.noise,
        fit.accuracy,
        () if cases is None else tuple(data.cases.names[case] for case in cases),
        tuple(errors.tolist()),
        draft.complete,
        draft.why,
        deadline.elapsed,
        tuple(everything.line[errors].tolist()),
        data.notes,
    )


def _cases(
    data: Model,
    person: str | None,
    near: Mapping[str, str | float] | None,
    k: int | None,
    scale: bool,
) -> Ints | None:
    if person is not None and near is not None:
        raise InputError("learn for a person, or near some features, but not both.")
    if person is not None:
        return np.array([data.cases.find(person)])
    return None if near is None else similar_cases(data, data.cases.problem(near), k, scale=scale)


def similar_cases(
    data: Model, problem: Floats, k: int | None = None, *, scale: bool = True
) -> Ints:
    base = CaseBase.of(data)
    k = quarter_of(int(base.useful.sum())) if k is None else k
    distances = base.distances(problem, scale=scale)
    return nearest(distances, as_near(distances, nearest(distances, k)))


def _tested_features(data: Model) -> Cases:
    """The constraints carry over, so the features must too if any of them tests one."""
    features = data.cases.features if any(c.tests for c in data.constraints) else ()
    return Cases(features, values=np.empty((0, len(features))))
