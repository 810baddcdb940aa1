"""Numbers as solutions, learned feature weights and pruning, on real tables."""

from dataclasses import replace
from statistics import median

import numpy as np

import logicpref as lp
from benchmarks.measure import duration, table, timed
from logicpref.cbr.retrieval import Retriever
from logicpref.model.parts.cases import Cases, Feature, KnownSolution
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


def label_loss(model, prepare=lambda model: model):
    """The Hamming loss of `recommend` on held-out cases with known labels."""
    truths, losses = [each.point for each in model.cases.solutions], []
    for train, test in folds(len(truths)):
        base = prepare(model.with_cases(train))
        for case in test:
            (first,) = lp.recommend(base, problem_of(model, case), top=1).solutions
            losses.append(np.not_equal(model.point(first.outcome), truths[case]).mean())
    return np.mean(losses)


def pruning(data):
    """A fifth of the training cases are corrupted. `prune` never sees the held-out ones."""
    houses, truths = solved_cases(data, "sacramento_houses")
    windsor, prices = solved_cases(data, "windsor_houses")
    emotions = lp.load(data / "multilabel" / "emotions.arff")
    for name, loss, form in [
        ("sacramento_houses, known", lambda p: held_out(houses, truths, p)[0], lambda m, _: m),
        ("sacramento_houses, pairs", lambda p: held_out(houses, truths, p)[0], with_pairs),
        ("windsor_houses, known", lambda p: held_out(windsor, prices, p)[0], lambda m, _: m),
        ("emotions, known", lambda p: label_loss(emotions, p), lambda m, _: m),
    ]:
        kept = []

        def whole(model, form=form):
            rng = np.random.default_rng(0)
            return form(corrupted(model, rng), rng)

        def pruned(model, kept=kept, whole=whole):
            result, seconds = timed(lp.prune, whole(model))
            kept.append((len(result.model.cases) / len(model.cases), seconds))
            return result.model

        def halved(model, whole=whole):
            return whole(model).with_cases(np.arange(0, len(model.cases), 2))

        before, after, at_random = loss(whole), loss(pruned), loss(halved)
        shares, seconds = zip(*kept)
        ratios = f"{after / before:.2f}", f"{at_random / before:.2f}"
        yield [name, f"{min(shares):.0%} to {max(shares):.0%}", *ratios, duration(median(seconds))]


def large_base(cases=10_000, features=25):
    """Made-up cases whose known price follows two of their features."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(cases, features))
    prices = (200 * np.exp(values[:, :2] @ [0.3, 0.2] + rng.normal(0, 0.1, cases))).round().tolist()
    model = lp.build({"price": float}, outcomes={str(price): [price] for price in prices})
    known = tuple(KnownSolution(at, model.named[str(price)]) for at, price in enumerate(prices))
    columns = tuple(Feature(f"f{at}", "number") for at in range(features))
    return replace(
        model, named={}, cases=Cases(columns, tuple(map(str, range(cases))), values, known)
    )


def speed():
    model = with_pairs(large_base(), np.random.default_rng(0))
    values, problems = model.cases.values, [problem_of(model, case) for case in range(41)]
    first, *rest = (timed(lp.recommend, model, problem)[1] for problem in problems)
    scan = median(timed(lambda r: ((values - r) ** 2).sum(1).argsort(), r)[1] for r in values[:41])
    return (
        f"With 10,000 cases of 25 features and {PAIRS} pairs, the first recommendation of a number "
        f"takes {duration(first)}, which includes learning the weights. Each later one takes "
        f"{duration(median(rest))}, {median(rest) / scan:.1f} times a plain numpy scan and sort."
    )


def run(data):
    header = ["table", "best k-NN", "pairs", "pairs, useless features", "known"]
    yield table([*header, "known, useless features"], list(numbers(data)))
    header = ["corrupted cases", "kept", "loss after `prune`", "of a random half", "time"]
    yield table(header, list(pruning(data)))
    yield speed()
