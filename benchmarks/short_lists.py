"""How well the first five of `rank` serve simulated buyers, against two scoring methods."""

from itertools import starmap

import numpy as np
import pandas as pd

import logicpref as lp
from benchmarks.measure import table
from logicpref.ranking.short_list import _chosen

BUYERS = 1_000
LISTED = 5
GRADES = {
    "cut": ["Fair", "Good", "Very Good", "Premium", "Ideal"],
    "color": list("JIHGFED"),
    "clarity": ["I1", "SI2", "SI1", "VS2", "VS1", "VVS2", "VVS1", "IF"],
}
# For each catalogue: its file, the rows on offer, and the columns of which less is better and more.
REAL = {
    "diamonds": (
        "diamonds.csv",
        "price <= 5000 and carat >= 0.9",
        "price",
        "carat cut color clarity",
    ),
    "cars": ("mpg.csv", "year > 0", "", "displ year cty hwy"),
    "houses in Windsor": (
        "windsor_houses.csv",
        "price > 0",
        "price",
        "lotsize bedrooms bathrooms garage",
    ),
    "houses in Sacramento": ("sacramento_houses.csv", "price > 0", "price", "beds baths sqft"),
}


# The curves of the buyers. None is of the exponential kind that `rank` draws.
def straight(rng, score):
    return score


def power(rng, score):
    return score ** np.exp(rng.uniform(np.log(0.25), np.log(2)))


def threshold(rng, score):
    """An S-curve around the value of some item."""
    return 1 / (1 + np.exp(-rng.uniform(4, 12) * (score - rng.choice(score))))


def uneven(rng, score):
    """Five straight pieces of random slope."""
    return np.interp(score, np.linspace(0, 1, 6), np.append(0, rng.exponential(size=5).cumsum()))


CURVES = [straight, power, threshold, uneven]


def scaled(values):
    return (values - values.min(axis=0)) / np.ptp(values, axis=0)


def utilities(merits, curve, rng):
    """A row for each buyer, from 0 for their worst item to 1 for their best."""
    scores = scaled(merits).T
    return np.array([
        scaled(rng.dirichlet(np.ones(len(scores))) @ [scaled(curve(rng, own)) for own in scores])
        for _ in range(BUYERS)
    ])  # fmt: skip


def topsis(points):
    near, far = (np.linalg.norm(points - end, axis=1) for end in (points.max(0), points.min(0)))
    return far / (near + far)


def compared(name, frame, lower):
    graded = {column: GRADES[column] for column in frame if column in GRADES}
    orders = {column: "lower" if column in lower else "higher" for column in frame}
    orders |= {column: grades[::-1] for column, grades in graded.items()}
    model = lp.build(dict.fromkeys(frame, float) | graded, list(starmap(lp.Prefer, orders.items())))
    ranking = lp.rank(model, frame.to_numpy(object).tolist())
    frame = frame.assign(**{column: frame[column].map(own.index) for column, own in graded.items()})
    merits = frame.to_numpy(float) * [-1 if column in lower else 1 for column in frame]
    # The baselines too choose only among the different items of the first layer.
    front = sorted(int(each.name) for each in ranking if each.layer == 1)
    front = np.array(front)[np.unique(merits[front], axis=0, return_index=True)[1]]

    def first_by(scores):
        return front[np.argsort(-scores[front], kind="stable")[:LISTED]]

    lists = [
        [int(each.name) for each in ranking[:LISTED]],
        first_by(scaled(merits).sum(axis=1)),
        first_by(topsis(scaled(merits))),
        first_by(topsis(merits / np.linalg.norm(merits, axis=0))),
    ]
    rng = np.random.default_rng(0)
    buyers = np.vstack([utilities(merits, curve, rng) for curve in CURVES])
    lists.append(front[_chosen(buyers[:, front].T, LISTED)])
    ours, equal, *by_topsis, knowing = (1 - buyers[:, own].max(axis=1).mean() for own in lists)
    return [
        name,
        f"{len(front):,}",
        *(f"{regret:.2%}" for regret in (ours, equal, min(by_topsis))),
        *(f"{regret / equal:.2f}" for regret in (ours, knowing)),
    ]


def generated(size, columns, seed):
    """Items of random qualities, some in a few grades, whose price rises with them."""
    rng = np.random.default_rng(seed)
    qualities = rng.normal(size=(size, columns - 1)) + 0.5 * rng.normal(size=(size, 1))
    price = 500 * np.exp(0.5 * qualities.mean(axis=1) + rng.normal(0, 0.12, size))
    frame = pd.DataFrame((10 + 2 * qualities).round(1)).add_prefix("quality")
    frame.iloc[:, ::2] = (frame.iloc[:, ::2] / 2).round()
    return (
        f"made up, {size:,} items of {columns} columns",
        frame.assign(price=price.round()),
        ["price"],
    )


def real(folder, name):
    file, on_offer, lower, higher = REAL[name]
    frame = pd.read_csv(folder / file).query(on_offer)[f"{lower} {higher}".split()]
    return name, frame, lower.split()


def run(data):
    catalogues = [generated(*shape) for shape in [(300, 4, 0), (2_000, 6, 1), (5_000, 10, 2)]]
    catalogues += [real(data / "catalogues", name) for name in REAL] if data else []
    header = ["catalogue", "first layer", "`rank`", "equal weights", "TOPSIS"]
    header += ["`rank` / equal weights", "the same, knowing the buyers"]
    yield table(header, [compared(*each) for each in catalogues])
