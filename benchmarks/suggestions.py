"""A configurator's suggestions for held-out sales of two real cars, against a plain vote."""

from time import process_time

import numpy as np
import pandas as pd

import logicpref as lp
from benchmarks.measure import duration, table

NEEDS_DATA = True
CARS = {"medium car": "renault_medium", "large car": "renault_big"}
FOLDS = [1, 3, 5, 7, 9]  # of ten
TRIED = 150


class PlainVote:
    def __init__(self, sales):
        rows, self.copies = np.unique(sales, axis=0, return_counts=True)
        self.columns = rows.T

    def suggest(self, car, revealed, target, possible=None):
        mismatches = (self.columns[revealed] != car[revealed, np.newaxis]).sum(axis=0)
        weights = self.copies * np.exp(-3.0 * (mismatches - mismatches.min()))
        votes = np.bincount(self.columns[target], weights, 1 + max(possible or [0]))
        return max(possible or range(len(votes)), key=votes.__getitem__)


def fold(model, sales, is_held_out, rng):
    """For each suggestion, whether each method is wrong; and our chances that are not sure."""
    values = [model.variables[name] for name in sales]
    codes = np.array([sales[name].map(own.index) for name, own in zip(sales, values)]).T
    start = process_time()
    shop = lp.Configurator(model, sales[~is_held_out])
    seconds = process_time() - start
    plain, peeking = PlainVote(codes[~is_held_out]), PlainVote(codes)
    wrong, chances = [], []
    for car in rng.permutation(codes[is_held_out])[:TRIED]:
        given, now, order = {}, None, rng.permutation(len(car))
        for at, x in enumerate(order):
            name, now = sales.columns[x], now or shop.options(given)
            possible = list(map(values[x].index, now.possible[name]))
            guesses = [plain.suggest(car, order[:at], x), *[car[x]] * 3]
            if len(possible) > 1:
                guesses[1:3] = [
                    own.suggest(car, order[:at], x, possible) for own in (plain, peeking)
                ]
                guesses[3] = values[x].index(now.suggested[name])
                chances.append((now.chances[name][now.suggested[name]], guesses[3] == car[x]))
                given[name], now = values[x][car[x]], None
            wrong.append(np.array(guesses) != car[x])
    return wrong, chances, seconds


def calibration_error(chances):
    said, right = np.array(chances).T
    return np.abs(np.bincount((said * 9.999).astype(int), said - right)).sum() / len(said)


def rows(name, path):
    model = lp.load(path.with_suffix(".cpn"))
    sales = pd.read_csv(f"{path}_sales.csv", dtype=str)
    rng, blocks = np.random.default_rng(0), np.arange(len(sales)) * 10 // len(sales)
    for kind, tenths in {"blocks": blocks, "random": rng.permutation(blocks)}.items():
        wrong, chances, seconds = zip(*(fold(model, sales, tenths == own, rng) for own in FOLDS))
        free, plain, peeking, ours = np.concatenate(wrong).mean(axis=0)
        shares = (f"{share:.2%}" for share in (ours, free, plain, peeking))
        gap = calibration_error(np.concatenate(chances))
        yield [name, kind, *shares, duration(max(seconds)), f"{gap:.1%}"]


def run(data):
    header = ["sales", "held out", "wrong", "plain vote", "among possible values", "peeking"]
    header += ["prepare and learn", "calibration error"]
    yield table(
        header, [row for name, own in CARS.items() for row in rows(name, data / "products" / own)]
    )
