"""`learn`: checks the arguments, selects the data, runs a method and reports on the fit.

The package docstring lays out the whole path. The methods themselves are in `methods`.
"""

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
from logicpref.cbr.vote.neighbourhoods import quarter_of
from logicpref.learning.evaluation import evaluate, require_comparisons
from logicpref.learning.learned import Learned
from logicpref.learning.methods import Methods, Settings
from logicpref.model.domain.numbers import EXACT, decimals_in
from logicpref.model.model import Model, require_model
from logicpref.model.parts.comparisons import NO_CASE, NONE_OF_THESE, Comparisons
from logicpref.model.parts.utility import vary_enough
from logicpref.model.transform.binning import tidy
from logicpref.model.transform.finite import statements_of, with_statements_of
from logicpref.reasoning.consistency.stages import has_no_cyclic_component
from logicpref.reasoning.lint.check import contradictions
from logicpref.solvers.deadline import Deadline, Timeout, deadline_for
from logicpref.solvers.jobs import Progress, quietly
from logicpref.surveys.bare_ids import compares_ids, with_named_items
from logicpref.tables.cells import normalized_id

Method = Literal["auto", "exact", "noisy", "priority", "tradeoff", "logit"]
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
    """Learn a model from comparisons, and keep whatever the input already states.

    Args:
        data: A model that holds the comparisons, as `load` or `load_choices` gives it. Its rules,
            priorities, constraints and totals are kept, and learned rules only fill in the rest.
        method: "exact" finds a CP-net that transparently entails every comparison. "noisy" finds a
            likely CP-net although some comparisons are reversed. "priority" finds rules and
            priorities by which the most important variable that differs decides. "tradeoff" fits a
            utility by a penalised multinomial logit, and derives the CP-net from it. "logit" is the
            textbook form of that, with straight lines, no interactions and no penalty. "auto"
            chooses among the first four by held-out prediction.
            For pairs of bare ids it is "tradeoff", which then gives a Bradley-Terry ranking.
        max_parents: The most parents that a variable may have, or the most interactions in a
            utility.
        guess: Whether to complete each order with rules that are marked as guesses. If False, what
            the data does not order stays unordered.
        person: The name of one case to learn for. With "auto" or "tradeoff", that person's utility
            is shrunk toward everyone's. The other methods use that person's comparisons alone.
        k: The number of cases to retrieve for `problem`, by default a quarter of them. Any that are
            just as near as the last are used too.
        scale: Whether to scale numeric features when the distance to `problem` is measured.
        seed: The seed for sampling and for the split into folds.
        timeout: The seconds for the whole call, a `Deadline`, or None for no limit. When time runs
            out, every method but "exact" returns its best model so far.
        progress: A function that is called with the stage, the work done and the work in all.
        money: The name of a `numbers` variable in which to price each part-worth, which gives the
            willingness to pay.
        personal: Whether to estimate every person's own part-worths too.
        problem: Features by name. Only the cases nearest to them are learned from.

    Returns:
        A `Learned`, with the model and a report on how it fits the training comparisons.

    Raises:
        InputError: If an argument is wrong, or there is no strict comparison to learn from.
        LimitError: If the data is past one of the stated limits.
        NoFitError: If the method is "exact" and no CP-net fits. It names comparisons without which
            one does.
        UndecidedError: If the method is "exact" and time runs out.

    Example:
        >>> import logicpref as lp
        >>> data = lp.loads('''
        ... var main: fish, meat
        ... var wine: white, red
        ... compare (fish, white) > (fish, red)
        ... compare (meat, red) > (meat, white)
        ... compare (meat, red) > (fish, red)
        ... ''')
        >>> learned = lp.learn(data, method="exact")
        >>> learned.entailed
        3
        >>> bool(lp.entails(learned.model, ["meat", "red"], ["fish", "white"]))
        True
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
    settings = Settings(max_parents, guess, seed, progress, _money_variable(data, money), personal)
    _require_suited(method, settings, everything)
    cases = _selected_cases(data, person, problem, k, scale, deadline)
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
        # One person's utility is shrunk toward the population's, so it needs all the data.
        result = Methods(data, rows[against], settings).tradeoff(deadline, int(cases[0]))
        name = data.cases.names[cases[0]]
        result = replace(result, why=f"It is {name}'s utility, shrunk toward everyone's.")
    else:
        try:
            # This calls `Methods.auto`, `.exact`, `.noisy`, `.priority`, `.tradeoff` or `.logit`.
            result = getattr(Methods(own, against, settings), method)(deadline)
        except NoFitError as error:  # its rows must be renumbered as rows of the whole input
            raise NoFitError(error.args[0], tuple(rows[list(error.rows)].tolist())) from None
    model = _with_constraints_and_ranges(result.model, data)
    if compares_ids(data):
        model = with_named_items(model)
    # Few of the comparisons that a priority entails are transparent.
    engine: Literal["auto", "reason"] = "auto" if result.method == "priority" else "reason"
    fit = evaluate(model, own, engine=engine, total_timeout=deadline.share(_CHECKING_SHARE))
    comment = (
        f"Learned by the {result.method} method from {count(fit.comparisons, 'comparison')}: "
        f"at least {fit.entailed:,} entailed and {fit.contradicted:,} contradicted."
    )
    if result.ranking and result.ranking[-1].group > 1:
        comment += " Some groups of items were never compared, so their utilities cannot be."
    errors = rows[list(result.errors)]
    return Learned(
        replace(model, comment=comment),
        result.method,
        fit.comparisons,
        fit.entailed,
        fit.contradicted,
        fit.undecided,
        fit.ties,
        result.noise,
        fit.accuracy,
        () if cases is None else tuple(data.cases.names[case] for case in cases),
        tuple(errors.tolist()),
        result.complete,
        result.why,
        deadline.elapsed,
        error_lines=tuple(everything.line[errors].tolist()),
        notes=data.notes + result.notes,
        against_stated=tuple(rows[against].tolist()),
        against_stated_lines=tuple(everything.line[rows[against]].tolist()),
        tasks=fit.tasks,
        log_likelihood=fit.log_likelihood,
        worths=result.worths,
        errors_by_person=result.errors_by_person,
        importance=result.importance,
        personal=result.personal,
        ranking=result.ranking,
    )


def _money_variable(data: Model, name: str | None) -> int | None:
    if name is None:
        return None
    x = _find_name(name, data.space.index, "there is no variable")
    if x not in data.space.numeric_domains:
        message = (
            f"money is counted in numbers, but the values of {data.space.names[x]} are listed."
        )
        raise InputError(
            f"{message} Each of its cells must be a number; in a .cpn file, use 'numbers'."
        )
    return x


def _find_name(name: str, index: Mapping[str, int], lacking: str) -> int:
    """Find a name as table cells are matched, or exactly if that would be ambiguous."""
    alike = [
        at for known, at in index.items() if normalized_id(known) == normalized_id(canonical(name))
    ]
    return alike[0] if len(alike) == 1 else position(name, index, lacking)


def _require_suited(method: str, settings: Settings, data: Comparisons) -> None:
    """Raise `InputError` if `personal` or `money` cannot be had with this method or data."""
    if method in ("exact", "noisy", "priority") and (
        settings.personal or settings.money is not None
    ):
        spec = Option("personal" if settings.personal else "money")
        raise InputError(Advice(spec, " needs a utility: use ", Option("method", "tradeoff"), "."))
    if settings.personal and (data.case == NO_CASE).all():
        raise InputError(Advice("the data does not say who chose. See ", Option("person"), "."))


def _against_stated(data: Model, deadline: Deadline) -> Ints:
    """Return the rows of `data.choices` that the input's own statements contradict."""
    if not (data.net.statements and len(data.comparisons)):
        return np.arange(0)
    consistent = has_no_cyclic_component(data.abstraction.net, deadline)
    contradicted = contradictions(data, deadline, consistent=consistent).contradicted
    return np.asarray(np.flatnonzero(~data.choices.has_none())[contradicted])


