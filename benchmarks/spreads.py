"""How people differ: spreads and shares against the truth, and likelihood beside xlogit."""

from dataclasses import replace
from itertools import starmap

import numpy as np
import pandas
from scipy.special import log_softmax, logsumexp, softmax
from scipy.stats import qmc

import logicpref as lp
from benchmarks.measure import duration, table, timed
from benchmarks.surveys import long_table, survey_layouts
from logicpref.learning import folds
from logicpref.model.parts.utility import Slope, utilities

NEEDS_DATA = True

MEANS = np.array([0.5, 1, 0.8, -1, 0.6])  # two brands against the first, big, price and quality
SEEDS = range(5)
FOLDS = 3
XLOGIT_DRAWS = 1000  # its default, and Halton
SCORING_DRAWS = 2**12
# People, tasks, alternatives, the spread of every worth, and the correlation of any two.
SETTINGS = [
    (1000, 5, 2, 1, 0),
    (1000, 5, 2, 2, 0),
    (500, 10, 3, 0.5, 0),
    (200, 20, 4, 2, 0),
    (200, 5, 2, 1, 0),
    (500, 10, 3, 1, 0.6),
    (500, 10, 3, 0, 0),
]
# A product, its near copy and a rival: brand, big, price and quality.
OFFER = np.array([[2, 1, 2, 0], [2, 1, 2, 0.1], [1, 0, 1, 0]])


def people_of(rng, people, spread, correlation):
    own, common = rng.normal(size=(people, len(MEANS))), rng.normal(size=(people, 1))
    return MEANS + spread * (np.sqrt(1 - correlation) * own + np.sqrt(correlation) * common)


def features(brand, *others):
    return np.stack([brand == 1, brand == 2, *others], axis=-1)


def products(brand, big, price, quality):
    names = np.array(list("abc"))[brand.astype(int)], np.array(["no", "yes"])[big.astype(int)]
    columns = zip(["brand", "big", "price", "quality"], [*names, price, quality])
    return pandas.DataFrame({name: cells.ravel() for name, cells in columns})


def simulated(people, tasks, alternatives, spread, correlation, seed=0):
    rng, shape = np.random.default_rng(seed), (people, tasks, alternatives)
    brand, big, price = (rng.integers(0, size, shape) for size in (3, 2, 8))
    cells = brand, big, price / 2, rng.normal(size=shape).round(1)
    own = people_of(rng, people, spread, correlation)
    worths = np.einsum("ptak,pk->pta", features(*cells), own) + rng.gumbel(size=shape)
    person, task, _ = np.indices(shape).reshape(3, -1)
    chosen = (worths == worths.max(axis=2, keepdims=True)).ravel()
    frame = products(*cells).assign(person=person, task=task, chosen=chosen)
    return lp.load_choices(frame, lp.Layout(choice="chosen", task="task", person="person"))


def against_truth(*setting):
    spread, correlation = setting[3:]
    everyone = people_of(np.random.default_rng(0), 200_000, spread, correlation)
    true_shares = softmax(everyone @ features(*OFFER.T).T, axis=1).mean(axis=0)
    offer = products(*OFFER.T).to_dict("records")
    # `logit` counts from the first value, and `tradeoff` from the average of an attribute.
    brands = np.pad(everyone[:, :2], [(0, 0), (1, 0)])
    centred = [*(brands.T - brands.mean(axis=1)), everyone[:, 2] / 2, *everyone.T[3:]]
    truths = {"logit": [spread] * 5, "tradeoff": np.std(centred, axis=1)}
    labels = [("brand", name) for name in "abc"] + [("big", "yes"), ("price", ""), ("quality", "")]
    ratios, errors = {method: [] for method in truths}, []
    for seed in SEEDS:
        survey = simulated(*setting, seed)
        for method, truth in truths.items():
            learned = lp.learn(survey, method=method)
            found = [
                np.mean(
                    [w.spread for w in learned.worths if (w.variable, w.value[: len(v)]) == (x, v)]
                )
                for x, v in labels[-len(truth) :]
            ]
            ratios[method].append(np.divide(found, truth) if spread else found)
        for model in (learned.model, replace(learned.model, spreads=())):
            errors.append(np.abs([s.share for s in lp.shares(model, offer)] - true_shares).max())
    means = [np.mean(own, axis=0) for own in ratios.values()]
    return [
        " x ".join(map(str, setting[:3])),
        spread,
        correlation,
        *(f"{own.min():.2f} to {own.max():.2f}" for own in means),
        f"{np.std(ratios['tradeoff'], axis=0, ddof=1).mean():.2f}",
        *(f"{100 * np.mean(errors[at::2]):.1f}" for at in (0, 1)),
    ]


