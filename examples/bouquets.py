"""Recommends a set of objects that have attributes, under a matching distance.

Each flower is a label, so a solution is a bouquet. Two bouquets are near if their flowers can be
paired off with like ones. The occasions are invented.
"""

import numpy as np
from scipy.optimize import linear_sum_assignment

import logicpref as lp

# Each flower's colour, and its height in centimetres.
FLOWERS = {
    "rose": ("red", 60),
    "poppy": ("red", 50),
    "lily": ("white", 80),
    "daisy": ("white", 20),
    "sunflower": ("yellow", 100),
    "buttercup": ("yellow", 20),
}

CASES = """
labels rose, poppy, lily, daisy, sunflower, buttercup
feature occasion: wedding, picnic
require at least 1 of (rose, poppy, lily, daisy, sunflower, buttercup)

case june (occasion = wedding)
compare {rose, lily} > {poppy, lily} > {rose, daisy} > {lily} > {daisy, buttercup} in june
case august (occasion = wedding)
compare {rose, lily} > {rose, sunflower} > {rose} > {sunflower, buttercup} in august
case meadow (occasion = picnic)
compare {daisy, buttercup} > {daisy, poppy} > {buttercup} > {rose, lily} in meadow
"""


def between_flowers(one: str, other: str) -> float:
    (colour, height), (other_colour, other_height) = FLOWERS[one], FLOWERS[other]
    return ((colour != other_colour) + abs(height - other_height) / 80) / 2


def between_bouquets(first: dict[str, str], second: dict[str, str]) -> float:
    """Return the mean difference in the best matching. A flower without a partner counts 1."""
    ones, others = ([name for name in FLOWERS if each[name] == "yes"] for each in (first, second))
    costs = np.ones((max(len(ones), len(others), 1),) * 2) * bool(ones or others)
    for row, one in enumerate(ones):
        costs[row, : len(others)] = [between_flowers(one, other) for other in others]
    return float(costs[linear_sum_assignment(costs)].mean())


# Roses are sold out, so the flower that is most like one takes its place.
result = lp.recommend(
    lp.loads(CASES), {"occasion": "wedding"}, k=2, given={"rose": "no"}, distance=between_bouquets
)
print(*(name for name, value in result.solutions[0].outcome.items() if value == "yes"))
