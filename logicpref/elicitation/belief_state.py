"""Where an interview stands after some answers. It depends on nothing but those."""

from collections.abc import Sequence
from functools import cached_property, partial
from math import inf
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.elicitation.candidates import Field, Offer
from logicpref.elicitation.posterior import Answers
from logicpref.elicitation.prior import Prior
from logicpref.elicitation.questions import contender_groups, first_open, questions_among
from logicpref.elicitation.results import Choice, Finalist, Name, Question, Reply, ShortList
from logicpref.elicitation.stated_flips import posterior_within_rules
from logicpref.explain.suggestions import Sides, sides_of
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Outcome
from logicpref.model.model import Model
from logicpref.model.parts.totals import totals_of_rows
from logicpref.model.transform.finite import statements_of
from logicpref.solvers.deadline import Allowance

_SURE_ENOUGH = 0.9  # that the pick is the best
_LITTLE_GAIN = 0.02  # from the best question, as a share of what the best has over the average
_FEWEST_ANSWERS = 3  # before so many, any sureness comes from the prior, and not from the person
MOST_QUESTIONS = 25  # with very many variables, more would go on helping a little
_FAINT = 0.02  # a variable that makes less of a difference in utility is no reason


class Setting(NamedTuple):
    """What stays the same throughout an interview.

    `known` are the model's own comparisons, and `flips` the margins that its rules keep positive.
    """

    offer: Offer
    prior: Prior
    known: Answers
    flips: Floats
    seed: int
    allowance: Allowance


