"""Random case bases over every solution space, and their definitions for brute force."""

from itertools import product

import numpy as np

import logicpref as lp

SIZES = ["s", "m", "l", "xl"]
# The kinds above each value, and the labels under each kind.
CUISINES = {
    "roman": ["italian", "european"],
    "sicilian": ["italian", "european"],
    "greek": ["european"],
    "thai": [],
}
KINDS = {"cheese": ["feta", "brie"], "dairy": ["feta", "brie", "cream"]}
LABELS = ["feta", "brie", "cream", "lentils"]
DECLARATIONS = {
    "labels": f"labels {', '.join(LABELS)}\nkind cheese: feta, brie\nkind dairy: cheese, cream",
    "size": f"var size: {' < '.join(SIZES)}",
    "cuisine": f"var cuisine: {', '.join(CUISINES)}\nkind italian of cuisine: roman, sicilian\n"
    "kind european of cuisine: italian, greek",
    "dose": "numbers dose\nrange dose: 0 to 20",
    "heat": "numbers heat",
}
# Each constraint with the parts that it needs, and what it means.
CONSTRAINTS = [
    (
        {"labels"},
        "forbid cheese, lentils",
        lambda o: not (is_on(o, "cheese") and is_on(o, "lentils")),
    ),
    ({"dose"}, "require dose < 7 or dose >= 13", lambda o: not 7 <= o["dose"] < 13),
    (
        {"dose", "size"},
        "require dose > 9 if size >= l",
        lambda o: o["dose"] > 9 or o["size"] in "sm",
    ),
    (
        {"heat", "labels"},
        "forbid dairy, heat > 1",
        lambda o: not is_on(o, "dairy") or o["heat"] <= 1,
    ),
    ({"cuisine"}, "forbid cuisine = italian", lambda o: o["cuisine"] in ("greek", "thai")),
]
MIXES = ["dose", "heat", "dose heat", "labels", "size cuisine", "labels size cuisine", "dose size"]
MIXES += ["labels heat", "labels cuisine dose", "size dose heat"]


def is_on(outcome, name):
    return any(outcome[label] == "yes" for label in KINDS.get(name, [name]))


