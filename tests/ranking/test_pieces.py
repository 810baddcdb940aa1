import random

import pytest

import logicpref as lp
from logicpref.ranking import pieces
from logicpref.ranking.dominance import unpacked
from tests.against_oracle import hold_rank
from tests.oracle import Oracle
from tests.theories import EVERY_KIND, random_model


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_the_pieces_of_a_whole_net_refute_just_what_brute_force_does(kind, monkeypatch):
    monkeypatch.setattr(pieces, "_ITEMS_AT_ONCE", 16)
    for seed in range(3):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind] | {"variables": 4}))
        net, points = oracle.model.net, random.Random(seed).choices(oracle.points, k=21)
        items = net.classes.rows(net.space.stack(points))
        refuted = 0
        for piece in net.moves.around(net.moves.flips, {}):
            refuted |= pieces.unreachable_pairs(piece, items, lp.Deadline())
        assert unpacked(refuted, len(points)).tolist() == [
            [not oracle.entails(a, b) and oracle.plain(a) != oracle.plain(b) for b in points]
            for a in points
        ]


@pytest.mark.parametrize("limit", ["_MOST_STATES", "_MOST_STEPS", "_MOST_SWEEPS"])
def test_a_piece_that_is_too_large_leaves_its_pairs_to_the_search(limit, monkeypatch):
    monkeypatch.setattr(pieces, limit, 1)
    oracle = Oracle(random_model(0, sizes=[3], variables=4))
    hold_rank(oracle, random.Random(0).sample(oracle.points, 40))
