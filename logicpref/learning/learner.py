"""`learn`: from comparisons to a model."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Literal, get_args

import numpy as np

from logicpref.base.arguments import require_choice, require_flags, require_function, require_whole
from logicpref.base.arrays import Floats, Ints, present
from logicpref.base.errors import InputError, NoFitError
from logicpref.base.limits import LEARNING_TIMEOUT
from logicpref.base.names import canonical, position
from logicpref.base.phrases import Advice, Option, count
from logicpref.cbr.casebase import CaseBase
from logicpref.cbr.retrieval import as_near, nearest
from logicpref.cbr.vote.vote import quarter_of
from logicpref.learning.evaluation import evaluate, require_comparisons
from logicpref.learning.learned import Learned
from logicpref.learning.methods import Methods, Settings
from logicpref.model.model import Model, require_model
from logicpref.model.parts.comparisons import NO_CASE, NONE_OF_THESE, Comparisons
from logicpref.model.parts.utility import vary_enough
from logicpref.model.transform.binning import tidy
from logicpref.model.transform.finite import statements_of, with_statements_of
from logicpref.reasoning.consistency.stages import has_no_cyclic_component
from logicpref.reasoning.lint.check import contradictions
from logicpref.solvers.deadline import Deadline, Timeout, deadline_for
from logicpref.solvers.jobs import Progress, quietly
from logicpref.tables.cells import normalized_id

Method = Literal["auto", "exact", "noisy", "tradeoff", "logit"]
METHODS = get_args(Method)
_CHECKING_SHARE = 0.2  # of the time, to find the comparisons that go against the stated net


def learn(
    data: Model,
    *,
    method: Method = "auto",
    max_parents: int = 3,
    guess: bool = True,
    person: str | None = None,
    k: int | None = None,
    scale: bool = True,
    seed: int = 0,
    timeout: Timeout = LEARNING_TIMEOUT,
    progress: Progress = quietly,
    money: str | None = None,
    personal: bool = False,
    problem: Mapping[str, str | float] | None = None,
) -> Learned:
    """Learn a model from the comparisons of `data`, and keep what `data` states.

    `exact` entails every comparison, or raises `NoFitError`. `noisy` allows for reversed ones.
    `tradeoff` fits a utility and reads the net off it; `logit` is its textbook form, with straight
    lines and no penalty. `auto` chooses by held-out prediction. What the data does not order gets
    a marked guess, or no rule if `guess` is False.

    `person` names a case, whose utility is shrunk toward everyone's; `exact` and `noisy` use its
    comparisons alone. `personal` asks for a table of every person's worths. `problem`
    gives features, and learns from the `k` nearest cases (by default a quarter
    of them) and any that are just as near. `money` names the `numbers` variable in which worths
    are priced.
    """
    require_model(data)
    require_choice("method", method, METHODS)
    require_whole("the number of parents", max_parents, 0)
    require_whole("the seed", seed, 0)
    if k is not None:
        require_whole("k", k, 1)
    require_flags(guess=guess, scale=scale, personal=personal)
    require_function("progress", progress)
    deadline = deadline_for(timeout)
    everything = require_comparisons(data)
    settings = Settings(max_parents, guess, seed, progress, _money(data, money), personal)
    _require_suited(method, settings, everything)
    cases = _cases(data, person, problem, k, scale)
    rows = (
        np.arange(len(everything))
        if cases is None
        else np.flatnonzero(np.isin(everything.case, cases))
    )
    own = data if cases is None else data.with_choices(everything[rows])
    if not len(rows):
        raise InputError("there are no comparisons in the cases asked for.", code="no-data")
    against = _against_stated(own, deadline.share(_CHECKING_SHARE))
    if person is not None and cases is not None and method in ("auto", "tradeoff"):
        draft = Methods(data, rows[against], settings).tradeoff(deadline, int(cases[0]))
        name = data.cases.names[cases[0]]
        draft = replace(draft, why=f"It is {name}'s utility, shrunk toward everyone's.")
    else:
        try:
            draft = getattr(Methods(own, against, settings), method)(deadline)
        except NoFitError as error:
            raise NoFitError(error.args[0], tuple(rows[list(error.rows)].tolist())) from None
    model = _with_what_is_kept(draft.model, data)
    fit = evaluate(model, own, engine="reason")
    comment = (
        f"Learned by the {draft.method} method from {count(fit.comparisons, 'comparison')}: "
        f"{fit.entailed:,} entailed, {fit.contradicted:,} contradicted."
    )
    errors = rows[list(draft.errors)]
    return Learned(
        replace(model, comment=comment),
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
        error_lines=tuple(everything.line[errors].tolist()),
        notes=data.notes + draft.notes,
        against_stated=tuple(rows[against].tolist()),
        against_stated_lines=tuple(everything.line[rows[against]].tolist()),
        tasks=fit.tasks,
        log_likelihood=fit.log_likelihood,
        worths=draft.worths,
        errors_by_person=draft.errors_by_person,
        importance=draft.importance,
        personal=draft.personal,
    )


def _money(data: Model, name: str | None) -> int | None:
    if name is None:
        return None
    x = _matched(name, data.space.index, "there is no variable")
    if x not in data.space.numeric_domains:
        message = (
            f"money is counted in numbers, but the values of {data.space.names[x]} are listed."
        )
        raise InputError(
            f"{message} Each of its cells must be a number; in a .cpn file, use 'numbers'."
        )
    return x


def _matched(name: str, index: Mapping[str, int], lacking: str) -> int:
    """As cells are matched, unless that could mean two."""
    alike = [
        at for known, at in index.items() if normalized_id(known) == normalized_id(canonical(name))
    ]
    return alike[0] if len(alike) == 1 else position(name, index, lacking)


def _require_suited(method: str, settings: Settings, data: Comparisons) -> None:
    if method in ("exact", "noisy") and (settings.personal or settings.money is not None):
        spec = Option("personal" if settings.personal else "money")
        raise InputError(Advice(spec, " needs a utility: use ", Option("method", "tradeoff"), "."))
    if settings.personal and (data.case == NO_CASE).all():
        raise InputError(Advice("the data does not say who chose. See ", Option("person"), "."))


def _against_stated(data: Model, deadline: Deadline) -> Ints:
    """As rows of all its choices."""
    if not (data.net.statements and len(data.comparisons)):
        return np.arange(0)
    consistent = has_no_cyclic_component(data.abstraction.net, deadline)
    contradicted = contradictions(data, deadline, consistent=consistent).contradicted
    return np.asarray(np.flatnonzero(~data.choices.has_none())[contradicted])


def _with_what_is_kept(learned: Model, data: Model) -> Model:
    """The data's constraints and totals, and the range of each of its numbers."""
    ranges = {x: data.ranges.get(x) or _range_of(data, x) for x in data.space.numeric_domains}
    return with_statements_of(statements_of(replace(learned, ranges=ranges)), data)


def _range_of(data: Model, x: int) -> tuple[Decimal, Decimal]:
    codes = np.concatenate([data.choices.better[:, x], data.choices.worse[:, x]])
    seen = present(codes[codes != NONE_OF_THESE])
    least, most = (data.space.numeric_domains[x].number(code) for code in (seen[0], seen[-1]))
    low, high = float(least), float(most)
    if not vary_enough(np.array([low, high])):
        return least, most
    return tidy(low, high - low), tidy(high, high - low)


def _cases(
    data: Model,
    person: str | None,
    problem: Mapping[str, str | float] | None,
    k: int | None,
    scale: bool,
) -> Ints | None:
    if person is not None and problem is not None:
        raise InputError("learn for a person, or near some features, but not both.")
    if person is not None:
        return np.array([_matched(person, data.cases.index, "there is no case")])
    if problem is None:
        return None
    return similar_cases(data, data.cases.problem(problem), k, scale=scale)


def similar_cases(
    data: Model, problem: Floats, k: int | None = None, *, scale: bool = True
) -> Ints:
    base = CaseBase.of(data)
    k = quarter_of(base.size) if k is None else k
    distances = base.distances(problem, scale=scale)
    return nearest(distances, as_near(distances, base.nearest(distances, k).cases))
