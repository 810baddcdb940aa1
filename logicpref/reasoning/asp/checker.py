"""Has clingo check a proof, or work out transparent entailment. A fault is returned in words."""

from collections import Counter

from logicpref import limits
from logicpref.model.masks import members
from logicpref.model.net import Net
from logicpref.model.space import Point
from logicpref.reasoning.asp.facts import Facts
from logicpref.reasoning.proofs import Regions, Steps
from logicpref.solvers.asp import answer_set
from logicpref.solvers.deadline import Deadline

_REGION_FAULTS = {
    "disagrees": "the fixed variable {} differs between the two outcomes",
    "returns": "the fixed variable {} can leave its value and return",
    "better_inside": "the better outcome is in an unreachable region",
    "worse_outside": "the worse outcome is in no unreachable region",
    "enters": "a move that changes {} enters an unreachable region",
}


def equivalent(net: Net, better: Point, worse: Point) -> bool:
    facts = Facts(net)
    return facts.point(better) == facts.point(worse)


def steps_fault(
    net: Net, better: Point, worse: Point, steps: Steps, deadline: Deadline
) -> str | None:
    facts = Facts(net)
    changes = Counter(x for step in steps for x, _ in step)
    _require_groundable(
        sum(times * _lookups(net, facts, x, changes) for x, times in changes.items())
    )
    program = [*facts.about_moves(changes), *facts.about_pair(better, worse)]
    for time, step in enumerate(steps, 1):
        program.append(f"time({time}).")
        program += [f"gives({time},{x},{facts.value(x, value)})." for x, value in step]
    faults = answer_set(["rules", "moves", "check_steps"], program, deadline)
    if faults is None:
        return None
    if not faults["not_allowed"]:
        return f"the steps leave {net.space.names[min(faults['ends_wrong'])[0]]} at the wrong value"
    (time,) = min(faults["not_allowed"])
    step = steps[time - 1]
    what = "rule allows flip" if len(step) == 1 else "statement allows move"
    return f"no {what} {time} ({net.space.describe(step) or 'which changes nothing'})"


def _lookups(net: Net, facts: Facts, x: int, changes: Counter[int]) -> int:
    """What one change of a variable costs: its rules, and the history of all that they read."""
    return len(net.rules_of[x]) + sum(changes[other] for other in facts.influences(x) | {x})


def regions_fault(
    net: Net, better: Point, worse: Point, proof: Regions, deadline: Deadline
) -> str | None:
    facts, sizes = Facts(net), net.space.sizes
    limited = {x for region in proof.unreachable for x in region}
    size = sum(facts.rule_size(x) + sizes[x] ** 2 for x in facts.ruled(limited))
    held: set[int] = set()
    for x in proof.fixed:
        size += facts.moves_size(x, held) * sizes[x]
        held.add(x)
    _require_groundable(size)
    program = [*facts.about_moves(limited.union(proof.fixed)), *facts.about_pair(better, worse)]
    program += [f"fixed({number},{x})." for number, x in enumerate(proof.fixed)]
    for number, region in enumerate(proof.unreachable):
        program.append(f"region({number}).")
        for x, values in region.items():
            program.append(f"limits({number},{x}).")
            program += [f"lists({number},{x},{v})." for v in facts.values(x, members(values))]
    faults = answer_set(["rules", "moves", "check_regions"], program, deadline)
    if faults is None:
        return None
    fault = next(name for name in _REGION_FAULTS if faults[name])
    return _REGION_FAULTS[fault].format(*(net.space.names[x] for x in faults[fault][0]))


def transparent(net: Net, better: Point, worse: Point, deadline: Deadline) -> bool | None:
    """Transparent entailment by its definition; None where that does not apply."""
    facts = Facts(net)
    sides = zip(facts.point(better), facts.point(worse))
    differing = [x for x, (first, second) in enumerate(sides) if first != second]
    _require_groundable(2 * sum(len(net.rules_of[x]) for x in differing))
    program = [*facts.about_rules(differing), *facts.about_pair(better, worse)]
    atoms = answer_set(["rules", "transparent"], program, deadline) or {}
    return None if "cyclic" in atoms else "transparent" in atoms


def _require_groundable(size: int) -> None:
    limits.GROUND_RULES.check(size, "checking this proof")
