"""The prefilters for one pair, for rows of pairs and for all pairs, held against each other."""

import random
from itertools import product, starmap

import numpy as np
import pytest

import logicpref as lp
from logicpref.reasoning.prefilters.all_pairs import Prefilter, Refuter, surely_entailed
from logicpref.reasoning.prefilters.fixing import fix
from logicpref.reasoning.prefilters.greedy import greedy_rows, greedy_steps
from logicpref.reasoning.prefilters.ordering import ordering_query, ordering_rows
from logicpref.reasoning.prefilters.pair_sets import ItemValues, Pairs, every
from logicpref.reasoning.prefilters.transparent import differing, reason, reason_rows
from tests.oracle import Oracle
from tests.theories import EVERY_KIND, random_model


def by_bit_matrix(model, items):
    """Return which pairs are proved and which are refuted, in the order of `product`."""
    prefilter = Prefilter(model.net)
    values = ItemValues(np.array(items), {})
    pairs = Pairs(values, values)
    equivalent = every(starmap(pairs.related, enumerate(prefilter.alike)))
    proved = surely_entailed(prefilter, pairs, lp.Deadline()) & ~equivalent
    refuted = Refuter(prefilter, pairs).refuted(lp.Deadline()) | equivalent
    return (
        np.unpackbits(np.broadcast_to(bits, pairs.shape), axis=1, count=len(items)).ravel() > 0
        for bits in (proved, refuted)
    )


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_every_form_is_sound_and_the_forms_agree(kind, held_as):
    for seed in range(8):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind]))
        net, moves = oracle.net, oracle.net.moves
        items = list(map(net.classes.point, random.Random(seed).choices(oracle.points, k=12)))
        pairs = list(product(items, repeat=2))
        better, worse = map(np.array, zip(*pairs))
        entailed = np.array(list(starmap(oracle.entails, pairs)))

        transparent, greedy = reason_rows(net, better, worse), greedy_rows(moves, better, worse)
        misordered = ordering_rows(moves, better, worse)
        proved, refuted = by_bit_matrix(oracle.model, items)
        assert ((transparent | greedy | proved) <= entailed).all()
        assert not ((misordered | refuted) & entailed).any()
        assert (misordered <= refuted).all()
        if net.acyclic and not moves.families:
            assert (transparent <= proved).all()

        for at, (a, b) in enumerate(pairs):
            variables = differing(net, a, b)
            assert transparent[at] == bool(variables and reason(net, a, b, variables))
            assert misordered[at] == (ordering_query(moves, a, b) is not None)
            assert bool(greedy_steps(moves, a, b)) <= entailed[at]
            is_stuck = fix(moves, a, b).stuck is not None
            assert not (is_stuck and entailed[at])
            assert misordered[at] <= is_stuck
