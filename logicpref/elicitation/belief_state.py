"""The state of an interview after some answers: the posterior, the pick and the next question.

A `BeliefState` is computed from the `Setting` and the answers alone, and its random numbers are
seeded by the number of answers. So an interview can be undone or resumed by building it again. The
rule for when to stop is also here.
"""

from collections.abc import Hashable, Sequence
from functools import cached_property, partial
from math import inf
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.elicitation.candidates import CandidateSet, CandidateSource
from logicpref.elicitation.posterior import Answers
from logicpref.elicitation.prior import Prior
from logicpref.elicitation.questions import candidate_groups, first_open, questions_among
from logicpref.elicitation.results import Choice, Finalist, Name, Question, Reply, ShortList
from logicpref.elicitation.stated_flips import posterior_within_rules
from logicpref.explain.suggestions import Sides, sides_of
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Outcome
from logicpref.model.model import Model
from logicpref.model.parts.totals import totals_of_rows
from logicpref.model.transform.finite import statements_of
from logicpref.solvers.deadline import Allowance

_ENOUGH_CONFIDENCE = 0.9  # that the pick is the best
_LITTLE_GAIN = 0.02  # from the best question, as a share of what the best has over the average
_FEWEST_ANSWERS = 3  # before so many, any confidence comes from the prior, and not from the person
MOST_QUESTIONS = 25  # with very many variables, more would go on helping a little
_LEAST_REASON = 0.02  # a variable that makes less of a difference in utility is no reason


class Setting(NamedTuple):
    """What stays the same throughout an interview.

    `known` has the model's own comparisons, which count as this person's answers, and
    `known_pairs` the `pair_key` of each, so that it is not asked again. `flips` has a row
    of feature differences for some flips that the rules allow, whose margins must stay positive.
    """

    source: CandidateSource
    prior: Prior
    known: Answers
    known_pairs: frozenset[Hashable]
    flips: Floats
    seed: int
    allowance: Allowance


