"""Recommending numbers, learning feature weights, and pruning, on real tables with made-up feedback."""

from dataclasses import replace

import numpy as np

import logicpref as lp
from benchmarks.measure import table
from logicpref.cbr.retrieval import Retriever
from logicpref.model.parts.cases import Feature
from logicpref.model.parts.comparisons import Comparisons
from logicpref.model.parts.utility import floats_of

NEEDS_DATA = True
FOLDS = 5
PAIRS, BETA = 15, 10.0
USELESS = 15
KS = (1, 3, 5, 7, 10, 15, 21, 30, 50)
TABLES = {"sacramento_houses": "price", "windsor_houses": "price", "mpg": "hwy"}


def solved_cases(data, name):
    """A table as cases with known numbers, and those numbers."""
    layout = lp.Layout(solution=TABLES[name], ignore=("cty",) * (name == "mpg"))
    model = lp.load_choices(data / "catalogues" / f"{name}.csv", layout)
    codes = np.array([each.point[0] for each in model.cases.solutions])
    return model, floats_of(model.space.numeric_domains[0], codes)


def with_pairs(model, rng, beta=BETA):
    """Each case's solution is replaced by noisy comparisons of random cases' solutions."""
    solutions = model.space.stack([each.point for each in model.cases.solutions])
    numbers = floats_of(model.space.numeric_domains[0], solutions[:, 0])
    case = np.repeat(np.arange(len(solutions)), PAIRS)
    shown = rng.integers(len(solutions), size=(2, len(case)))
    first, second = np.abs(numbers[shown] - numbers[case]) / np.ptp(numbers)
    first_wins = rng.logistic(size=len(case)) < beta * (second - first)
    winners, losers = np.where(first_wins, shown, shown[::-1])
    pairs = Comparisons.of(solutions[winners], solutions[losers], case=case)
    return replace(model, comparisons=pairs, cases=replace(model.cases, solutions=()))


def with_useless_features(model, rng):
    cases = model.cases
    features = (*cases.features, *(Feature(f"noise{at}", "number") for at in range(USELESS)))
    values = np.hstack([cases.values, rng.normal(size=(len(cases), USELESS))])
    return replace(model, cases=replace(cases, features=features, values=values))


def corrupted(model, rng, share=0.2):
    """A share of the cases get the solution of a random case."""
    points = [each.point for each in model.cases.solutions]
    solutions = (
        each._replace(point=points[rng.integers(len(points))]) if rng.random() < share else each
        for each in model.cases.solutions
    )
    return replace(model, cases=replace(model.cases, solutions=tuple(solutions)))


def problem_of(model, case):
    return {
        feature.name: value if feature.kind == "number" else feature.values[int(value)]
        for feature, value in zip(model.cases.features, model.cases.values[case].tolist())
        if not np.isnan(value)
    }


def folds(size):
    order = np.random.default_rng(0).permutation(size)
    return [(np.setdiff1d(order, test), test) for test in np.array_split(order, FOLDS)]


def held_out(model, truths, prepare=lambda model: model):
    """The mean error and the coverage of the intervals, over all folds."""
    errors, covered = [], []
    for train, test in folds(len(truths)):
        base = prepare(model.with_cases(train))
        for case in test:
            found = lp.recommend(base, problem_of(model, case))
            ((low, high),), (number,) = (
                found.intervals.values(),
                found.solutions[0].outcome.values(),
            )
            errors.append(abs(number - truths[case]))
            covered.append(low <= truths[case] <= high)
    return np.mean(errors), np.mean(covered)


def best_knn(model, truths):
    """The least mean error of k nearest neighbours that are shown the true numbers.

    It is the best of every k, of the mean, the median and weights by inverse distance, and of all
    features or only the numeric ones.
    """
    cases, errors = model.cases, {}
    numeric = np.array([feature.kind == "number" for feature in cases.features], dtype=float)
    for weights in (np.ones_like(numeric), numeric):
        retriever = Retriever(cases).weighted(weights, {})
        for train, test in folds(len(truths)):
            distances = np.array([retriever.distances(cases.values[c])[train] for c in test])
            order = distances.argsort(axis=1)
            for k in KS:
                near = truths[train][order[:, :k]]
                closeness = 1 / (np.take_along_axis(distances, order[:, :k], axis=1) + 1e-9)
                guesses = near.mean(1), np.median(near, 1), np.average(near, 1, closeness)
                for way, guess in enumerate(guesses):
                    key = weights.sum(), k, way
                    errors.setdefault(key, []).extend(np.abs(guess - truths[test]))
    return min(map(np.mean, errors.values()))


def numbers(data):
    for name in TABLES:
        model, truths = solved_cases(data, name)
        baseline, rng = best_knn(model, truths), np.random.default_rng(0)
        noisy = with_useless_features(model, rng)
        results = [
            held_out(each, truths)
            for each in (with_pairs(model, rng), with_pairs(noisy, rng), model, noisy)
        ]
        yield [name, f"{baseline:,.5g}", *(f"{e / baseline:.2f}, {c:.0%}" for e, c in results)]


def run(data):
    header = ["table", "best k-NN", "pairs", "pairs, useless features", "known"]
    yield table([*header, "known, useless features"], list(numbers(data)))
