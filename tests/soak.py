"""python -m tests.soak [QUERIES]: every engine against brute force, on ever new small theories."""

import math
import random
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import logicpref as lp
from logicpref.base import limits
from logicpref.feasibility import feasibility
from logicpref.model.cpnet.flips import compiling
from logicpref.optimize import lexicographic
from logicpref.reasoning.consistency import cycles
from logicpref.reasoning.dominance.sat import cached_bmc
from tests.against_oracle import ask, edited, hold_best, hold_consistency, hold_diff, hold_rank
from tests.number_oracle import (
    hold_answer,
    hold_number_consistency,
    hold_number_rank,
    number_theory,
)
from tests.oracle import Oracle
from tests.theories import KINDS, THEORIES, random_model

FIRST_SEED = 1_000  # the tests use those below
KINDS_IN_TURN = [*THEORIES.items(), *THEORIES.items(), *KINDS.items()]
QUERIES = {"auto": 200, "sat": 60, "ordering": 20, "reason": 10, "asp": 2}
VERIFIED = 4
SUITS_A_TABLE = compiling._suits_a_table
SWEEP_LITERALS = limits.SWEEP_LITERALS


def soak(seed):
    name, kind = KINDS_IN_TURN[seed % len(KINDS_IN_TURN)]
    compiling._suits_a_table = SUITS_A_TABLE if seed % 2 else lambda *_: False
    # Small knots too must sometimes go the way of large ones.
    lexicographic._LARGEST_COMPONENT = cycles._QUICK_TO_ENUMERATE = 0 if seed % 7 < 3 else 2**12
    feasibility._WIDE_COUNT = 4 if seed % 5 < 2 else 20
    # Small nets seldom outlast SAT, so it must sometimes leave them to the other searches.
    without_sat = seed % 11 < 3
    limits.SWEEP_LITERALS = 0 if without_sat else SWEEP_LITERALS
    cached_bmc._MOST_VARIABLES = 0 if without_sat else 100
    oracle = Oracle(random_model(seed, **kind, constraints=seed % 4, budget=seed % 3 == 0))
    done = Counter(theories=1)
    try:
        for number, (engine, queries) in enumerate(QUERIES.items()):
            for at, (a, b) in enumerate(oracle.pairs(seed + number, queries)):
                answer = ask(oracle, a, b, engine=engine, verify=engine == "sat" and at < VERIFIED)
                assert answer.verdict != "unknown" or engine not in ("auto", "sat")
                done.update(
                    ["queries", answer.verdict, *["checked by clingo"] * bool(answer.verified)]
                )
                done["decided by automata"] += answer.method == "automata"
        limits.SWEEP_LITERALS = SWEEP_LITERALS
        hold_best(oracle, {})
        hold_rank(oracle, random.Random(seed).choices(oracle.points, k=12))
        consistent = hold_consistency(oracle).consistent
        assert consistent is not None
        done["inconsistent theories"] += not consistent
        if len(oracle.points) <= 150 and oracle.model.rules:
            hold_diff(oracle.model, edited(oracle.model, seed))
            done["diffs"] += 1
    except Exception as error:
        raise AssertionError(f"seed {seed}, kind {name}:\n{lp.dumps(oracle.model)}") from error
    return done + soak_numbers(seed) if seed % 4 == 0 else done


def soak_numbers(seed):
    theory, done = number_theory(seed // 4), Counter({"theories with numbers": 1})
    try:
        for at, (a, b) in enumerate(theory.pairs(40)):
            answer = hold_answer(theory, a, b, engine=["auto", "sat"][at % 2], verify=at < VERIFIED)
            assert answer.verdict != "unknown"
            done["queries with numbers"] += 1
        hold_number_rank(theory, 10)
        done["unknown consistencies"] += hold_number_consistency(theory) is None
    except Exception as error:
        raise AssertionError(f"seed {seed}:\n{theory.text()}") from error
    return done


def main():
    wanted = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    seeds = range(FIRST_SEED, FIRST_SEED + math.ceil(wanted / sum(QUERIES.values())))
    with ProcessPoolExecutor() as pool:
        done = sum(pool.map(soak, seeds, chunksize=5), Counter())
    print("No disagreement:", ", ".join(f"{number:,} {what}" for what, number in done.items()))


if __name__ == "__main__":
    main()