class BeliefState:
    """What is believed after some replies, which must hold outcomes and not item ids."""

    def __init__(self, setting: Setting, replies: Sequence[Reply]) -> None:
        self._setting, self._asked = setting, len(replies)
        self.answered = len(setting.known.ties) + sum(each.answer != "skip" for each in replies)
        self._source, self._features = setting.source, setting.prior.features
        # With this seed, answers that are moved into the model leave the pick as it was.
        self._rng = np.random.default_rng([setting.seed, len(setting.known.ties) + len(replies)])
        outcomes = [outcome for reply in replies for outcome in reply[:2]]
        model = statements_of(Model.of(Net(self._source.model.space))).including(outcomes)
        rows = np.ascontiguousarray(self._features.of(model.space, model.encode(outcomes)))
        self._asked_pairs = setting.known_pairs.union(map(pair_key, rows[::2], rows[1::2]))
        answers = _answers(rows[::2] - rows[1::2], [reply.answer for reply in replies])
        self.posterior = posterior_within_rules(
            setting.prior,
            setting.known.joined(answers),
            setting.flips,
            self._source.draws,
            self._rng,
        )

    @cached_property
    def _candidates(self) -> CandidateSet:
        return self._source.candidates(self._features, self.posterior, self._rng)

    @cached_property
    def _chances_best(self) -> Floats:
        """For each candidate, the share of the drawn utilities in which it is the best."""
        utilities = self._candidates.utilities
        return np.bincount(utilities.argmax(axis=1), minlength=utilities.shape[1]) / len(utilities)

    @property
    def pick(self) -> Name:
        return self._name(self._candidates, self._candidates.pick)

    @property
    def confidence(self) -> float:
        return float(self._chances_best[self._candidates.pick])

    @property
    def is_settled(self) -> bool:
        """Whether to stop: the pick is likely the best, or no question would gain much."""
        if self._best_question is None or self._asked >= MOST_QUESTIONS:
            return True
        if self.answered < _FEWEST_ANSWERS:
            return False
        utilities = self._candidates.utilities
        at_stake = float(utilities.max(axis=1).mean() - utilities.mean())
        return (
            self.confidence >= _ENOUGH_CONFIDENCE
            or self._best_question[1] < _LITTLE_GAIN * at_stake
        )

    @cached_property
    def question(self) -> Question | None:
        """The next question. If the candidates leave none, it comes from the source's fallback."""
        found = self._best_question
        if found is None and (fallback := self._source.fallback(self._features, self.posterior)):
            found = self._question_in(fallback)
        return found and found[0]

    @cached_property
    def _best_question(self) -> tuple[Question, float] | None:
        return self._question_in(self._candidates)

    def _question_in(self, candidates: CandidateSet) -> tuple[Question, float] | None:
        """Return the best question that is new and that the rules leave open, with its gain."""
        for top_candidates in candidate_groups(candidates.utilities, candidates.pick):
            first, second, gains = questions_among(candidates.utilities[:, top_candidates])
            first, second = top_candidates[first], top_candidates[second]
            rows = dict(
                zip(
                    top_candidates.tolist(),
                    np.ascontiguousarray(candidates.features[top_candidates]),
                )
            )
            pairs = zip(first.tolist(), second.tolist())
            new = np.flatnonzero(
                [pair_key(rows[a], rows[b]) not in self._asked_pairs for a, b in pairs]
            )
            left, right = candidates.outcomes[first[new]], candidates.outcomes[second[new]]
            easy = self._source.easy_to_compare(left, right)
            at = first_open(self._source.model, left[easy], right[easy], self._setting.allowance)
            if at is not None:
                best = new[easy][at]
                return self._question_about(candidates, first[best], second[best]), float(
                    gains[best]
                )
        return None

    def _question_about(self, candidates: CandidateSet, one: int, other: int) -> Question:
        """Return the question with random sides, so that the favourite is not always first."""
        a, b = self._rng.permutation([one, other]).tolist()
        first, second = (self._outcome(candidates, at) for at in (a, b))
        left, right = totals_of_rows(self._source.model.totals, candidates.outcomes[[a, b]])
        return Question(
            self._name(candidates, a), self._name(candidates, b), first, second, (left, right)
        )

    def _outcome(self, candidates: CandidateSet, at: int) -> Outcome:
        return self._source.model.space.decode(candidates.outcomes[at].tolist())

    def _name(self, candidates: CandidateSet, at: int) -> Name:
        return self._outcome(candidates, at) if candidates.names is None else candidates.names[at]

    def short_list(self, top: int) -> ShortList:
        """Return the pick and the next best by expected utility, each with its reasons."""
        candidates = self._source.finalists(
            self._features, self.posterior, self._candidates, max(2, top)
        )
        worths = candidates.features @ self.posterior.mean
        worths[candidates.pick] = inf
        order = np.argsort(-worths, kind="stable")[: max(2, top)].tolist()
        others = [order[:2][-1], *[candidates.pick] * (len(order) - 1)]
        return ShortList(map(partial(self._finalist, candidates), order[:top], others))

    def _finalist(self, candidates: CandidateSet, at: int, other: int) -> Finalist:
        """Describe the candidate `at`, with its pros and cons beside the candidate `other`."""
        space, outcome = self._source.model.space, candidates.outcomes[at]
        own = self._outcome(candidates, at)
        lead = (candidates.features[at] - candidates.features[other]) * self.posterior.mean
        leads = np.bincount(self._features.owners, lead, len(space)).astype(float)
        pros, cons = _reasons(
            leads, sides_of(self._source.model, own, self._outcome(candidates, other))
        )
        (totals,) = totals_of_rows(self._source.model.totals, outcome[np.newaxis])
        return Finalist(
            self._name(candidates, at),
            own,
            float(self._chances_best[(self._candidates.outcomes == outcome).all(axis=1)].sum()),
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
        learned = [x for x in by_rules.unranked if gains[x] > _LEAST_REASON]
        return sorted([*ruled, *learned], key=lambda x: (-gains[x], x))

    return side(by_rules.pros, leads), side(by_rules.cons, -leads)


def pair_key(one: Floats, other: Floats) -> frozenset[bytes]:
    return frozenset((one.tobytes(), other.tobytes()))


def _answers(leads_of_a: Floats, choices: Sequence[Choice]) -> Answers:
    """Turn a's features less b's into the winner's less the loser's, and drop skipped questions."""
    given = np.array(choices, dtype=str)
    margins = np.where((given == "b")[:, np.newaxis], -leads_of_a, leads_of_a)[given != "skip"]
    return Answers(margins, (given == "=")[given != "skip"], np.ones(len(margins)))
