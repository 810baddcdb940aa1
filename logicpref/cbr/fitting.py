"""Fits retrieval and the vote's neighbourhoods to the evidence of some cases.

Both the case base and the agents of the study use these steps, so that the study measures what
`recommend` does.
"""

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.cbr.retrieval import Retriever, nearest
from logicpref.cbr.vote.neighbourhoods import DECAYS, LeftOut, candidate_ks, kernel_weights
from logicpref.cbr.vote.posteriors import normalised
from logicpref.cbr.vote.vote import Evidence, Voter
from logicpref.solvers.deadline import Deadline

_MOST_LEFT_OUT = 600  # cases; an interval's coverage is then known to within two points


def targets_of(voter: Voter, evidence: Evidence) -> Floats:
    """Return each case's expected ideal solution as a vector.

    The squared Euclidean distance between two listed solutions' vectors is their Hamming distance.
    A number is its normal score, scaled to have the same mean distance as the number itself.
    """
    distance, grid = voter.listed, voter.listed.grid
    space = grid.extended
    listed = normalised(space, voter.prior * evidence.likelihoods) / np.sqrt(2)
    for x, steps in distance.steps.items():
        # This is classical multidimensional scaling, which is exact for a path or a tree.
        centring = np.eye(len(steps)) - 1 / len(steps)
        sizes, axes = np.linalg.eigh(-centring @ steps @ centring / steps.max())
        listed[:, grid.block(x)] @= axes * np.sqrt(sizes.clip(0))
    for x, prior, own in zip(grid.cells, voter.number_priors, voter.of_numbers(evidence)):
        apart = prior.chances @ np.abs(prior.points[:, np.newaxis] - prior.points) @ prior.chances
        listed[:, space.offsets[x]] = prior.expected_scores(own) * np.sqrt(apart / 2)
    return np.asarray(listed * np.sqrt(distance.weights[space.owners] / distance.total))


def left_out_of(retriever: Retriever, cases: Ints, counts: Floats, deadline: Deadline) -> LeftOut:
    """Return some of these cases, each with its nearest others. All are positions in `cases`.

    A case's neighbours are found under weights that were learned without it, or else they would
    seem to predict it better than they can predict a new problem.
    """
    among, ks = retriever.among(cases), candidate_ks(len(cases))
    most = min(ks[-1], len(cases) - 1)
    chosen = np.arange(0, len(cases) if most else 0, -(-len(cases) // _MOST_LEFT_OUT))
    others, distances = np.empty((len(chosen), most), dtype=int), np.empty((len(chosen), most))
    for row, at in enumerate(chosen):
        deadline.check()
        among.weights = retriever.held_out_weights.get(cases[at], retriever.weights)
        to_all = among.distances(among.cases.values[at])
        to_all[at] = np.inf
        others[row] = nearest(to_all, most)
        distances[row] = to_all[others[row]]
    weights = np.zeros((len(chosen), len(ks), len(DECAYS), most), dtype=np.float32)
    for column, k in enumerate(ks if most else ()):
        weights[:, column, :, :k] = kernel_weights(distances[:, :k], counts[others[:, :k]])
    return LeftOut(ks, chosen, others, weights, counts)
