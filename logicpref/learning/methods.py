"""The learning methods behind one signature."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.base.errors import InputError, NoFitError
from logicpref.base.phrases import Advice, Option, count, listing
from logicpref.learning.cpnet.nets import NetFit, NetLearner
from logicpref.learning.cpnet.stated import completed
from logicpref.learning.model_selection import choose_method
from logicpref.learning.utility.design import Basis
from logicpref.learning.utility.fit_utility import Utility, learn_utility, plain_logit
from logicpref.learning.utility.logit import Logit, Uncertainty, uncertainty_of
from logicpref.learning.utility.mixed_logit import Population
from logicpref.learning.utility.significance import Significance
from logicpref.learning.utility.summary import Findings, PersonalWorths, Worth
from logicpref.learning.utility.tasks import Choices
from logicpref.learning.utility.terms import Contrasts, with_utility
from logicpref.learning.utility.utility_to_cpnet import rules_of
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import NO_CASE
from logicpref.solvers.deadline import Deadline, or_undecided
from logicpref.solvers.jobs import Progress, quietly

_NOISE_OF_TRADE_OFFS = 0.15  # mere slips are seldom so common
_NEAR_CERTAIN = 0.03  # log loss of a pair; real people's is ten times that
_TOO_MANY_FOR_LUCK = 100  # pairs


@dataclass(frozen=True)
class Draft:
    """`errors` are rows of the data that the method was given."""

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


class Settings(NamedTuple):
    """`money` is the variable in which worths are priced. `personal` asks for everyone's worths."""

    max_parents: int
    guess: bool
    seed: int
    progress: Progress = quietly
    money: int | None = None
    personal: bool = False


