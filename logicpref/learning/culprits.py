"""When no net fits: comparisons without which one does."""

from contextlib import suppress

import numpy as np

from logicpref.learning.exact import learn_exact
from logicpref.learning.noisy import learn_noisy
from logicpref.learning.rulebook import net_of
from logicpref.model.arrays import Ints
from logicpref.model.comparisons import Comparisons
from logicpref.model.space import Space
from logicpref.reasoning.transparent import reason_rows
from logicpref.solvers.deadline import Deadline, OutOfTimeError

_SECONDS = 20
_RETRIED = 60


def culprits(space: Space, data: Comparisons, max_parents: int, deadline: Deadline) -> Ints:
    """Start from all that the noisy learner's net fails to entail, and put back what fits."""
    deadline = Deadline(min(deadline.remaining, _SECONDS))
    net = net_of(space, learn_noisy(space, data, max_parents, deadline.share(0.5)).fits, guess=True)
    kept = reason_rows(net, data.better, data.worse)
    contradicted = reason_rows(net, data.worse, data.better)
    suspects = sorted(np.flatnonzero(~kept).tolist(), key=contradicted.__getitem__)
    with suppress(OutOfTimeError):
        for row in suspects if len(suspects) <= _RETRIED else []:
            trial = kept.copy()
            trial[row] = True
            kept[row] = learn_exact(space, data[trial], max_parents, deadline) is not None
    return np.flatnonzero(~kept)
