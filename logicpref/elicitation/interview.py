"""`Interview`: the public interface, which checks arguments and keeps the list of answers.

The constructor builds the candidate source and the prior. Everything that depends on the answers is
left to a `BeliefState`, which is replaced whenever they change.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np

from logicpref.base import limits
from logicpref.base.arguments import require_choice, require_items, require_type, require_whole
from logicpref.base.errors import InputError
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.base.phrases import suggest
from logicpref.catalogue.items import Items, catalogue_for
from logicpref.catalogue.without_model import with_own_variables
from logicpref.elicitation.belief_state import BeliefState, Setting, pair_key
from logicpref.elicitation.candidates import catalogue_source
from logicpref.elicitation.features import Features
from logicpref.elicitation.population import with_population
from logicpref.elicitation.posterior import Answers
from logicpref.elicitation.prior import components_of, prior_of
from logicpref.elicitation.proposals import feasible_source
from logicpref.elicitation.results import CHOICES, Choice, Name, Question, Reply, ShortList
from logicpref.elicitation.similar_cases import prior_of_cases
from logicpref.elicitation.stated_flips import flip_margins
from logicpref.feasibility.screening import Screening
from logicpref.model.domain.space import Outcome
from logicpref.model.model import Model, require_model
from logicpref.model.parts.comparisons import NO_CASE, Comparisons
from logicpref.model.transform.finite import with_statements_of
from logicpref.model.transform.given import Given, declared_in, features_in
from logicpref.model.transform.units import converted_to
from logicpref.solvers.deadline import Allowance, Timeout


class Interview:
    """Finds a person's best item, or best feasible outcome, from a few pairwise questions.

    Show `question`, pass the reply to `answer`, and repeat until `settled`. Then `pick` is the
    recommendation. It reads and writes no files. With the same arguments and `answers` it is the
    same interview, so it can be resumed from its answers.

    Args:
        model: What is known already. Its comparisons that are in no case count as this person's
            answers. Without a model, the columns of `items` are the variables. Variables that
            are indifferent only by `indifferent to the rest` are asked about.
        items: The items to choose from: outcomes by id, a list of outcomes, or a data frame.
            Without items, the interview proposes feasible outcomes of the model.
        given: Values or limits for some variables, which every candidate must meet.
        population: A model with other people's choices, from which the prior is learned.
        problem: Features by name. The prior is learned from the model's cases that are nearest to
            them. It cannot be combined with `population`.
        answers: Earlier answers to go on from, each as `(a, b, answer)`.
        seed: The seed for the random draws.
        timeout: The seconds for each search, a `Deadline`, or None for no limit.
        total_timeout: The same for the whole interview.

    Raises:
        InputError: If an argument is wrong, or there is neither a model nor any item.
        InfeasibleError: If the constraints and `given` leave nothing to choose.
        UndecidedError: If time runs out before any candidate is shown to be undominated.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads("var tea: green, black, mint")
        >>> items = {"Sencha": ["green"], "Assam": ["black"], "Nana": ["mint"]}
        >>> interview = lp.Interview(model, items)
        >>> while not interview.settled:
        ...     interview.answer("a" if interview.question.a == "Assam" else "b")
        >>> interview.pick
        'Assam'
    """

    def __init__(
        self,
        model: Model | None = None,
        items: Items | None = None,
        *,
        given: Given | None = None,
        population: Model | None = None,
        problem: Mapping[str, str | float] | None = None,
        answers: Iterable[Sequence[Any]] = (),
        seed: int = 0,
        timeout: Timeout = DEFAULT_TIMEOUT,
        total_timeout: Timeout = None,
    ) -> None:
        require_whole("the seed", seed, 0)
        require_type("given", given, Mapping | None, "a dict of values")
        require_type("a problem", problem, Mapping | None, "a dict of features")
        require_items("answers", answers)
        replies = list(map(_as_reply, answers))
        if model is None:
            if items is None:
                raise InputError("an interview needs a model or some items.", code="no-data")
            model, items = with_own_variables(items, _values_named(replies))
        require_model(model, *filter(None, [population]))
        model = open_to_questions(model)
        allowance = Allowance(timeout, total_timeout)
        given = {**(problem or {}), **(given or {})}
        if problem is not None and population is not None:
            raise InputError(
                "start from a population, or from the cases near a problem, but not both."
            )
        if problem is not None:
            problem = features_in(model, declared_in(model, given)) | dict(problem)
        self._items = catalogue_for(model, () if items is None else items, given)
        self._stated = model = self._items.model
        population = population and converted_to(population, model.units)
        self._set_aside: Mapping[str, str] = {}
        of_cases = None if problem is None else prior_of_cases(model, problem, allowance.start())
        if items is None:
            ranges, likely = (of_cases.ranges, of_cases.likely) if of_cases else (model.ranges, {})
            source = feasible_source(replace(model, ranges=ranges), given, likely, seed, allowance)
        else:
            screening = Screening(self._items, given)
            source, self._set_aside = catalogue_source(screening, allowance), screening.incomplete
        components = of_cases.components if of_cases else components_of(source.model, source.sample)
        prior = prior_of(source.model, components)
        prior = prior if population is None else with_population(prior, model.space, population)
        flips = flip_margins(source.model, source.sample, prior.features)
        self._setting = Setting(
            source, prior, *_known(model, prior.features), flips, seed, allowance
        )
        self._start_from(replies)

    def _start_from(self, replies: list[Reply]) -> None:
        self._replies = replies
        self._by_outcome = list(map(self._with_outcomes, self._replies))
        self._belief = BeliefState(self._setting, self._by_outcome)

    def _with_outcomes(self, reply: Reply) -> Reply:
        def outcome(name: Name) -> Outcome:
            if not (isinstance(name, str) and len(self._items.cells)):
                return self._stated.outcome(name)
            if (row := self._items.row_of(name)) is None:
                raise InputError(f"there is no item {name!r}. {suggest(name, self._items)}")
            return self._items.outcome_to_compare(row)

        return Reply(outcome(reply.a), outcome(reply.b), reply.answer)

    def with_answers(self, answers: Iterable[Sequence[Any]]) -> "Interview":
        """Return a copy with these answers instead, without the work of setting it up again."""
        require_items("answers", answers)
        other = copy(self)
        other._start_from(list(map(_as_reply, answers)))
        return other

    @property
    def set_aside(self) -> Mapping[str, str]:
        """The items that are left out for a blank or unknown value, each with the reason."""
        return self._set_aside

    @property
    def question(self) -> Question | None:
        """The next question, with its sides `a` and `b`, or None if no pair is left to ask."""
        return self._belief.question

    def answer(self, answer: Choice) -> None:
        """Answer the present question with "a", "b", "=" for equally good, or "skip"."""
        require_choice("answer", answer, CHOICES)
        if self.question is None:
            raise InputError("there is no question left to answer.")
        self._replies.append(Reply(self.question.a, self.question.b, answer))
        self._by_outcome.append(Reply(self.question.first, self.question.second, answer))
        self._belief = BeliefState(self._setting, self._by_outcome)

    def undo(self) -> None:
        """Take back the last answer."""
        if not self._replies:
            raise InputError("there is no answer to take back.")
        del self._replies[-1], self._by_outcome[-1]
        self._belief = BeliefState(self._setting, self._by_outcome)

    @property
    def answers(self) -> tuple[Reply, ...]:
        """The answers so far, each as `(a, b, answer)`."""
        return tuple(self._replies)

    @property
    def answers_by_outcome(self) -> tuple[Reply, ...]:
        """The answers with outcomes in the place of ids, which outlast a change of catalogue."""
        return tuple(self._by_outcome)

    @property
    def asked(self) -> int:
        """The number of questions that were answered or skipped."""
        return len(self._replies)

    @property
    def answered(self) -> int:
        """The number of answers that it goes by: the model's own comparisons count, and no skip."""
        return self._belief.answered

    @property
    def pick(self) -> Name:
        """What is expected to suit the person best: an item's id, or without items, an outcome."""
        return self._belief.pick

    @property
    def confidence(self) -> float:
        """The chance that the pick is the person's best."""
        return self._belief.confidence

    @property
    def settled(self) -> bool:
        """Whether more questions would hardly help."""
        return self._belief.is_settled

    def short_list(self, top: int = 3) -> ShortList:
        """Return the best `top` candidates, the pick first, each with its chance and reasons."""
        require_whole("top", top, 1)
        return self._belief.short_list(top)

    @property
    def model(self) -> Model:
        """The model's statements, with the utility that the answers suggest."""
        learned = self._setting.prior.features.model_with(self._belief.posterior.mean)
        return with_statements_of(learned, self._stated)

    @property
    def data(self) -> Model:
        """The model's statements and its own comparisons, with the answers added, for `learn`."""
        answered = [each for each in self._by_outcome if each.answer != "skip"]
        sides = [(b, a) if answer == "b" else (a, b) for a, b, answer in answered]
        model = self._stated.with_cases(np.arange(0)).including(chain.from_iterable(sides))
        better, worse = (model.encode([pair[at] for pair in sides]) for at in (0, 1))
        numbers = model.choices.choice.max(initial=-1) + 1 + np.arange(len(sides))
        ties = [each.answer == "=" for each in answered]
        answers = Comparisons.of(better, worse, tie=ties, choice=numbers)
        return model.with_choices(replace(model.choices, files=()).merged(answers))

    def to_json(self) -> dict[str, Any]:
        """Return `asked`, `pick` and `confidence`, with `a` and `b` of the next question if any."""
        pair = {"a": self.question.a, "b": self.question.b} if self.question else {}
        return {"asked": self.asked, **pair, "pick": self.pick, "confidence": self.confidence}


