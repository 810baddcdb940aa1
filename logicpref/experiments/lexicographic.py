"""Simulated lexicographic choosers, and how many comparisons it takes to learn one.

A chooser's priorities and orders are random. Its comparisons are of uniformly random outcomes, so
the variable in place k of a binary chain decides one in 2^k. The later ones hardly ever count.
"""

from dataclasses import replace
from typing import Literal, NamedTuple, get_args

import numpy as np

from logicpref.base.arrays import Codes, Floats
from logicpref.experiments.study import Record
from logicpref.learning.evaluation import evaluate
from logicpref.learning.learner import learn
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import Comparisons
from logicpref.model.transform.build import build

Kind = Literal["plain", "noisy", "conditional"]
KINDS = get_args(Kind)
VARIABLES = (3, 5, 10, 20, 50)
_NOISE = 0.1
_GOAL = 0.95  # the share of new pairs that must be entailed
_SIZES = (10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000, 3000)
_TEST_PAIRS = 1_000


class Chooser(NamedTuple):
    """The first variable that differs decides.

    Attributes:
        model: its variables.
        chains: (2, variables) their order where the first variable has its first value, and where
            it has another. Both start with that variable, and are equal unless it is conditional.
        ranks: (variables, values) the rank of each value.
    """

    model: Model
    chains: Codes
    ranks: Floats

    @classmethod
    def random(
        cls, rng: np.random.Generator, variables: int, values: int = 2, *, conditional: bool = False
    ) -> "Chooser":
        chains = np.tile(rng.permutation(variables).astype(np.int16), (2, 1))
        if conditional:
            chains[1, 1:] = chains[0, :0:-1]
        ranks = rng.random((variables, values))
        domain = [f"v{value}" for value in range(values)]
        return cls(build({f"x{x}": domain for x in range(variables)}), chains, ranks)

    def comparisons(self, rng: np.random.Generator, pairs: int, noise: float = 0) -> Model:
        """Return its verdicts on random pairs of different outcomes, of which some are reversed."""
        variables, values = self.ranks.shape
        sides = rng.integers(values, size=(2, 2 * pairs, variables)).astype(np.int16)
        first, second = sides[:, (sides[0] != sides[1]).any(axis=1)][:, :pairs]
        chains = self.chains[1 * (first[:, self.chains[0, 0]] > 0)]
        leads = self.ranks[np.arange(variables), second] - self.ranks[np.arange(variables), first]
        leads = np.take_along_axis(leads, chains, axis=1)
        first_wins = leads[np.arange(len(leads)), (leads != 0).argmax(axis=1)] > 0
        is_first = (first_wins ^ (rng.random(len(leads)) < noise))[:, np.newaxis]
        data = Comparisons.of(np.where(is_first, first, second), np.where(is_first, second, first))
        return replace(self.model, comparisons=data)


def pairs_needed(kind: Kind, variables: int, seed: int) -> Record:
    """Return the fewest comparisons from which `priority` entails 95% of new ones, or None."""
    rng = np.random.default_rng([seed, variables])
    chooser = Chooser.random(rng, variables, conditional=kind == "conditional")
    test = chooser.comparisons(rng, _TEST_PAIRS)
    data = chooser.comparisons(rng, _SIZES[-1], _NOISE * (kind == "noisy"))

    def is_enough(size: int) -> bool:
        learned = learn(data.with_choices(data.comparisons[:size]), method="priority")
        return evaluate(learned.model, test).shares["entailed"] >= _GOAL

    return {"chooser": kind, "variables": variables, "pairs": next(filter(is_enough, _SIZES), None)}
