"""A greedy search for a flipping sequence, in nets whose moves change several variables.

It extends `reason` to priorities and trade-offs: a variable only ever moves straight to its target.
Each variable that differs gets two turns, and on its turn takes the move that brings the most
variables to their targets. The test is sound but incomplete.
"""

import numpy as np

from logicpref.base.arrays import Bools, Codes, Ints
from logicpref.model.cpnet.move import Change, Family
from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.conditions import meets, rows_meeting
from logicpref.model.domain.space import Point
from logicpref.reasoning.proofs.forms import Steps


def greedy_steps(moves: Moves, better: Point, worse: Point) -> Steps | None:
    """Return a flipping sequence, or None. Try both parents first and children first."""
    differing = [x for x in moves.flips if better[x] != worse[x]]
    for turns in (differing + differing[::-1], differing[::-1] + differing):
        current = list(better)
        left = set(differing)
        steps = []
        for x in turns:
            if x in left and (changed := _widest_change(moves, x, current, worse, left)):
                steps.append(tuple([Change(y, worse[y]) for y in changed]))
                left.difference_update(changed)
                for y in changed:
                    current[y] = worse[y]
        if not left:
            return steps
    return None


def _widest_change(
    moves: Moves, x: int, current: list[int], worse: Point, left: set[int]
) -> list[int]:
    """Return the most variables that one move, which sets x, brings to their targets."""
    widest = [x] if moves.flips[x].allows(current, current[x], worse[x]) else []
    for family in moves.changing.get(x, ()):
        if x in family.sets and any(
            meets(worse, move.sets) and move.applies(current) for move in family.moves
        ):
            widest = max(widest, [*family.sets, *sorted(family.frees & left)], key=len)
    return widest


def greedy_rows(moves: Moves, better: Codes, worse: Codes) -> Bools:
    """Return the pairs that a greedy search proves entailed, in a net that has families.

    Unlike `greedy_steps`, it takes every move that applies, parents first and then back.
    """
    if not moves.families:
        return np.zeros(len(better), dtype=bool)
    current, target = better.T.copy(), worse.T.copy()
    for x in (*moves.flips, *reversed(list(moves.flips))):
        for family in moves.changing.get(x, ()):
            if x == family.sets[0]:
                rows = _rows_with_a_move(family, current, target)
                changed = np.ix_(np.array([*family.sets, *family.frees]), rows)
                current[changed] = target[changed]
        flipped = moves.flips[x].allows_rows(current, current[x], target[x])
        current[x, flipped] = target[x, flipped]
    return np.asarray((current == target).all(axis=0) & (better != worse).any(axis=1))


def _rows_with_a_move(family: Family, current: Codes, target: Codes) -> Ints:
    """Return the pairs in which a move of the family leads to the target's values.

    Both arrays have a row for each variable, and a column for each pair.
    """
    found = np.zeros(current.shape[1], dtype=bool)
    for move in family.moves:
        applies = rows_meeting(target.T, move.sets) & rows_meeting(current.T, move.needs)
        for conditions in move.unless:
            applies &= ~rows_meeting(current.T, conditions)
        found |= applies
    return np.flatnonzero(found)
