"""Has clingo check a proof, or work out transparent entailment. A fault is returned in words."""

from collections import Counter

from logicpref.model.masks import members
from logicpref.model.net import Net
from logicpref.model.space import Point
from logicpref.reasoning.asp.facts import (
    mentioned,
    pair_facts,
    require_groundable,
    rule_facts,
    rule_size,
)
from logicpref.reasoning.proofs import Regions, Steps
from logicpref.solvers.asp import answer_set
from logicpref.solvers.deadline import Deadline

_REGION_FAULTS = {
    "disagrees": "the fixed variable {} differs between the two outcomes",
    "returns": "the fixed variable {} can leave its value and return",
    "better_inside": "the better outcome is in an unreachable region",
    "worse_outside": "the worse outcome is in no unreachable region",
    "enters": "a flip of {} enters an unreachable region",
}


def steps_fault(
    net: Net, better: Point, worse: Point, steps: Steps, deadline: Deadline
) -> str | None:
    flips = [flip for (flip,) in steps]
    counts = Counter(x for x, _ in flips)
    lookups = {x: sum(counts[p] for p in (x, *mentioned(net, x))) for x in counts}
    require_groundable(sum(n * (len(net.rules_of[x]) + lookups[x]) for x, n in counts.items()))
    facts = [*rule_facts(net, counts), *pair_facts(better, worse)]
    facts += [f"flip({time},{x},{value})." for time, (x, value) in enumerate(flips, 1)]
    faults = answer_set(["rules", "check_flips"], facts, deadline)
    if faults is None:
        return None
    if faults["not_allowed"]:
        (time,) = min(faults["not_allowed"])
        return f"no rule allows flip {time} ({net.space.describe([flips[time - 1]])})"
    return f"the flips leave {net.space.names[min(faults['ends_wrong'])[0]]} at the wrong value"


def regions_fault(
    net: Net, better: Point, worse: Point, proof: Regions, deadline: Deadline
) -> str | None:
    limited = {x for region in proof.unreachable for x in region}
    require_groundable(
        sum(rule_size(net, x) * net.space.sizes[x] for x in proof.fixed)
        + sum(rule_size(net, x) + net.space.sizes[x] ** 2 for x in limited)
    )
    facts = [*rule_facts(net, limited.union(proof.fixed)), *pair_facts(better, worse)]
    facts += [f"fixed({number},{x})." for number, x in enumerate(proof.fixed)]
    for number, region in enumerate(proof.unreachable):
        facts.append(f"region({number}).")
        for x, values in region.items():
            facts.append(f"limits({number},{x}).")
            facts += [f"lists({number},{x},{value})." for value in members(values)]
    faults = answer_set(["rules", "check_regions"], facts, deadline)
    if faults is None:
        return None
    fault = next(name for name in _REGION_FAULTS if faults[name])
    return _REGION_FAULTS[fault].format(*(net.space.names[x] for x in faults[fault][0]))


def transparent(net: Net, better: Point, worse: Point, deadline: Deadline) -> bool | None:
    """Transparent entailment by its definition; None where that does not apply."""
    differing = [x for x, (a, b) in enumerate(zip(better, worse)) if a != b]
    require_groundable(2 * sum(len(net.rules_of[x]) for x in differing))
    facts = [*rule_facts(net, differing), *pair_facts(better, worse)]
    atoms = answer_set(["rules", "transparent"], facts, deadline) or {}
    return None if "cyclic" in atoms else "transparent" in atoms