class Standing:
    """Each reply has outcomes in the place of names."""

    def __init__(self, setting: Setting, replies: Sequence[Reply]) -> None:
        self._setting, self._asked = setting, len(replies)
        self._told = sum(reply.answer != "skip" for reply in replies)
        self._offer, self._traits = setting.offer, setting.prior.traits
        self._rng = np.random.default_rng([setting.seed, len(replies)])
        outcomes = [outcome for reply in replies for outcome in reply[:2]]
        model = statements_of(Model.of(Net(self._offer.model.space))).including(outcomes)
        rows = np.ascontiguousarray(self._traits.of(model.space, model.encode(outcomes)))
        self._done = {_pair_key(*pair) for pair in zip(rows[::2], rows[1::2])}
        answers = _answers(rows[::2] - rows[1::2], [reply.answer for reply in replies])
        self.posterior = posterior_within_rules(
            setting.prior,
            setting.known.joined(answers),
            setting.flips,
            self._offer.draws,
            self._rng,
        )

    @cached_property
    def _field(self) -> Field:
        return self._offer.field(self._traits, self.posterior, self._rng)

    @cached_property
    def _leads(self) -> Floats:
        """For each outcome of the field, the chance that it is the best."""
        utilities = self._field.utilities
        return np.bincount(utilities.argmax(axis=1), minlength=utilities.shape[1]) / len(utilities)

    @property
    def pick(self) -> Name:
        return self._name(self._field, self._field.pick)

    @property
    def confidence(self) -> float:
        return float(self._leads[self._field.pick])

    @property
    def is_settled(self) -> bool:
        if self._best_question is None or self._asked >= MOST_QUESTIONS:
            return True
        if self._told < _FEWEST_ANSWERS:
            return False
        utilities = self._field.utilities
        at_stake = float(utilities.max(axis=1).mean() - utilities.mean())
        return self.confidence >= _SURE_ENOUGH or self._best_question[1] < _LITTLE_GAIN * at_stake

    @cached_property
    def question(self) -> Question | None:
        found = self._best_question
        if found is None and (spare := self._offer.spare(self._traits, self.posterior)):
            found = self._question_in(spare)
        return found and found[0]

    @cached_property
    def _best_question(self) -> tuple[Question, float] | None:
        return self._question_in(self._field)

    def _question_in(self, field: Field) -> tuple[Question, float] | None:
        """The best that is new and that the model leaves open, with its gain."""
        for contenders in contender_groups(field.utilities, field.pick):
            first, second, gains = questions_among(field.utilities[:, contenders])
            first, second = contenders[first], contenders[second]
            rows = dict(zip(contenders.tolist(), np.ascontiguousarray(field.traits[contenders])))
            pairs = zip(first.tolist(), second.tolist())
            new = np.flatnonzero([_pair_key(rows[a], rows[b]) not in self._done for a, b in pairs])
            left, right = field.outcomes[first[new]], field.outcomes[second[new]]
            easy = self._offer.easy_to_compare(left, right)
            at = first_open(self._offer.model, left[easy], right[easy], self._setting.allowance)
            if at is not None:
                best = new[easy][at]
                return self._asking(field, first[best], second[best]), float(gains[best])
        return None

    def _asking(self, field: Field, one: int, other: int) -> Question:
        """The sides are drawn by lot, so that the favourite is not always on the left."""
        a, b = self._rng.permutation([one, other]).tolist()
        first, second = (self._outcome(field, at) for at in (a, b))
        left, right = totals_of_rows(self._offer.model.totals, field.outcomes[[a, b]])
        return Question(self._name(field, a), self._name(field, b), first, second, (left, right))

    def _outcome(self, field: Field, at: int) -> Outcome:
        return self._offer.model.space.decode(field.outcomes[at].tolist())

    def _name(self, field: Field, at: int) -> Name:
        return self._outcome(field, at) if field.names is None else field.names[at]

    def short_list(self, top: int) -> ShortList:
        field = self._offer.finalists(self._traits, self.posterior, self._field, max(2, top))
        worths = field.traits @ self.posterior.mean
        worths[field.pick] = inf
        order = np.argsort(-worths, kind="stable")[: max(2, top)].tolist()
        rivals = [order[:2][-1], *[field.pick] * (len(order) - 1)]
        return ShortList(map(partial(self._finalist, field), order[:top], rivals))

    def _finalist(self, field: Field, at: int, rival: int) -> Finalist:
        space, outcome = self._offer.model.space, field.outcomes[at]
        own = self._outcome(field, at)
        lead = (field.traits[at] - field.traits[rival]) * self.posterior.mean
        leads = np.bincount(self._traits.owners, lead, len(space)).astype(float)
        pros, cons = _reasons(leads, sides_of(self._offer.model, own, self._outcome(field, rival)))
        (totals,) = totals_of_rows(self._offer.model.totals, outcome[np.newaxis])
        return Finalist(
            self._name(field, at),
            own,
            float(self._leads[(self._field.outcomes == outcome).all(axis=1)].sum()),
            tuple(space.names[x] for x in pros),
            tuple(space.names[x] for x in cons),
            totals,
        )


def _reasons(leads: Floats, by_rules: Sides) -> tuple[list[int], list[int]]:
    """Return the variables that speak for an outcome and against it, the weightiest first.

    Where the rules order two values, they decide the side, whatever the answers suggest. Elsewhere
    the variable's lead in utility does. Values that are equally good speak for neither.
    """

    def side(ruled: list[int], gains: Floats) -> list[int]:
        learned = [x for x in by_rules.unranked if gains[x] > _FAINT]
        return sorted([*ruled, *learned], key=lambda x: (-gains[x], x))

    return side(by_rules.pros, leads), side(by_rules.cons, -leads)


def _pair_key(one: Floats, other: Floats) -> frozenset[bytes]:
    return frozenset((one.tobytes(), other.tobytes()))


def _answers(leads_of_a: Floats, choices: Sequence[Choice]) -> Answers:
    told = np.array(choices, dtype=str)
    margins = np.where((told == "b")[:, np.newaxis], -leads_of_a, leads_of_a)[told != "skip"]
    return Answers(margins, (told == "=")[told != "skip"], np.ones(len(margins)))
