"""Has clingo check a proof, or decide transparent entailment from its definition.

Each checking program has an answer set exactly if the proof has a fault. The functions here return
that fault in words, or None if the proof holds. Only the statements about the variables that a
proof names are grounded. Grounding cannot be interrupted, so its size is estimated first, and
`LimitError` is raised if it is too large.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from logicpref.base import limits
from logicpref.base.errors import LimitError
from logicpref.base.masks import members
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Point
from logicpref.reasoning.asp.automata import about_automata, product_size
from logicpref.reasoning.asp.facts import Facts
from logicpref.reasoning.asp.reachability import can_walk, walk
from logicpref.reasoning.automata.elimination import Automata
from logicpref.reasoning.proofs.forms import Counts, Refutation, Regions, Steps, Walked
from logicpref.solvers.asp import Atoms, answer_set
from logicpref.solvers.deadline import Deadline

_FAULTS = {
    "disagrees": "the fixed variable {} differs between the two outcomes",
    "returns": "the fixed variable {} can leave its value and return",
    "better_inside": "the better outcome is in an unreachable region",
    "worse_outside": "the worse outcome is in no unreachable region",
    "enters": "a move that changes {} enters an unreachable region",
    "uncountable": "{} cannot be counted: it is a number, or not only flips change it",
    "too_tight": "the bound on the changes of {} does not follow from those before it",
    "leaves_room": "the last bound leaves room for the changes that are needed",
}
_RULES_PER_STEP = 100  # a step takes about as much time and memory as so many ground rules


def equivalent(net: Net, better: Point, worse: Point) -> bool:
    """Return whether two outcomes differ only within classes of equally good values."""
    facts = Facts(net)
    return facts.point(better) == facts.point(worse)


def steps_fault(
    net: Net, better: Point, worse: Point, steps: Steps, deadline: Deadline
) -> str | None:
    """Return why the steps do not lead from `better` to `worse`, or None if they do."""
    facts = Facts(net)
    changes = Counter(x for step in steps for x, _ in step)
    _require_groundable(sum(times * _lookups(net, facts, x) for x, times in changes.items()))
    program = [*facts.about_moves(changes), *facts.about_pair(better, worse)]
    program += _about_steps(facts, better, steps)
    faults = answer_set(["rules", "moves", "check_steps"], program, deadline)
    if faults is None:
        return None
    if not faults["not_allowed"]:
        return f"the steps leave {net.space.names[min(faults['ends_wrong'])[0]]} at the wrong value"
    (time,) = min(faults["not_allowed"])
    step = steps[time - 1]
    what = "rule allows flip" if len(step) == 1 else "statement allows move"
    return f"no {what} {time} ({net.space.describe(step) or 'which changes nothing'})"


def _lookups(net: Net, facts: Facts, x: int) -> int:
    """Estimate the ground rules for one change: its rules, and the values that they read."""
    return _RULES_PER_STEP + len(net.rules_of[x]) + len(facts.influences(x))


def _about_steps(facts: Facts, start: Point, steps: Steps) -> Iterator[str]:
    """Yield the steps, and for how long each variable keeps each value that they give it."""
    values, since = list(facts.point(start)), [0] * len(start)
    for time, step in enumerate(steps, 1):
        yield f"time({time})."
        for x, value in step:
            yield f"keeps({x},{values[x]},{since[x]},{time})."
            values[x], since[x] = facts.value(x, value), time + 1
            yield f"gives({time},{x},{values[x]})."
    for x, value in enumerate(values):
        yield f"keeps({x},{value},{since[x]},{len(steps)}).ends({x},{value})."
    # With as many states to a block as variables, the index is no larger than the steps.
    yield f"block({len(start)})."


def refutation_fault(
    net: Net, better: Point, worse: Point, proof: Refutation, deadline: Deadline
) -> str | None:
    """Return why the proof does not refute `better > worse`, or None if it does."""
    facts = Facts(net)
    if isinstance(proof, Regions):
        named = {x for region in proof.unreachable for x in region}
        size = sum(facts.rule_size(x) + net.space.sizes[x] ** 2 for x in facts.ruled(named))
        claim = _Claim(["check_regions"], _about_regions(facts, proof), named, size)
    elif isinstance(proof, Counts):
        named = set(dict(proof.bounds))
        size = sum(_examining(net, facts, x) for x, _ in proof.bounds)
        claim = _Claim(["check_counts"], _about_counts(net, facts, proof), named, size)
    else:
        claim = _Claim([], [], set(), 0)
    faults = _faults(net, facts, (better, worse), proof.fixed, claim, deadline)
    if faults is not None:
        fault = next(name for name in _FAULTS if faults[name])
        return _FAULTS[fault].format(*(net.space.names[x] for x in faults[fault][0]))
    if isinstance(proof, Walked):
        return _walk_fault(net, facts, facts.point(better), facts.point(worse), proof, deadline)
    return None


def automata_hold(
    net: Net, pair: tuple[Point, Point], fixed: list[int], automata: Automata, deadline: Deadline
) -> bool:
    """Return whether these automata refute the pair. False does not mean that it is entailed."""
    facts = Facts(net)
    size = product_size(net, facts, fixed, automata)
    size += sum(_examining(net, facts, x) for x in automata)
    program = about_automata(net, facts, fixed, automata)
    claim = _Claim(["check_automata"], program, set(automata), size)
    return _faults(net, facts, pair, fixed, claim, deadline) is None


class _Claim(NamedTuple):
    """What a refutation adds to its fixed variables, and an estimate of its ground rules."""

    encodings: list[str]
    facts: Iterable[str]
    variables: set[int]
    size: int


def _faults(
    net: Net,
    facts: Facts,
    pair: tuple[Point, Point],
    fixed: list[int],
    claim: _Claim,
    deadline: Deadline,
) -> Atoms | None:
    """Return an answer set that shows a fault in the fixed variables or the claim, or None."""
    size = claim.size
    held: set[int] = set()
    for x in fixed:
        size += facts.moves_size(x, held) * net.space.sizes[x]
        held.add(x)
    _require_groundable(size)
    program = [*claim.facts, *facts.about_moves(claim.variables | held), *facts.about_pair(*pair)]
    program += [f"fixed({number},{x})." for number, x in enumerate(fixed)]
    return answer_set(["rules", "moves", "check_fixed", *claim.encodings], program, deadline)


def _examining(net: Net, facts: Facts, x: int) -> int:
    """Estimate the ground rules that follow all the moves of one variable."""
    return facts.moves_size(x) * net.space.sizes[x] + net.space.sizes[x] ** 3


def _about_regions(facts: Facts, proof: Regions) -> Iterator[str]:
    for number, region in enumerate(proof.unreachable):
        yield f"region({number})."
        for x, values in region.items():
            yield f"limits({number},{x})."
            yield from (f"lists({number},{x},{v})." for v in facts.values(x, members(values)))


def _about_counts(net: Net, facts: Facts, proof: Counts) -> Iterator[str]:
    """Yield the facts, but refuse bounds whose sums would silently overflow in clingo."""
    totals: Counter[int] = Counter()
    for x, bound in proof.bounds:
        totals[x] += abs(bound)
    for number, (x, bound) in enumerate(proof.bounds, len(proof.fixed)):
        inflow = sum(totals[parent] for parent in facts.parents(x))
        limits.ASP_INTEGERS.check(abs(bound) + (inflow + 1) * net.space.sizes[x], "this proof")
        yield f"counted({number},{x},{bound})."


def _walk_fault(
    net: Net, facts: Facts, better: Point, worse: Point, proof: Walked, deadline: Deadline
) -> str | None:
    """Repeat the search. Variables that are neither walked nor fixed may change at will."""
    walked = set(proof.walked).difference(proof.fixed)
    ruled = facts.ruled(walked)
    read = ruled.union(*map(facts.influences, walked), *map(facts.parents, ruled))
    sizes = {x: net.space.sizes[x] for x in sorted(read.difference(proof.fixed))}
    if not can_walk(facts, sizes, ruled.intersection(sizes)):
        raise LimitError("there are too many outcomes for clingo to walk them again.")
    program = [*facts.about_moves(walked), *(f"roams({x})." for x in sizes if x not in walked)]
    program += [f"stays({x},{better[x]})." for x in proof.fixed]
    if "seen" in walk(program, sizes, better, worse, deadline):
        return None
    return "moves take the walked variables to the values of the worse outcome"


def transparent(net: Net, better: Point, worse: Point, deadline: Deadline) -> bool | None:
    """Decide transparent entailment by its definition, or None where that does not apply."""
    facts = Facts(net)
    sides = zip(facts.point(better), facts.point(worse))
    differing = [x for x, (first, second) in enumerate(sides) if first != second]
    _require_groundable(2 * sum(len(net.rules_of[x]) for x in differing))
    program = [*facts.about_rules(differing), *facts.about_pair(better, worse)]
    atoms = answer_set(["rules", "transparent"], program, deadline) or {}
    return None if "cyclic" in atoms else "transparent" in atoms


def _require_groundable(size: int) -> None:
    limits.GROUND_RULES.check(size, "checking this proof")