def _with_constraints_and_ranges(learned: Model, data: Model) -> Model:
    """Add the input's constraints and totals, and a range for each numeric variable."""
    ranges = {x: data.ranges.get(x) or _range_of(data, x) for x in data.space.numeric_domains}
    return with_statements_of(statements_of(replace(learned, ranges=ranges)), data)


def _range_of(data: Model, x: int) -> tuple[Decimal, Decimal]:
    """Return the least and the greatest number of `x` in the comparisons, tidily rounded."""
    codes = np.concatenate([data.choices.better[:, x], data.choices.worse[:, x]])
    seen = present(codes[codes != NONE_OF_THESE])
    domain = data.space.numeric_domains[x]
    least, most = domain.number(seen[0]), domain.number(seen[-1])
    low, high = float(least), float(most)
    if not vary_enough(np.array([low, high])):
        return least, most
    # The ends are written with as many decimals as the data has, which `best` takes for its step.
    numbers = [tidy(float(domain.number(code)), high - low) for code in seen]
    step = Decimal(1).scaleb(-max(map(decimals_in, numbers)))
    return numbers[0].quantize(step, context=EXACT), numbers[-1].quantize(step, context=EXACT)


def _selected_cases(
    data: Model,
    person: str | None,
    problem: Mapping[str, str | float] | None,
    k: int | None,
    scale: bool,
    deadline: Deadline,
) -> Ints | None:
    """Return the cases that `person` or `problem` selects, or None to learn from all the data."""
    if person is not None and problem is not None:
        raise InputError("learn for a person, or near some features, but not both.")
    if person is not None:
        return np.array([_find_name(person, data.cases.index, "there is no case")])
    if problem is None:
        return None
    return similar_cases(data, data.cases.problem(problem), deadline, k, scale=scale)


def similar_cases(
    data: Model, problem: Floats, deadline: Deadline, k: int | None = None, *, scale: bool = True
) -> Ints:
    """Return the `k` cases nearest to a problem, and any that are just as near as the last."""
    base = CaseBase.of(data)
    distances = base.distances(problem, base.retriever(deadline, scale=scale))
    near = base.nearest(distances, quarter_of(base.size) if k is None else k)
    return nearest(distances, as_near(distances, near.cases))