class Methods:
    """The rows that go `against` the stated net are left out when a net alone is learned."""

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
        self._settings = settings
        self._nets = NetLearner(self._stated, settings.max_parents, settings.progress)

    def auto(self, deadline: Deadline) -> Draft:
        data, settings = self._data, self._settings
        if data.has_none().any():
            return replace(self.tradeoff(deadline), why='Only a utility has "none of these".')
        if settings.personal or settings.money is not None:
            return replace(self.tradeoff(deadline), why="What was asked for needs a utility.")
        method, why, exact = choose_method(
            self._nets, self._strict, self._is_survey(), settings.seed, deadline
        )
        draft = self._of_net("exact", exact, deadline) if exact else getattr(self, method)(deadline)
        return replace(draft, why=why)

    def _is_survey(self) -> bool:
        """It has people, choices among several, or numbers."""
        data = self._data
        has_tasks = len(data.starts()) < len(data) or (data.case != NO_CASE).any()
        return bool(has_tasks or self._stated.space.numeric_domains)

    def exact(self, deadline: Deadline) -> Draft:
        with or_undecided("a net was found or ruled out"):
            fit = self._nets.exact(self._strict, deadline)
        if fit:
            return self._of_net("exact", fit, deadline)
        rows = self._rows[self._nets.culprits(self._strict, deadline)].tolist()
        limit = f"at most {count(self._settings.max_parents, 'parent')} a variable"
        advice = Advice(
            f"no net with {limit} entails every comparison transparently. One does without "
            f"{count(len(rows), 'comparison')}: {self._data.cite(rows)}. If the data has errors, ",
            *("use ", Option("method", "noisy"), "; if not, raise ", Option("max_parents"), "."),
        )
        raise NoFitError(advice, tuple(rows))

    def noisy(self, deadline: Deadline) -> Draft:
        fit = self._nets.noisy(self._strict, deadline)
        draft = self._of_net("noisy", fit, deadline)
        if fit.noise < _NOISE_OF_TRADE_OFFS or not self._is_survey():
            return draft
        remark = Advice(
            "So much noise suggests that people weighed one attribute against another, which can "
            "mislead a net alone. Try ",
            *(Option("method", "tradeoff"), "."),
        )
        return replace(draft, notes=(*draft.notes, remark))

    def _of_net(self, method: str, fit: NetFit, deadline: Deadline) -> Draft:
        model, left_out = fit.model(deadline, guess=self._settings.guess)
        errors = tuple(self._rows[fit.reversed_rows()].tolist())
        return Draft(method, model, fit.noise, errors, fit.complete, notes=self._gave_way(left_out))

    def logit(self, deadline: Deadline) -> Draft:
        choices = Choices.of(self._data)
        logit = plain_logit(Basis(self._stated.net, self._data), choices, deadline)
        return self._of_utility("logit", Utility(logit, []), choices, None, deadline)

    def tradeoff(self, deadline: Deadline, person: int | None = None) -> Draft:
        max_parents, _, seed, progress, money, _ = self._settings
        basis, straight = Basis(self._stated.net, self._data), [] if money is None else [money]
        utility = learn_utility(basis, self._data, max_parents, seed, deadline, progress, straight)
        return self._of_utility("tradeoff", utility, Choices.of(self._data), person, deadline)

    def _of_utility(
        self,
        method: str,
        utility: Utility,
        choices: Choices,
        person: int | None,
        deadline: Deadline,
    ) -> Draft:
        logit, settings = utility.logit, self._settings
        uncertainty = uncertainty_of(logit, choices)
        has_people = uncertainty.by_person is not None
        wants_people = has_people or settings.personal or person is not None
        population = Population(logit, choices, deadline) if wants_people else None
        contrasts = Contrasts(logit.design, from_first=method == "logit")
        findings = Findings(contrasts, logit.coefficients, uncertainty)
        unsettled = findings.resting_on_the_penalty(logit)
        notes = (*self._doubts(logit, choices, unsettled), *self._remarks(utility, findings))
        everyone = (
            self._everyone(population, findings) if population and settings.personal else None
        )
        if population and person is not None:
            logit, own = population.personal(person)
            uncertainty = Uncertainty(uncertainty.reported + own)
            findings = Findings(contrasts, logit.coefficients, uncertainty)
            is_sure = Significance(logit, [uncertainty.plain], None)
        else:
            is_sure = Significance.of(logit, choices, uncertainty)
        model = with_utility(self._stated, contrasts, logit.coefficients, uncertainty.reported)
        net, left_out = completed(
            model.net, rules_of(model, contrasts, is_sure, guess=settings.guess), deadline
        )
        tastes = population.covariance if population and has_people and person is None else None
        return Draft(
            method,
            replace(model, net=net),
            complete=not deadline.passed,
            notes=notes + self._gave_way(left_out),
            worths=tuple(
                replace(worth, spread=None) if worth.variable in unsettled else worth
                for worth in findings.worths(settings.money, tastes)
            ),
            importance=findings.importance(),
            errors_by_person=uncertainty.by_person is not None,
            personal=everyone,
        )

    def _everyone(self, population: Population, findings: Findings) -> PersonalWorths:
        rows = []
        for done, case in enumerate(population.rows):
            self._settings.progress("personal worths", done, len(population.rows))
            rows.append(findings.rows @ population.personal(case)[0].coefficients)
        labels = tuple(f"{variable}: {value}" for variable, value in findings.labels)
        return PersonalWorths(
            tuple(self._names[case] for case in population.rows), labels, np.array(rows)
        )

    def _doubts(self, logit: Logit, choices: Choices, unsettled: list[str]) -> Iterator[str]:
        if unsettled:
            yield (
                f"The data hardly settles the worths of {listing(unsettled)}: there are too few "
                "answers, a value always wins or always loses, or columns change together."
            )
        is_near_certain = -logit.log_likelihood < _NEAR_CERTAIN * choices.weights.sum()
        if self._is_survey() and len(choices) >= _TOO_MANY_FOR_LUCK and is_near_certain:
            remark = "Nearly every choice is predicted. If a column gives the answer away, use "
            yield Advice(remark, Option("ignore"), ".")

    def _remarks(self, utility: Utility, findings: Findings) -> tuple[str, ...]:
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
        if money is not None and not findings.is_worth_saving(money):
            remarks.append(
                f"The data does not show that less {names[money]} is better, so nothing is "
                "priced in it."
            )
        return tuple(remarks)

    def _gave_way(self, variables: list[int]) -> tuple[str, ...]:
        names = listing(self._stated.space.names[x] for x in variables)
        return (
            f"What the data says of {names} clashes in part with what is stated, which is kept.",
        ) * bool(variables)