class Instance:
    """Some noisy comparisons in one case, over a mix of the parts."""

    def __init__(self, seed, pairs=None):
        self.rng = rng = np.random.default_rng(seed)
        self.parts = MIXES[seed % len(MIXES)].split()
        self.weight = int(rng.choice([1, 3]))  # of the last part, unless that is the labels
        count = pairs or int(rng.choice([3, 10, 30]))
        shown = [(self.random(), self.random()) for _ in range(count)]
        heats = [each.get("heat", 0) for pair in shown for each in pair]
        self.ranges = {"dose": (0, 20), "heat": (min(heats), max(heats))}
        ideal, beta = self.random(), rng.choice([2, 10, 40])
        self.pairs = [
            pair if rng.logistic() < beta * self.margin(*pair, ideal) else pair[::-1]
            for pair in shown
        ]
        self.constraints = [c for c in CONSTRAINTS if c[0] <= {*self.parts} and rng.random() < 0.5]
        lines = [DECLARATIONS[part] for part in self.parts] + [c[1] for c in self.constraints]
        lines += [f"distance {self.parts[-1]}: {self.weight}"] * (self.parts[-1] != "labels")
        lines += [f"compare {spelled(a)} > {spelled(b)} in c" for a, b in self.pairs]
        self.model = lp.loads("\n".join([*lines, "case c"]))

    def random(self):
        draws = {
            "labels": {name: str(self.rng.choice(["no", "yes"])) for name in LABELS},
            "size": {"size": str(self.rng.choice(SIZES))},
            "cuisine": {"cuisine": str(self.rng.choice(list(CUISINES)))},
            "dose": {"dose": int(self.rng.integers(-2, 23))},
            "heat": {"heat": round(self.rng.normal(1, 2), 1)},
        }
        return {name: value for part in self.parts for name, value in draws[part].items()}

    def distance(self, a, b):
        """A number may be an array of them."""
        differences = []
        for part in self.parts:
            if part == "labels":
                differences += [is_on(a, name) != is_on(b, name) for name in [*LABELS, *KINDS]]
            elif part == "size":
                differences.append(abs(SIZES.index(a[part]) - SIZES.index(b[part])) / 3)
            elif part == "cuisine":
                differences.append(
                    len({a[part], *CUISINES[a[part]]} ^ {b[part], *CUISINES[b[part]]}) / 4
                )
            else:
                differences.append(abs(a[part] - b[part]) / np.ptp(self.ranges[part]))
        extra = (self.weight - 1) * (self.parts[-1] != "labels")
        return (sum(differences) + extra * differences[-1]) / (len(differences) + extra)

    def margin(self, winner, loser, ideal):
        return self.distance(loser, ideal) - self.distance(winner, ideal)

    def is_feasible(self, outcome):
        in_range = 0 <= outcome.get("dose", 0) <= 20
        return in_range and all(holds(outcome) for *_, holds in self.constraints)

    def outcomes(self, steps):
        """Return the feasible outcomes whose numbers are at so many even steps of their ranges."""
        values = {name: ["no", "yes"] for name in LABELS} | {"size": SIZES, "cuisine": CUISINES}
        values |= {
            name: np.linspace(*ends, steps + 1).tolist() for name, ends in self.ranges.items()
        }
        # Constraints may also lead outside the range of the data.
        values["heat"] += [1] * any("heat" in parts for parts, *_ in self.constraints)
        names = list(self.model.variables)
        every = (dict(zip(names, row)) for row in product(*(values[name] for name in names)))
        return list(filter(self.is_feasible, every))

    def log_likelihoods(self, outcomes):
        """Return each outcome's log-likelihood at its best beta, by golden-section search."""
        margins = np.array([[self.margin(*pair, each) for pair in self.pairs] for each in outcomes])

        def at(betas):
            return -np.logaddexp(0, -betas[:, np.newaxis] * margins).sum(axis=1)

        low, high = np.zeros(len(margins)), np.full(len(margins), 100.0)
        for _ in range(45):
            left, right = low + 0.382 * (high - low), low + 0.618 * (high - low)
            is_left = at(left) > at(right)
            low, high = np.where(is_left, low, left), np.where(is_left, right, high)
        return at(low)


def spelled(outcome):
    return "(" + ", ".join(f"{name} = {value}" for name, value in outcome.items()) + ")"


def true_dose(x, rng=None):
    return 20 + 100 * x + (rng.normal(scale=8) if rng else 0)


def doses(cases, *, pairs=0, useless=0, wrong=0.0, seed=0):
    """Cases whose dose follows the feature x. Each has a known dose, or else noisy pairs.

    The names of the `wrong` share of them, whose doses are random, start with `wrong`.
    """
    rng, features = np.random.default_rng(seed), ["x", *(f"u{at}" for at in range(useless))]
    lines = ["numbers dose", *(f"feature {name}: number" for name in features)]
    for at, row in enumerate(rng.random((cases, len(features))).round(4)):
        name = f"wrong{at}" if rng.random() < wrong else f"c{at}"
        dose = round(true_dose(rng.random() if "wrong" in name else row[0], rng), 1)
        lines.append(f"case {name} {spelled(dict(zip(features, row)))}")
        lines += [f"solution ({dose}) in {name}"] * (not pairs)
        for a, b in rng.integers(10, 130, (pairs, 2)):
            a_wins = rng.logistic() < 20 * (abs(b - dose) - abs(a - dose)) / 120
            lines.append(f"compare ({a if a_wins else b}) > ({b if a_wins else a}) in {name}")
    return lp.loads("\n".join(lines))
