"""`diff`: what an edit changed in meaning, which is the set of pairs that are entailed."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Any, Literal

from logicpref.base.arguments import require_flags
from logicpref.base.errors import InputError, OutOfTimeError
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.base.phrases import listing
from logicpref.differences.inclusion import Surplus, surplus
from logicpref.differences.shared_abstraction import CommonGround, common_ground
from logicpref.differences.unmatched import Pair
from logicpref.model.domain.space import Outcome
from logicpref.model.domain.variable import AnyNumber
from logicpref.model.model import Model, require_model
from logicpref.reasoning.proofs.answers import Answer
from logicpref.reasoning.queries import entails
from logicpref.solvers.deadline import Deadline, Timeout, deadline_for

Inclusion = Literal["same", "more", "less", "different", "unknown"]

_EXAMPLES = 5  # each way: enough to see a pattern, and `changed` names the rest
_SEARCH_SHARE = 0.9  # of the time; the rest is for writing out the examples' proofs


@dataclass(frozen=True)
class Example:
    """A pair that just one of two models entails, with each model's answer and its proof."""

    better: Outcome
    worse: Outcome
    old: Answer
    new: Answer

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"old": self.old.to_json(), "new": self.new.to_json()}


@dataclass(frozen=True)
class Difference:
    """The new model entails the `same` pairs as the old, or `more`, `less` or `different` ones.

    `gained` and `lost` are a few examples. There may be some even if the relation is `unknown`.
    `changed` names the variables for which an example was found, listed or not.
    """

    relation: Inclusion
    gained: tuple[Example, ...]
    lost: tuple[Example, ...]
    changed: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "relation": self.relation,
            "gained": [example.to_json() for example in self.gained],
            "lost": [example.to_json() for example in self.lost],
            "changed": list(self.changed),
        }


def diff(
    old: Model, new: Model, *, timeout: Timeout = DEFAULT_TIMEOUT, verify: bool = False
) -> Difference:
    """Compare what two models entail. They must have the same variables and values, in any order.

    With `verify`, clingo checks both proofs of each example.
    """
    require_model(old, new)
    require_flags(verify=verify)
    deadline = deadline_for(timeout)
    _require_same_outcomes(old, new)
    ground = common_ground(old, new)
    space = ground.old.space
    gained, lost = _both_ways(ground, deadline.share(_SEARCH_SHARE))
    if space.numeric_domains:
        gained, lost = _real(gained, ground, old, deadline), _real(lost, ground, new, deadline)

    def examples(found: Surplus) -> tuple[Example, ...]:
        shown = []
        for pair in islice(found.pairs.values(), _EXAMPLES):
            better, worse = map(space.decode, pair)
            answers = (
                entails(model, better, worse, timeout=deadline.with_grace(), verify=verify)
                for model in (old, new)
            )
            shown.append(Example(better, worse, *answers))
        return tuple(shown)

    about = sorted({x for variables in (*gained.pairs, *lost.pairs) for x in variables})
    changed = [old.space.names[x] for x in about]
    return Difference(_relation(gained, lost), examples(gained), examples(lost), tuple(changed))


def _require_same_outcomes(old: Model, new: Model) -> None:
    for owner, model, other in (("the old model", old, new), ("the new model", new, old)):
        known = model.variables
        lacking = [f"the variable {name}" for name in other.variables if name not in known]
        for name, values in other.variables.items():
            own = known.get(name, values)
            if isinstance(values, AnyNumber) and not isinstance(own, AnyNumber):
                lacking.append(f"all numbers for {name}")
            elif not isinstance(own, AnyNumber):
                lacking += [f"{name} = {value}" for value in values if value not in own]
        if lacking:
            raise InputError(
                f"{owner} lacks {listing(lacking)}, so the two are about different outcomes. "
                "Declare the same variables and values in both.",
                code="unknown-name",
            )


def _real(found: Surplus, ground: CommonGround, other: Model, deadline: Deadline) -> Surplus:
    """The other model may need more numbers to match a step than the common ground has."""

    def is_refuted(pair: Pair) -> bool:
        better, worse = map(ground.old.space.decode, pair)
        answer = entails(other, better, worse, timeout=deadline.with_grace())
        return answer.verdict == "not_entailed"

    pairs = {about: pair for about, pair in found.pairs.items() if is_refuted(pair)}
    return Surplus(pairs, found.complete and ground.is_exhaustive and pairs == found.pairs)


def _both_ways(ground: CommonGround, deadline: Deadline) -> tuple[Surplus, Surplus]:
    """What is gained and what is lost. The two searches take turns."""
    old, new, within, _ = ground
    gained = lost = Surplus({}, complete=False)
    with suppress(OutOfTimeError):
        for more, less in zip_longest(
            surplus(new, old, within, deadline), surplus(old, new, within, deadline)
        ):
            gained, lost = more or gained, less or lost
    return gained, lost


def _relation(gained: Surplus, lost: Surplus) -> Inclusion:
    if not all(found.pairs or found.complete for found in (gained, lost)):
        return "unknown"
    if gained.pairs:
        return "different" if lost.pairs else "more"
    return "less" if lost.pairs else "same"
