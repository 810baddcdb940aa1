"""Each solver gets a pigeonhole or market-split problem, which it could not finish in hours."""

import os
import signal
import sys
import threading
from itertools import combinations

import numpy as np
import pytest

from logicpref.base.errors import OutOfTimeError
from logicpref.solvers import cpsat, interrupts
from logicpref.solvers.asp import answer_set
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.maxsat import best_model
from logicpref.solvers.sat import Sat

HOLES = 20
PIGEONS = [list(range(p * HOLES + 1, (p + 1) * HOLES + 1)) for p in range(HOLES + 1)]
APART = [[-a, -b] for hole in zip(*PIGEONS) for a, b in combinations(hole, 2)]


def sat(deadline):
    Sat(deadline, PIGEONS + APART).solve()


def asp(deadline):
    program = f"{{ in(P,1..{HOLES}) }} = 1 :- P = 0..{HOLES}. :- in(P,H), in(Q,H), P < Q."
    answer_set([], [program], deadline)


def maxsat(deadline):
    best_model(PIGEONS + APART, [([1], 1)], 1, deadline)


def maxsat_in_a_core(deadline):
    """The first core is easy to find, and hard to shrink."""
    first, second = (HOLES + 1) * HOLES + 1, (HOLES + 1) * HOLES + 2
    hard = [[-first, -second], *([-first, *c] for c in PIGEONS), *([-second, *c] for c in PIGEONS)]
    best_model(hard + APART, [([first], 1), ([second], 1)], 1, deadline)


def cp_sat(deadline):
    model = cpsat.library().CpModel()
    bits = [model.new_bool_var("") for _ in range(60)]
    for weights in np.random.default_rng(0).integers(100, size=(8, 60)).tolist():
        model.add(sum(w * bit for w, bit in zip(weights, bits)) == sum(weights) // 2)
    assert cpsat.minimise(model, bits, deadline) == (None, -np.inf)
    raise OutOfTimeError


cpsat.library()
SOLVERS = [sat, asp, maxsat, maxsat_in_a_core, cp_sat]


@pytest.mark.parametrize("solve", SOLVERS)
def test_a_deadline_stops_it(solve):
    with pytest.raises(OutOfTimeError):
        solve(Deadline(0.2))


@pytest.mark.parametrize("solve", SOLVERS)
def test_ctrl_c_stops_it_and_works_again(solve):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        for _ in range(2):
            threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
            with pytest.raises(KeyboardInterrupt):
                solve(Deadline(60))
    finally:
        signal.signal(signal.SIGINT, previous)


def test_ctrl_c_while_a_solver_is_freed_is_not_lost(monkeypatch):
    class Freed:
        def __del__(self):
            raise KeyboardInterrupt

    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)
    interrupts.watch.cache_clear()
    solver = Sat(Deadline())
    Freed()
    with pytest.raises(KeyboardInterrupt):
        solver.solve()
    assert solver.solve()


def test_a_slice_can_set_every_variable(monkeypatch):
    monkeypatch.setattr("logicpref.solvers.sat._SLICE_PROPAGATIONS", 100)
    assert Sat(Deadline(), [[v, v + 1] for v in range(1, 5000)]).attempt(slices=3)
