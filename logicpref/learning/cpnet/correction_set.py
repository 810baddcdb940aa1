"""When no CP-net fits, finds a correction set: comparisons without which one does.

The set is only used to word a `NoFitError`. It is found by a heuristic, so it need not be the
smallest. If it is small and time suffices, each of its members has been tried back in once.
"""

from contextlib import suppress

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.base.errors import OutOfTimeError
from logicpref.learning.cpnet.evidence import Observed
from logicpref.learning.cpnet.exact import learn_exact
from logicpref.learning.cpnet.noisy import learn_noisy, tally
from logicpref.model.domain.space import Space
from logicpref.model.parts.comparisons import Comparisons
from logicpref.solvers.deadline import Deadline

_SECONDS = 20  # this only words an error, which nobody should wait minutes for
_NOISY_SHARE = 0.5  # of the time; the other half is left for shrinking the set
_RETRIED = 60  # each is a whole run of the exact learner; with more, the data is simply noisy


def correction_set(space: Space, data: Comparisons, max_parents: int, deadline: Deadline) -> Ints:
    """Start from the rows that the noisy learner's net contradicts, and put back those that fit."""
    deadline = deadline.within(_SECONDS)
    noisy = learn_noisy(space, data, max_parents, deadline.share(_NOISY_SHARE))
    _, contradicts = tally(noisy.fits, len(data))
    kept = (contradicts == 0) & ~Observed.from_comparisons(data).is_equivalent
    removed = sorted(np.flatnonzero(~kept).tolist(), key=contradicts.__getitem__)
    with suppress(OutOfTimeError):
        for row in removed if len(removed) <= _RETRIED else []:
            trial = kept.copy()
            trial[row] = True
            kept[row] = learn_exact(space, data[trial], max_parents, deadline) is not None
    return np.flatnonzero(~kept)
