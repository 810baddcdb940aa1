"""A prior from what others chose: a population, or the cases nearest to a problem."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.base.errors import InputError
from logicpref.cbr.casebase import CaseBase
from logicpref.cbr.likelihood import MAX_BETA
from logicpref.elicitation.features import Trait
from logicpref.elicitation.prior import Leaning, Prior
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

_ROWS = 20_000  # of the sample of people
_CELLS = 2_000_000  # of their Hessians together: 16 MB
_FEWEST_PEOPLE = 5  # fewer tell what is liked, but not how tastes vary

# In an interview, people answer with more care than past feedback shows.
_LEAST_GAIN = 2.5  # in utility, of one variable's having its ideal value
_UNEVEN = 0.25  # of that gain: some variables matter more than others


def with_population(prior: Prior, space: Space, population: Model) -> Prior:
    """People's leanings are normal, with a mean and a covariance that EM learns from them."""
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
        choices = Choices.of(folds.sample(pairs, min(_ROWS, _CELLS * 10 // len(prior.traits)), 0))
    traits = prior.traits.of(space, choices.winners) - prior.traits.of(space, choices.losers)
    matrix, margins = traits @ prior.factors, traits @ prior.mean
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
    """The model with just the choices of the cases that are like this problem."""
    cases = similar_cases(model, model.cases.problem(problem))
    return model.with_choices(model.choices[np.isin(model.choices.case, cases)])


def leanings_of_cases(
    model: Model, problem: Mapping[str, str | float], deadline: Deadline
) -> list[Leaning]:
    """Each variable gains by having its ideal value, whose chances the nearest cases vote on."""
    space, base = model.space, CaseBase.of(model)
    near = base.nearest(base.distances(model.cases.problem(problem), scale=True))
    with or_undecided("the nearest cases had voted"):
        voter = base.voter(None, MAX_BETA, deadline)
        chances = voter.pool(voter.odds(base.memory(near.cases, near.counts), deadline), near)
    found = []
    for x, own in enumerate(np.split(chances, space.offsets[1:])):
        gain = max(_LEAST_GAIN, voter.beta / len(space))
        terms: list[Trait] = [Term((Condition(x, 1 << value),), 1.0) for value in range(len(own))]
        found.append(Leaning(x, dict(zip(terms, own.tolist())), gain, spread=0))
        for term, chance, if_ideal in zip(terms, own.tolist(), np.eye(len(own))):
            surprise = dict(zip(terms, (if_ideal - own).tolist()))
            found.append(Leaning(x, surprise, spread=gain * math.sqrt(chance)))
            found.append(Leaning(x, {term: 1}, spread=gain * _UNEVEN))
    return found
