"""Learns an interview's prior from what others chose (empirical Bayes).

`with_population` fits a mixed logit to a population's choices, in the coordinates of the default
prior's components. The fitted mean and covariance of people then become the prior for a new person.
`components_of_cases` instead builds a prior from the vote of the cases nearest to a problem, as
`recommend` takes it.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.base.errors import InputError
from logicpref.cbr.casebase import CaseBase
from logicpref.cbr.likelihood import MAX_BETA
from logicpref.elicitation.features import Feature
from logicpref.elicitation.prior import Prior, PriorComponent
from logicpref.learning import folds
from logicpref.learning.evaluation import known_pairs
from logicpref.learning.learner import similar_cases
from logicpref.learning.utility.logit import newton
from logicpref.learning.utility.population_em import (
    FullCovariance,
    Panel,
    fit_population,
    rows_by_person,
)
from logicpref.learning.utility.tasks import Choices
from logicpref.model.domain.conditions import Condition
from logicpref.model.domain.space import Space
from logicpref.model.model import Model
from logicpref.model.parts.utility import Term
from logicpref.model.transform.alignment import with_numbers_of
from logicpref.solvers.deadline import Deadline, or_undecided

_ROWS = 20_000  # the most in the sample of people, so that setting up stays quick
_CELLS = 2_000_000  # of their Hessians together: 16 MB
_FEWEST_PEOPLE = 5  # fewer tell what is liked, but not how people differ

# In an interview, people answer with more care than past feedback shows.
_LEAST_GAIN = 2.5  # in utility, of one variable's having its ideal value
_UNEVEN = 0.25  # of that gain: some variables matter more than others


def with_population(prior: Prior, space: Space, population: Model) -> Prior:
    """Return the prior with the population's mean and covariance, which EM estimates.

    With too few people, only the mean is moved, to that of a pooled logit.
    """
    space = with_numbers_of(space, population.space)
    pairs = known_pairs(space, population)
    pairs = pairs[~pairs.has_none()]
    if not len(pairs):
        raise InputError("the population has no comparisons of two outcomes.", code="no-data")
    choices = Choices.of(pairs)
    people = list(rows_by_person(choices).values())
    width = prior.factors.shape[1]
    stride = 1 + max(len(people) * width**2 // _CELLS, len(choices) // _ROWS)
    has_enough_people = len(people) // stride >= _FEWEST_PEOPLE
    if has_enough_people:
        choices = choices[np.concatenate(people[::stride])]
    else:
        choices = Choices.of(folds.sample(pairs, min(_ROWS, _CELLS * 10 // len(prior.features)), 0))
    features = prior.features.of(space, choices.winners) - prior.features.of(space, choices.losers)
    matrix, margins = features @ prior.factors, features @ prior.mean
    pooled = newton(lambda: [(choices, matrix, margins)], np.ones(width), None, Deadline())
    mean = pooled.coefficients
    root: Floats = np.eye(width)
    if has_enough_people:
        panel = Panel(choices, matrix, margins, list(map(len, people[::stride])))
        structure = FullCovariance(mean)
        fit_population(panel, structure, Deadline())
        mean, root = structure.mean, np.linalg.cholesky(structure.covariance)
    return replace(prior, mean=prior.mean + prior.factors @ mean, factors=prior.factors @ root)


def nearest_people(model: Model, problem: Mapping[str, str | float]) -> Model:
    """Return the model with only the choices of the cases that are nearest to the problem."""
    cases = similar_cases(model, model.cases.problem(problem))
    return model.with_choices(model.choices[np.isin(model.choices.case, cases)])


def components_of_cases(
    model: Model, problem: Mapping[str, str | float], deadline: Deadline
) -> list[PriorComponent]:
    """Return a prior in which each variable gains utility by having its unknown ideal value.

    The nearest cases vote on the chance that each value is the ideal one. The components match the
    mean and the covariance of that lottery, and add some independent variation to each value.
    """
    space, base = model.space, CaseBase.of(model)
    near = base.nearest(base.distances(model.cases.problem(problem), scale=True))
    with or_undecided("the nearest cases had voted"):
        voter = base.voter(None, MAX_BETA, deadline)
        likelihoods = voter.likelihoods(base.feedback_of(near.cases, near.counts), deadline)
        chances = voter.pool(likelihoods, near)
    found = []
    for x, own in enumerate(np.split(chances, space.offsets[1:])):
        gain = max(_LEAST_GAIN, voter.beta / len(space))
        terms: list[Feature] = [Term((Condition(x, 1 << value),), 1.0) for value in range(len(own))]
        found.append(PriorComponent(x, dict(zip(terms, own.tolist())), gain, spread=0))
        for term, chance, if_ideal in zip(terms, own.tolist(), np.eye(len(own))):
            deviation = dict(zip(terms, (if_ideal - own).tolist()))
            found.append(PriorComponent(x, deviation, spread=gain * math.sqrt(chance)))
            found.append(PriorComponent(x, {term: 1}, spread=gain * _UNEVEN))
    return found
