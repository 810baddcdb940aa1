"""The methods of `learn`, each of which takes a deadline and returns a `FitResult`.

This module only connects the parts. `exact` and `noisy` call `cpnet.nets.NetLearner`. `priority`
calls `priority.trees`. `tradeoff` and `logit` call `utility.fit_utility`, and share the steps that
turn a fitted logit into a model and a report. `auto` asks `model_selection` which of them to run.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.base.errors import InputError, NoFitError
from logicpref.base.phrases import Advice, Option, count, listing
from logicpref.learning.cpnet.nets import NetFit, NetLearner
from logicpref.learning.model_selection import choose_method, rule_accuracy
from logicpref.learning.priority.pairs import Pairs
from logicpref.learning.priority.statements import net_of
from logicpref.learning.priority.trees import learn_tree
from logicpref.learning.stated import merge_with_stated
from logicpref.learning.utility.design import Basis
from logicpref.learning.utility.fit_utility import UtilityFit, learn_utility, plain_logit
from logicpref.learning.utility.item_ranking import (
    FEW_ITEMS,
    ITEM_DECIMALS,
    ItemRanking,
    RankedItem,
    groups_of,
)
from logicpref.learning.utility.logit import Logit, Uncertainty, uncertainty_of
from logicpref.learning.utility.mixed_logit import MixedLogit
from logicpref.learning.utility.population import population_of
from logicpref.learning.utility.significance import Significance
from logicpref.learning.utility.spreads import spreads_of
from logicpref.learning.utility.summary import PersonalWorths, Summary, Worth
from logicpref.learning.utility.tasks import Choices
from logicpref.learning.utility.terms import Contrasts, with_utility
from logicpref.learning.utility.utility_to_cpnet import rules_of
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import NO_CASE
from logicpref.solvers.deadline import Deadline, or_undecided
from logicpref.solvers.jobs import Progress, quietly
from logicpref.surveys.bare_ids import compares_ids

_NOISE_OF_TRADE_OFFS = 0.15  # mere mistakes are seldom so common
_NEAR_CERTAIN = 0.03  # log loss of a pair; on real surveys it is ten times that
_TOO_MANY_FOR_LUCK = 100  # pairs; fewer may all be predicted by chance


@dataclass(frozen=True)
class FitResult:
    """What a method returns. The fields mean what they do in `Learned`.

    `errors` are rows of the data that the method was given, which may be only a part of the input.
    """

    method: str
    model: Model
    noise: float | None = None
    errors: tuple[int, ...] = ()
    complete: bool = True
    why: str = "It was asked for."
    notes: tuple[str, ...] = ()
    worths: tuple[Worth, ...] = ()
    importance: Mapping[str, float] = field(default_factory=dict)
    errors_by_person: bool = False
    personal: PersonalWorths | None = None
    ranking: tuple[RankedItem, ...] = ()


class Settings(NamedTuple):
    """The options of `learn` that the methods need. `money` is the position of a variable."""

    max_parents: int
    guess: bool
    seed: int
    progress: Progress = quietly
    money: int | None = None
    personal: bool = False


class Methods:
    """The learning methods, set up for one set of data.

    `against` has the rows that contradict the input's statements. A CP-net is learned without
    those, without ties, and without the no-choice alternative. A utility is fitted to all rows.
    """

    def __init__(self, data: Model, against: Ints, settings: Settings) -> None:
        choices = data.choices
        if choices.tie.all():
            message = "every comparison is a tie, so there is no preference to learn."
            raise InputError(message, code="no-data")
        # Weights count as repeats, but shares that sum to 1 must not pass for almost no data.
        self._data = replace(choices, weight=choices.weight / min(1, choices.weight.mean()))
        self._rows = np.setdiff1d(np.flatnonzero(~choices.tie & ~choices.has_none()), against)
        self._strict = self._data if len(self._rows) == len(choices) else self._data[self._rows]
        self._stated = Model.of(data.net)
        self._names = data.cases.names
        self._has_ids = compares_ids(data)
        self._settings = settings
        # A net would guess one order for all the ids, even across groups that were never compared.
        has_groups = self._has_ids and groups_of(choices, data.space.sizes[0]).any()
        self._nets_guess = settings.guess and not has_groups
        self._leaves_some_out = bool(len(against))
        self._nets = NetLearner(self._stated, settings.max_parents, settings.progress)

    def auto(self, deadline: Deadline) -> FitResult:
        """Run the method that suits the data, and record why it was chosen."""
        data, settings = self._data, self._settings
        if data.has_none().any():
            return replace(self.tradeoff(deadline), why='Only a utility has "none of these".')
        if self._has_ids:
            return replace(self.tradeoff(deadline), why="Ids get a Bradley-Terry model.")
        if settings.personal or settings.money is not None:
            return replace(self.tradeoff(deadline), why="What was asked for needs a utility.")
        method, why, exact = choose_method(
            self._nets, self._strict, self._is_survey(), settings.seed, deadline
        )
        result = (
            self._result_of_net("exact", exact, deadline)
            if exact
            else getattr(self, method)(deadline)
        )
        if self._leaves_some_out:
            why += " That leaves out the comparisons that go against what is stated."
        return replace(result, why=why)

    def _is_survey(self) -> bool:
        """Return whether the data has people, choices among several, or numeric variables."""
        data = self._data
        has_tasks = len(data.starts()) < len(data) or (data.case != NO_CASE).any()
        return bool(has_tasks or self._stated.space.numeric_domains)

    def exact(self, deadline: Deadline) -> FitResult:
        """Learn a CP-net that entails every comparison transparently, or raise `NoFitError`."""
        with or_undecided("a net was found or ruled out"):
            fit = self._nets.exact(self._strict, deadline)
        if fit:
            return self._result_of_net("exact", fit, deadline)
        rows = self._rows[self._nets.correction_set(self._strict, deadline)].tolist()
        limit = f"at most {count(self._settings.max_parents, 'parent')} a variable"
        advice = Advice(
            f"no net with {limit} entails every comparison transparently. One does without "
            f"{count(len(rows), 'comparison')}: {self._data.cite(rows)}. If the data has errors, ",
            *("use ", Option("method", "noisy"), "; if not, raise ", Option("max_parents"), "."),
        )
        raise NoFitError(advice, tuple(rows))

    def noisy(self, deadline: Deadline) -> FitResult:
        """Learn a likely CP-net from comparisons of which some are reversed."""
        fit = self._nets.noisy(self._strict, deadline)
        result = self._result_of_net("noisy", fit, deadline)
        if fit.noise < _NOISE_OF_TRADE_OFFS or not self._is_survey():
            return result
        remark = Advice(
            "So much noise suggests that people weighed one attribute against another, which can "
            "mislead a net alone. Try ",
            *(Option("method", "tradeoff"), "."),
        )
        return replace(result, notes=(*result.notes, remark))

    def _result_of_net(self, method: str, fit: NetFit, deadline: Deadline) -> FitResult:
        """Write learned CPTs as rules, beside the input's statements."""
        model, left_out = fit.model(deadline, guess=self._nets_guess)
        errors = tuple(self._rows[fit.reversed_rows()].tolist())
        return FitResult(
            method, model, fit.noise, errors, fit.complete, notes=self._conflict_notes(left_out)
        )

    def priority(self, deadline: Deadline) -> FitResult:
        """Learn a lexicographic preference tree, as rules and priorities."""
        tree = learn_tree(Pairs(self._stated, self._strict), deadline)
        is_complete = not deadline.passed
        net, left_out = net_of(tree, deadline.with_grace(), guess=self._nets_guess)
        model, notes = Model.of(net), self._conflict_notes(left_out)
        if tree.noise >= _NOISE_OF_TRADE_OFFS:
            remark = (
                "So many comparisons go against these priorities that the chooser may have weighed "
                "one attribute against another. Try "
            )
            notes += (Advice(remark, Option("method", "tradeoff"), "."),)
        errors = tuple(self._rows[rule_accuracy(model, model.space, self._strict) == 0].tolist())
        return FitResult("priority", model, tree.noise, errors, is_complete, notes=notes)

    def logit(self, deadline: Deadline) -> FitResult:
        """Fit the textbook multinomial logit: main effects only, and no penalty."""
        choices = Choices.of(self._data)
        logit = plain_logit(Basis(self._stated.net, self._data), choices, deadline)
        return self._result_of_utility("logit", UtilityFit(logit, []), choices, None, deadline)

    def tradeoff(self, deadline: Deadline, person: int | None = None) -> FitResult:
        """Fit a penalised logit with splines and interactions, for everyone or for one case."""
        max_parents, _, seed, progress, money, _ = self._settings
        basis, straight = Basis(self._stated.net, self._data), [] if money is None else [money]
        utility = learn_utility(basis, self._data, max_parents, seed, deadline, progress, straight)
        return self._result_of_utility(
            "tradeoff", utility, Choices.of(self._data), person, deadline
        )

    def _result_of_utility(
        self,
        method: str,
        utility: UtilityFit,
        choices: Choices,
        person: int | None,
        deadline: Deadline,
    ) -> FitResult:
        """Turn a fitted logit into a model with a utility and rules, and report its worths."""
        logit, settings = utility.logit, self._settings
        # Standard errors, and a mixed logit if anyone's own worths are wanted.
        uncertainty = uncertainty_of(logit, choices)
        has_many_ids = self._has_ids and logit.design.width > FEW_ITEMS  # too many for a spread
        has_people = uncertainty.by_person is not None and not has_many_ids
        wants_people = settings.personal or person is not None
        mixed = MixedLogit(logit, choices, deadline) if wants_people else None
        # The part-worths to report, each as a linear combination of the coefficients.
        contrasts = Contrasts(logit.design, from_first=method == "logit")
        summary = Summary(contrasts, logit.coefficients, uncertainty)
        poorly_identified = summary.poorly_identified(logit)
        notes = (
            *self._fit_notes(logit, choices, poorly_identified),
            *self._number_notes(utility, summary),
        )
        everyone = self._personal_worths(mixed, summary) if mixed and settings.personal else None
        # For one person, their own coefficients take the place of the population's from here on.
        if mixed and person is not None:
            logit, own = mixed.personal(person)
            uncertainty = Uncertainty(uncertainty.reported + own)
            summary = Summary(contrasts, logit.coefficients, uncertainty)
            is_significant = Significance(logit, [uncertainty.plain], None)
        else:
            is_significant = Significance.of(logit, choices, uncertainty)
        # The model gets the utility, and then the rules that follow from it.
        decimals = ITEM_DECIMALS if self._has_ids else None
        model = with_utility(
            self._stated, contrasts, logit.coefficients, uncertainty.reported, decimals
        )
        if self._has_ids:
            items = ItemRanking(
                summary.worths(None, None),
                uncertainty.reported,
                self._data,
                is_personal=person is not None,
            )
            rules = list(items.rules(guess=settings.guess))
            ranking, notes = items.items(), tuple(items.notes())
        else:
            rules, ranking = rules_of(model, contrasts, is_significant, guess=settings.guess), ()
        net, left_out = merge_with_stated(model.net, rules, deadline)
        # How people differ, if they answer repeatedly.
        people = None
        if has_people and person is None:
            people = population_of(logit, choices, deadline, from_first=method == "logit")
            model = replace(model, spreads=spreads_of(people))
        return FitResult(
            method,
            replace(model, net=net),
            complete=not deadline.passed,
            notes=notes + self._conflict_notes(left_out),
            worths=tuple(
                replace(worth, spread=None, mean=None)
                if worth.variable in poorly_identified
                else worth
                for worth in summary.worths(settings.money, people)
            ),
            importance=summary.importance(),
            errors_by_person=uncertainty.by_person is not None,
            personal=everyone,
            ranking=ranking,
        )

    def _personal_worths(self, mixed: MixedLogit, summary: Summary) -> PersonalWorths:
        """Estimate every person's own part-worths."""
        rows = []
        for done, case in enumerate(mixed.rows):
            self._settings.progress("personal worths", done, len(mixed.rows))
            rows.append(summary.rows @ mixed.personal(case)[0].coefficients)
        labels = tuple(f"{variable}: {value}" for variable, value in summary.labels)
        return PersonalWorths(
            tuple(self._names[case] for case in mixed.rows), labels, np.array(rows)
        )

    def _fit_notes(self, logit: Logit, choices: Choices, variables: list[str]) -> Iterator[str]:
        """Yield warnings about a fit that the data hardly determines, or that is too good."""
        if variables:
            yield (
                f"The data hardly settles the worths of {listing(variables)}: there are too few "
                "answers, a value always wins or always loses, or columns change together."
            )
        is_near_certain = -logit.log_likelihood < _NEAR_CERTAIN * choices.weights.sum()
        if self._is_survey() and len(choices) >= _TOO_MANY_FOR_LUCK and is_near_certain:
            remark = "Nearly every choice is predicted. If a column gives the answer away, use "
            yield Advice(remark, Option("ignore"), ".")

    def _number_notes(self, utility: UtilityFit, summary: Summary) -> tuple[str, ...]:
        """Return warnings about numeric variables that the utility could not use well."""
        names, money = self._stated.space.names, self._settings.money
        remarks: list[str] = []
        for x in utility.logit.design.basis.too_close:
            remarks.append(
                f"The numbers of {names[x]} agree in their first 12 digits, so a utility cannot "
                "tell them apart. Subtract what they have in common."
            )
        for x in utility.ill_suited:
            advice = " If they are codes, add ", Option("nominal", names[x]), "."
            remarks.append(
                Advice(
                    f"No rising, falling or peaked curve suits the numbers of {names[x]}.", *advice
                )
            )
        if money is not None and not summary.is_less_better(money):
            remarks.append(
                f"The data does not show that less {names[money]} is better, so nothing is "
                "priced in it."
            )
        return tuple(remarks)

    def _conflict_notes(self, variables: list[int]) -> tuple[str, ...]:
        """Return a note if learned rules of these variables gave way to stated ones."""
        names = listing(self._stated.space.names[x] for x in variables)
        return (
            f"What the data says of {names} clashes in part with what is stated, which is kept.",
        ) * bool(variables)