def normal_draws(dimensions):
    return qmc.MultivariateNormalQMC(np.zeros(dimensions), seed=0).random(SCORING_DRAWS).T


def scores(worths, is_chosen, person):
    """The log-likelihood of people's whole series of choices, and of each choice on its own.

    `worths` has the shape (tasks, alternatives, draws).
    """
    chances = log_softmax(worths, axis=1)[is_chosen.reshape(worths.shape[:2])]
    series = np.array([chances[person == each].sum(axis=0) for each in np.unique(person)])
    return [(logsumexp(own, axis=1) - np.log(own.shape[1])).sum() for own in (series, chances)]


def by_model(model, outcomes):
    """The utility of each outcome for each simulated person, from a model's statements alone."""
    mean, tastes = model.utilities(outcomes), {}
    for at, (part, deviation, shift, taste) in enumerate(model.spreads):
        is_slope = isinstance(part, Slope)
        units = part.worths(model.space, outcomes) if is_slope else utilities([part], outcomes)
        mean += shift * units
        tastes[taste or at] = tastes.get(taste or at, 0) + deviation * units
    return mean[:, None] + np.transpose(list(tastes.values())) @ normal_draws(len(tastes))


def held_out(survey, fold):
    from xlogit import MixedLogit

    pairs = survey.choices
    is_held_out = folds.by_person(pairs, FOLDS, 0) == fold
    x, is_chosen, task, outcomes = long_table(survey)
    size = len(task) // len(pairs.starts())
    person, is_test = (own[pairs.starts()].repeat(size) for own in (pairs.case, is_held_out))
    train = np.flatnonzero(~is_test)[np.argsort(person[~is_test], kind="stable")]
    names, theirs = [f"x{at}" for at in range(x.shape[1])], MixedLogit()
    _, their_time = timed(
        theirs.fit,
        *(x[train], is_chosen[train], names, train % size, np.arange(len(train)) // size),
        randvars=dict.fromkeys(names, "n"),
        panels=person[train],
        n_draws=XLOGIT_DRAWS,
        optim_method="L-BFGS-B",
        skip_std_errs=True,
        verbose=0,
    )
    mean, deviation = theirs.coeff_.reshape(2, -1, 1)
    learned = lp.learn(survey.with_choices(pairs[~is_held_out]))
    model = learned.model.in_space(survey.space)
    found = [
        scores(own.reshape(-1, size, own.shape[1]), is_chosen[is_test], person[is_test][::size])
        for own in (
            x[is_test] @ (mean + deviation * normal_draws(len(names))),
            by_model(model, outcomes[is_test]),
            model.utilities(outcomes[is_test])[:, None],
        )
    ]
    return found, their_time, learned.seconds


def against_xlogit(name, survey):
    found, *times = zip(*(held_out(survey, fold) for fold in range(FOLDS)))
    series, single = ([f"{each:,.1f}" for each in own] for own in np.sum(found, axis=0).T)
    return [name, *series[:2], *single, *(duration(np.mean(own)) for own in times)]


def run(data):
    header = ["people x tasks x alternatives", "spread", "correlation", "`logit`", "`tradeoff`"]
    header += ["between surveys", "error of shares", "without spreads"]
    yield table(header, starmap(against_truth, SETTINGS))
    surveys = {
        "simulated, 1": simulated(450, 8, 3, 1, 0),
        "simulated, 2": simulated(450, 8, 2, 2, 0),
    }
    layouts = survey_layouts(data)
    surveys |= {
        name: lp.load_choices(*layouts[name]) for name in ("yogurt", "train_wide", "prefs1")
    }
    header = ["data", "series: xlogit", "`learn`", "single: xlogit", "`learn`", "without spreads"]
    yield table([*header, "time: xlogit", "`learn`"], starmap(against_xlogit, surveys.items()))
