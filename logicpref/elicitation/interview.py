"""`Interview`: the next question, an answer, undo, and the pick."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from numbers import Integral
from typing import Any

from logicpref.base import limits
from logicpref.base.arguments import require_choice, require_items, require_type, require_whole
from logicpref.base.errors import InputError
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.base.phrases import suggest
from logicpref.catalogue.items import Catalogue, Items, items_by_name
from logicpref.catalogue.without_model import with_own_variables
from logicpref.elicitation.belief_state import Setting, Standing
from logicpref.elicitation.candidates import Offer, catalogue_offer
from logicpref.elicitation.features import Traits
from logicpref.elicitation.population import leanings_of_cases, nearest_people, with_population
from logicpref.elicitation.posterior import Answers
from logicpref.elicitation.prior import Prior, leanings_of, prior_of
from logicpref.elicitation.proposals import proposing_offer
from logicpref.elicitation.results import CHOICES, Choice, Name, Question, Reply, ShortList
from logicpref.elicitation.stated_flips import flip_margins
from logicpref.model.domain.space import Outcome
from logicpref.model.model import Model, require_model
from logicpref.model.parts.comparisons import NO_CASE
from logicpref.model.transform.finite import with_statements_of
from logicpref.model.transform.given import Given, features_in
from logicpref.solvers.deadline import Allowance, Deadline, Timeout


class Interview:
    """Finds a person's best item, or best feasible outcome, from a few of their choices.

    `model` has what is known already; without one, the columns of the `items` are the variables.
    Without `items`, it proposes outcomes itself. It starts from what a `population` chose, or from
    the model's cases that are nearest to a `problem`, if there is one. Comparisons of the model
    that are in no case count as this person's.

    It reads and writes nothing. With the same arguments and `answers`, it is the same interview.
    `timeout` is for each search, and `total_timeout` for the whole interview.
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
        allowance = Allowance(timeout, total_timeout)
        given = {**(problem or {}), **(given or {})}
        if problem is not None:
            problem = features_in(model, given) | dict(problem)
        self._stated, self._items = model, Catalogue()
        if items is None:
            offer = proposing_offer(model, given, seed, allowance)
        else:
            self._items = items_by_name(model, items, given)
            offer = catalogue_offer(model, self._items, given, allowance)
        prior = _prior(model, offer, population, problem, allowance.start())
        flips = flip_margins(offer.model, offer.sample, prior.traits)
        self._setting = Setting(offer, prior, _known(model, prior.traits), flips, seed, allowance)
        self._start_from(replies)

    def _start_from(self, replies: list[Reply]) -> None:
        self._replies = replies
        self._by_outcome = list(map(self._with_outcomes, self._replies))
        self._now = Standing(self._setting, self._by_outcome)

    def _with_outcomes(self, reply: Reply) -> Reply:
        def outcome(name: Name) -> Outcome:
            item = self._items.find(name) if isinstance(name, str) else None
            if isinstance(name, str) and self._items and item is None:
                raise InputError(f"there is no item {name!r}. {suggest(name, self._items)}")
            return self._stated.outcome(name if item is None else self._items[item])

        return Reply(outcome(reply.a), outcome(reply.b), reply.answer)

    def with_answers(self, answers: Iterable[Sequence[Any]]) -> "Interview":
        """Another person's interview, without the work of setting one up again."""
        require_items("answers", answers)
        other = copy(self)
        other._start_from(list(map(_as_reply, answers)))
        return other

    @property
    def set_aside(self) -> Mapping[str, str]:
        """For each item that has a blank or unknown value, the reason."""
        return self._items.set_aside

    @property
    def question(self) -> Question | None:
        """The next one, with the keys `a` and `b`; None if no pair is left to ask about."""
        return self._now.question

    def answer(self, answer: Choice) -> None:
        """To the present question: `a`, `b`, `=` for equally good, or `skip`."""
        require_choice("answer", answer, CHOICES)
        if self.question is None:
            raise InputError("there is no question left to answer.")
        self._replies.append(Reply(self.question.a, self.question.b, answer))
        self._by_outcome.append(Reply(self.question.first, self.question.second, answer))
        self._now = Standing(self._setting, self._by_outcome)

    def undo(self) -> None:
        """Take back the last answer."""
        if not self._replies:
            raise InputError("there is no answer to take back.")
        del self._replies[-1], self._by_outcome[-1]
        self._now = Standing(self._setting, self._by_outcome)

    @property
    def answers(self) -> tuple[Reply, ...]:
        """Each has `a`, `b` and the `answer`."""
        return tuple(self._replies)

    @property
    def answers_by_outcome(self) -> tuple[Reply, ...]:
        """The same with outcomes in the place of ids, which outlasts a change of catalogue."""
        return tuple(self._by_outcome)

    @property
    def asked(self) -> int:
        return len(self._replies)

    @property
    def pick(self) -> Name:
        """What is expected to suit the person best: an item's id, or else an outcome."""
        return self._now.pick

    @property
    def confidence(self) -> float:
        """The chance that the pick is their best."""
        return self._now.confidence

    @property
    def settled(self) -> bool:
        """Whether more questions would hardly help."""
        return self._now.is_settled

    def short_list(self, top: int = 3) -> ShortList:
        """The pick and the next best, each with its chance and its reasons."""
        require_whole("top", top, 1)
        return self._now.short_list(top)

    @property
    def model(self) -> Model:
        """The model's statements, with the utility that the answers suggest."""
        learned = self._setting.prior.traits.model_with(self._now.posterior.mean)
        return with_statements_of(learned, self._stated)

    def to_json(self) -> dict[str, Any]:
        """With the next question, if there is one."""
        pair = {"a": self.question.a, "b": self.question.b} if self.question else {}
        return {"asked": self.asked, **pair, "pick": self.pick, "confidence": self.confidence}


def _as_reply(answer: Sequence[Any]) -> Reply:
    if isinstance(answer, str) or not isinstance(answer, Sequence) or len(answer) != 3:
        raise InputError("each of the answers is (a, b, answer), as an interview gives them.")
    require_choice("answer", answer[2], CHOICES)
    a, b = (str(name) if isinstance(name, Integral) else name for name in answer[:2])
    return Reply(a, b, answer[2])


def _values_named(replies: Iterable[Reply]) -> dict[str, list[str]]:
    outcomes = [side for reply in replies for side in reply[:2] if isinstance(side, Mapping)]
    named = defaultdict(set)
    for outcome in outcomes:
        for name, value in outcome.items():
            named[name].add(str(value))
    return {name: sorted(values) for name, values in named.items()}


def _prior(
    model: Model,
    offer: Offer,
    population: Model | None,
    problem: Mapping[str, str | float] | None,
    deadline: Deadline,
) -> Prior:
    if problem is not None and population is not None:
        raise InputError("start from a population, or from the cases near a problem, but not both.")
    if problem is not None and not model.space.numeric_domains:
        return prior_of(offer.model, leanings_of_cases(model, problem, deadline))
    if problem is not None:
        population = nearest_people(model, problem)
    prior = prior_of(offer.model, leanings_of(offer.model, offer.sample))
    return prior if population is None else with_population(prior, model.space, population)


def _known(model: Model, traits: Traits) -> Answers:
    own = model.comparisons[model.comparisons.case == NO_CASE]
    limits.KNOWN_ANSWERS.check(len(own), "this interview")
    margins = traits.of(model.space, own.better) - traits.of(model.space, own.worse)
    return Answers(margins, own.tie, own.weight)