def open_to_questions(model: Model) -> Model:
    """Return the model without `indifferent to the rest`, since the rest is what to ask about."""
    stated = tuple(each for each in model.net.indifferences if not each.by_default)
    if stated == model.net.indifferences:
        return model
    return replace(model, net=replace(model.net, indifferences=stated))


def _as_reply(answer: Sequence[Any]) -> Reply:
    if isinstance(answer, str) or not isinstance(answer, Sequence) or len(answer) != 3:
        raise InputError("each of the answers is (a, b, answer), as an interview gives them.")
    require_choice("answer", answer[2], CHOICES)
    a, b = (str(name) if isinstance(name, Integral) else name for name in answer[:2])
    return Reply(a, b, answer[2])


def _values_named(replies: Iterable[Reply]) -> dict[str, list[str]]:
    """Return the values that earlier answers name, which the items may no longer have."""
    outcomes = [side for reply in replies for side in reply[:2] if isinstance(side, Mapping)]
    named = defaultdict(set)
    for outcome in outcomes:
        for name, value in outcome.items():
            named[name].add(str(value))
    return {name: sorted(values) for name, values in named.items()}


def _known(model: Model, features: Features) -> tuple[Answers, frozenset[Hashable]]:
    """Return the model's comparisons that are in no case, as this person's answers and pairs."""
    own = model.comparisons[model.comparisons.case == NO_CASE]
    limits.KNOWN_ANSWERS.check(len(own), "this interview")
    better, worse = (
        np.ascontiguousarray(features.of(model.space, side)) for side in (own.better, own.worse)
    )
    return Answers(better - worse, own.tie, own.weight), frozenset(map(pair_key, better, worse))
