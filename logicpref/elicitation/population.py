"""Learns an interview's prior from what others chose (empirical Bayes).

`with_population` fits a mixed logit to a population's choices, in the coordinates of the default
prior's components. The fitted mean and covariance of people then become the prior for a new person.
"""

from dataclasses import replace

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.base.errors import InputError
from logicpref.elicitation.prior import Prior
from logicpref.learning import folds
from logicpref.learning.evaluation import known_pairs
from logicpref.learning.utility.logit import newton
from logicpref.learning.utility.population_em import (
    FullCovariance,
    fit_population,
    rows_by_person,
)
from logicpref.learning.utility.posteriors import Panel
from logicpref.learning.utility.tasks import Choices
from logicpref.model.domain.space import Space
from logicpref.model.model import Model
from logicpref.model.transform.alignment import with_numbers_of
from logicpref.solvers.deadline import Deadline

_ROWS = 20_000  # the most in the sample of people, so that setting up stays quick
_CELLS = 2_000_000  # of their Hessians together: 16 MB
_FEWEST_PEOPLE = 5  # fewer tell what is liked, but not how people differ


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
