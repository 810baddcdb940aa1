"""Bradley-Terry worths of simulated pairs of ids, beside those of choix under the same penalty."""

import choix
import numpy as np
import pandas

import logicpref as lp
from benchmarks.measure import duration, table, timed

SIZES = [(20, 2_000), (200, 20_000), (1_000, 200_000)]
ALPHA = 0.5  # choix adds alpha times the sum of squares, so this is a normal prior of variance 1


def learn(pairs):
    frame = pandas.DataFrame(pairs, columns=["winner", "loser"])
    return lp.learn(lp.load_choices(frame, lp.Layout(better="winner", worse="loser")))


def row(items, size):
    rng = np.random.default_rng(0)
    truth, first = rng.normal(size=items), rng.integers(items, size=size)
    pairs = np.column_stack([first, (first + rng.integers(1, items, size)) % items])
    is_upset = truth[pairs[:, 0]] - truth[pairs[:, 1]] < rng.logistic(size=size)
    pairs[is_upset] = pairs[is_upset, ::-1]
    learned, ours = timed(learn, pairs)
    worths, theirs = timed(choix.opt_pairwise, items, pairs.tolist(), alpha=ALPHA)
    _, spectral = timed(choix.ilsr_pairwise, items, pairs.tolist(), alpha=1 / items)
    ranking = learned.to_frame().astype({"item": int}).sort_values("item")
    covered = abs(ranking.worth - (truth - truth.mean())) < 1.96 * ranking.error
    return [
        *(f"{items:,}", f"{size:,}", f"{abs(ranking.worth - worths).max():.0e}"),
        *(
            f"{covered.mean():.0%}",
            duration(ours),
            f"{ours / theirs:.2f}x",
            f"{ours / spectral:.1f}x",
        ),
    ]


def run(data):
    learn([(item, item + 1) for item in range(50)])  # so that imports are not timed
    header = ["ids", "pairs", "largest difference", "intervals that hold the truth", "time"]
    yield table(
        [*header, "against `opt_pairwise`", "against `ilsr_pairwise`"], [row(*s) for s in SIZES]
    )
