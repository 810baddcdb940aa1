"""The learners on public choice data, beside xlogit."""

from itertools import starmap

import numpy as np
from scipy.special import log_softmax

import logicpref as lp
from benchmarks.measure import duration, table, timed
from logicpref.experiments.choices import NEW_FOLDS, choices_study
from logicpref.learning import folds
from logicpref.model.parts.utility import floats_of

NEEDS_DATA = True


def survey_layouts(data):
    folder = data / "choices"
    engines = ["hev", "phev10", "phev20", "phev40", "bev75", "bev100", "bev150"]
    groups = {"type": engines, "brand": ["american", "japanese", "chinese", "skorean"]}
    extras = ["ethnocentrism", "profile", "LangPos", "PriorPos"]
    return {
        "immigration": (
            folder / "immigration.csv",
            lp.Layout(choice="ChosenImmigrant", task="contest_no", person="CaseID", ignore=extras),
        ),
        "cars_us": (
            folder / "cars_us.csv",
            lp.Layout(
                choice="choice", task="obsnum", person="id", ignore="weights", one_hot=groups
            ),
        ),
        "camera": (folder / "camera_pairs.csv", lp.Layout(person="respondent")),
        "prefs1": (
            folder / "prefs1.csv",
            lp.Layout(
                better="Item1 ID", worse="Item2 ID", items=folder / "items1.csv", person="User ID"
            ),
        ),
        "yogurt": (
            folder / "yogurt.csv",
            lp.Layout(choice="choice", task="obsID", person="id", ignore="alt"),
        ),
        "train_wide": (folder / "train_wide.csv", lp.Layout(choice="choice", person="id")),
    }


def long_table(survey):
    """A row for each alternative, with a column for each number and each value but the first."""
    pairs = survey.choices
    starts = pairs.starts()
    winners = np.repeat(starts, 1 + pairs.twins[starts])
    outcomes = np.concatenate([pairs.better[winners], pairs.worse])
    task = np.concatenate([pairs.choice[winners], pairs.choice])
    is_chosen = np.diff(task, prepend=-1) != 0
    is_chosen[len(winners) :] = False
    columns = []
    for x, variable in enumerate(survey.space.variables):
        if variable.numeric_domain:
            numbers = floats_of(variable.numeric_domain, outcomes[:, x])
            columns.append(numbers / numbers.std())  # xlogit's search needs a tame scale
        else:
            columns += [outcomes[:, x] == value for value in range(1, len(variable.values))]
    order = np.argsort(task, kind="stable")
    return np.array(columns, dtype=float).T[order], is_chosen[order], task[order], outcomes[order]


def by_xlogit(survey, fold):
    """The held-out log-likelihood of xlogit's multinomial logit, and the time of one fit."""
    from xlogit import MultinomialLogit

    x, is_chosen, task, _ = long_table(survey)
    fold_of = dict(zip(survey.choices.choice.tolist(), fold.tolist()))
    fold = np.array([fold_of[each] for each in task.tolist()])
    _, task, sizes = np.unique(task, return_inverse=True, return_counts=True)
    assert (sizes == sizes[0]).all(), "xlogit needs tasks of one size"
    place = np.arange(len(task)) % sizes[0]
    names = [f"x{at}" for at in range(x.shape[1])]
    total = 0
    for held_out in range(NEW_FOLDS):
        train, test = fold != held_out, fold == held_out
        logit = MultinomialLogit()
        arguments = x[train], is_chosen[train], names, place[train], task[train]
        _, seconds = timed(logit.fit, *arguments, verbose=0)
        worths = (x[test] @ logit.coeff_).reshape(-1, sizes[0])
        total += log_softmax(worths, axis=1).ravel()[is_chosen[test]].sum()
    return total, seconds


def by_default(survey, fold):
    total = 0
    for held_out in range(NEW_FOLDS):
        train, test = (
            survey.with_choices(survey.choices[(fold == held_out) == own]) for own in (0, 1)
        )
        learned = lp.learn(train)
        total += lp.evaluate(learned.model, test, engine="reason").log_likelihood
    return total, learned.seconds


def against_xlogit(name, survey):
    fold = folds.by_person(survey.choices, NEW_FOLDS, 0)
    (theirs, their_time), (ours, our_time) = by_xlogit(survey, fold), by_default(survey, fold)
    gain = f"{1 - ours / theirs:+.1%}"
    return [name, f"{theirs:,.1f}", f"{ours:,.1f}", gain, duration(their_time), duration(our_time)]


def accuracies(name, survey):
    summary = choices_study(survey, ["tradeoff", "personal"], 60, 0, 2)["summary"]
    found = {(row["split"].split()[0], row["method"]): row for row in summary}
    new = [
        f"{found['new', 'tradeoff'][key]:.1%}" for key in ("accuracy", "decided", "decided_right")
    ]
    known = [f"{found['known', method]['accuracy']:.1%}" for method in ("tradeoff", "personal")]
    return [name, *new, *known]


def run(data):
    surveys = {name: lp.load_choices(*own) for name, own in survey_layouts(data).items()}
    header = ["data", "xlogit", "`learn`", "gain", "time: xlogit", "`learn`"]
    yield table(header, list(starmap(against_xlogit, surveys.items())))
    header = ["data", "new people", "net decides", "and is right", "known people", "personal"]
    yield table(header, list(starmap(accuracies, surveys.items())))
