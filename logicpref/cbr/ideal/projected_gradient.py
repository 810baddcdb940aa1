"""Finds good blends by projected gradient steps, of the lengths of Barzilai and Borwein (1988)."""

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.cbr.ideal.relaxation import Blends, Nodes, Relaxation
from logicpref.solvers.deadline import Deadline

# A length of 4 is Newton's step for one variable at even odds, where the loss bends most.
_FIRST_LENGTH = 2.0
_LENGTHS = (0.2, 200.0)
_PROJECTION_ROUNDS = 2  # a third seldom empties another value
_LEAST_BETA_SCALE = 0.01  # of a variable's; beta has none of its own until some are settled
_TINY = 1e-200


def descended(
    relaxation: Relaxation, nodes: Nodes, surcharge: Floats, steps: int, deadline: Deadline
) -> Nodes:
    """Each variable pays its `surcharge` for being mixed. No solution does, so floors rise."""
    loss = relaxation.roughly()
    surcharge = surcharge / relaxation.weights.max()
    own_scale = (loss.weights.T @ loss.settled**2)[0]
    scale = Blends(own_scale + _LEAST_BETA_SCALE * loss.scales.mean(), loss.scales)
    beta_surcharge = (surcharge * (1 - 1 / loss.sizes)).sum()
    here, before = nodes.blends, None
    length = np.full(len(nodes.beta), _FIRST_LENGTH)
    for _ in range(steps):
        if deadline.passed:
            break
        plain = loss.gradient(loss.odds(here))
        slope = Blends(plain.beta + beta_surcharge * here.beta, plain.lean - surcharge * here.lean)
        if before:
            length = _length(_minus(here, before[0]), _minus(slope, before[1]), scale, length)
        before = here, slope
        step = Blends(length * slope.beta / scale.beta, length / scale.lean * slope.lean)
        here = _projected(_minus(here, step), loss, nodes, scale)
    return nodes._replace(beta=here.beta, lean=here.lean)


def _minus(first: Blends, second: Blends) -> Blends:
    return Blends(first.beta - second.beta, first.lean - second.lean)


def _length(moved: Blends, turned: Blends, scale: Blends, last: Floats) -> Floats:
    """One over how much the loss bent along the last step."""
    distance = scale.beta * moved.beta**2 + (scale.lean * moved.lean**2).sum(axis=(0, 1))
    bend = moved.beta * turned.beta + (moved.lean * turned.lean).sum(axis=(0, 1))
    return np.where(bend > _TINY, np.clip(distance / np.maximum(bend, _TINY), *_LENGTHS), last)


def _projected(spec: Blends, loss: Relaxation, nodes: Nodes, scale: Blends) -> Blends:
    """The nearest blends in which no amount is negative.

    A value that is wished below 0 is left empty, and the variable's other values share the shift.
    A larger beta makes the shifts smaller, so it is chosen along with them.
    """
    beta, shift = spec.beta.clip(nodes.low, nodes.high), np.zeros(1)
    for _ in range(_PROJECTION_ROUNDS):
        is_empty = (spec.lean + shift < -beta / loss.sizes) & loss.exists
        empty = is_empty.sum(axis=0)
        others = np.maximum(loss.sizes - empty, 1)
        shift_at_zero = (spec.lean * is_empty).sum(axis=0) / others
        shift_per_beta = empty / (loss.sizes * others)
        pull = scale.beta * spec.beta - (scale.lean * shift_at_zero).sum(axis=0)
        stiffness = scale.beta + (scale.lean * shift_per_beta).sum(axis=0)
        beta = (pull / stiffness).clip(nodes.low, nodes.high)
        shift = shift_at_zero + shift_per_beta * beta
    lean = np.maximum(spec.lean + shift, -beta / loss.sizes) * loss.exists
    return Blends(beta, lean - lean.sum(axis=0) / loss.sizes * loss.exists)
