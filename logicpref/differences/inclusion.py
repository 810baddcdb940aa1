"""Finds pairs that one net entails and another does not, or shows that there are none.

The other net entails all that this one does just if it can match each single move by a flipping
sequence. Each group of moves, a variable's flips or a family, is checked by this loop:

1. SAT finds a step that is not yet known to be matched. If there is none, the group is done.
2. The other net is asked whether it entails that pair. If not, the pair is an example.
3. Otherwise its flipping sequence matches the same move in many more contexts. One clause rules
   those out, and the loop repeats.

The method is exact, but may need exponentially many rounds.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from logicpref.base.errors import GaveUpError, TooLargeError
from logicpref.base.masks import members
from logicpref.differences.reuse import Sequences
from logicpref.differences.unmatched import Pair, UnmatchedSteps
from logicpref.model.cpnet.flips.flips import Flips
from logicpref.model.cpnet.move import Change, Move, after
from logicpref.model.cpnet.net import Net
from logicpref.reasoning.consistency.cycles import find_cycle
from logicpref.reasoning.dominance.engines import steps_if_entailed
from logicpref.reasoning.dominance.sat.contexts import beyond_flips
from logicpref.solvers.deadline import Deadline


class ExtraPairs(NamedTuple):
    """Pairs that only the first net entails, keyed by the variables whose change they show.

    If there are no pairs, `complete` says that it is proved that none exist.
    """

    pairs: dict[tuple[int, ...], Pair]
    complete: bool


class Witness(NamedTuple):
    """A pair that only the first net entails, and the variables that it is `about`."""

    about: tuple[int, ...]
    pair: Pair


Search = Iterator[Witness | None]
"""Yields None after each step that turns out to be matched, and ends after the first example."""


def extra_pairs(
    net: Net, other: Net, within: Mapping[int, int], deadline: Deadline
) -> Iterator[ExtraPairs]:
    """Yield what is known so far, after each small piece of work. The nets share one space.

    Each group of moves gives at most one pair. The groups take turns, so that a hard one cannot
    hide an easy example. For the variables in `within`, only steps among those values are tried.
    """
    searches = deque(_searches(net, other, within, deadline))
    first_round = len(searches)
    pairs: dict[tuple[int, ...], Pair] = {}
    complete = True
    while searches and (first_round > 0 or not pairs):
        search = searches.popleft()
        first_round -= 1
        try:
            found = next(search)
        except StopIteration:
            continue
        except TooLargeError:
            complete = False
            continue
        if found is None:
            searches.append(search)
        else:
            pairs.setdefault(found.about, found.pair)
        yield ExtraPairs(pairs, complete=False)
    yield ExtraPairs(pairs, complete)


def _searches(
    net: Net, other: Net, within: Mapping[int, int], deadline: Deadline
) -> Iterator[Search]:
    same_classes = _has_no_new_class(net, other) and _has_no_new_class(other, net)
    for x, flips in net.moves.flips.items():
        if same_classes and net.rules_of[x] == other.rules_of[x]:
            continue
        if same_classes and not within:
            yield _search_flips(net, flips, other, deadline)
        else:
            yield _search(net, flips.moves, other, within, deadline)
    shared = {family.moves for family in other.moves.families} if same_classes else set()
    for family in net.moves.families:
        if family.moves not in shared:
            yield _search(net, family.moves, other, within, deadline)
    if not _has_no_new_class(net, other):
        yield _search_equivalents(net, other, deadline)


def _has_no_new_class(net: Net, other: Net) -> bool:
    """Return whether all values that are equally good in `other` are so in `net` too."""
    return all(other.classes.within(net.classes, x) for x in other.classes.variables)


def _search_flips(net: Net, flips: Flips, other: Net, deadline: Deadline) -> Search:
    """Compare a variable's rules in one SAT call, which decides it in an acyclic CP-net."""
    sizes, x = net.space.sizes, flips.variable
    if not flips.moves:
        return
    found = beyond_flips(sizes, flips.moves, other.moves.flips[x], deadline)
    if found is None:
        return
    better = tuple([found.context.get(y, 0) for y in range(len(sizes))])
    pair = Pair(better, after(better, (Change(x, found.target),)))
    if steps_if_entailed(other, *pair, deadline) is None:
        yield Witness((x,), pair)
    else:
        yield from _search(net, flips.moves, other, {}, deadline)


def _search(
    net: Net, moves: Sequence[Move], other: Net, within: Mapping[int, int], deadline: Deadline
) -> Search:
    if not moves:
        return
    unmatched = UnmatchedSteps(net, moves, other, within, deadline)
    sequences = Sequences(other, deadline)
    while (pair := unmatched.find()) is not None:
        steps = sequences.between(*pair)
        if steps is None:
            yield _simplified(net, moves[0], pair, other, deadline)
            return
        unmatched.match(other.moves.effect_of(other.classes.point(pair.better), steps))
        yield None


def _search_equivalents(net: Net, other: Net, deadline: Deadline) -> Search:
    """Look for an entailed pair that the other net finds equivalent.

    That net may match every move and still not entail such a pair, but only if it has a cycle.
    """
    yield None
    if find_cycle(other, deadline) is None:
        return
    matter = {x for part in net.moves.around(other.classes.variables, {}) for x in part.flips}
    choices = [range(size if x in matter else 1) for x, size in enumerate(net.space.sizes)]
    for better in product(*choices):
        equals = (members(values) for _, values in other.classes.equivalent_to(better))
        for worse in product(*equals):
            deadline.check()
            entailed = steps_if_entailed(net, better, worse, deadline) is not None
            about = tuple(x for x in other.classes.variables if better[x] != worse[x])
            yield Witness(about, Pair(better, worse)) if entailed else None


def _simplified(net: Net, move: Move, pair: Pair, other: Net, deadline: Deadline) -> Witness:
    """Undo the changes that the move need not make, wherever the pair stays an example."""
    better, worse = pair
    sets = tuple(x for x, _ in move.sets)
    freed = [x for x in range(len(better)) if better[x] != worse[x] and x not in sets]
    groups = [freed] if freed else []
    with suppress(GaveUpError):
        while groups:
            group = groups.pop()
            plainer = after(worse, tuple(Change(x, better[x]) for x in group))
            if steps_if_entailed(other, better, plainer, deadline) is None:
                worse = plainer
            elif len(group) > 1:
                groups += group[::2], group[1::2]
    changed = (x for x in net.classes.variables if better[x] != worse[x])
    within_classes = tuple(x for x in changed if net.classes.of(x, better[x]) >> worse[x] & 1)
    return Witness(within_classes or sets, Pair(better, worse))
