"""The public `diff`: how an edit changed a model's meaning, which is the pairs that it entails.

The searches for gained and for lost pairs take turns. Each example is then put to both models as an
ordinary query, so that it comes with two proofs. A relation other than "unknown" is exact.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice, zip_longest
from typing import Any, Literal

from logicpref.base.arguments import require_flags
from logicpref.base.errors import InputError, OutOfTimeError
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.base.phrases import listing
from logicpref.differences.inclusion import ExtraPairs, extra_pairs
from logicpref.differences.shared_abstraction import SharedAbstraction, shared_abstraction
from logicpref.differences.unmatched import Pair
from logicpref.model.domain.space import Outcome
from logicpref.model.domain.variable import AnyNumber
from logicpref.model.model import Model, require_model
from logicpref.model.transform.units import converted_to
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
        """Return the example as plain data."""
        return vars(self) | {"old": self.old.to_json(), "new": self.new.to_json()}


@dataclass(frozen=True)
class Difference:
    """How the pairs that a new model entails relate to those that an old one does.

    Attributes:
        relation: The new model entails the "same" pairs, "more", "less" or "different" ones. It is
            "unknown" if the search gave up.
        gained: A few pairs that only the new model entails. Each has `better` and `worse`, and the
            answers of the `old` and the `new` model. There may be some even if the relation is
            unknown.
        lost: A few pairs that only the old model entails, in the same form.
        changed: The variables for which an example was found, whether it is listed or not.

    Example:
        >>> import logicpref as lp
        >>> wines = {"wine": ["red", "white"]}
        >>> old = lp.build(wines, [lp.Prefer("wine", ["red", "white"])])
        >>> new = lp.build(wines, [lp.Prefer("wine", ["white", "red"])])
        >>> difference = lp.diff(old, new)
        >>> difference.changed, difference.lost[0].better
        (('wine',), {'wine': 'red'})
    """

    relation: Inclusion
    gained: tuple[Example, ...]
    lost: tuple[Example, ...]
    changed: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        """Return the difference as plain data."""
        return {
            "relation": self.relation,
            "gained": [example.to_json() for example in self.gained],
            "lost": [example.to_json() for example in self.lost],
            "changed": list(self.changed),
        }


def diff(
    old: Model, new: Model, *, timeout: Timeout = DEFAULT_TIMEOUT, verify: bool = False
) -> Difference:
    """Compare the pairs that two models entail.

    Args:
        old: The model before an edit.
        new: The model after it. It must have the same variables and values, in any order.
        timeout: Seconds, a `Deadline`, or None for no limit.
        verify: Whether clingo checks both proofs of each example.

    Returns:
        A `Difference`, with examples of what was gained and lost.

    Raises:
        InputError: One model lacks a variable or a value of the other.
        CrossCheckError: clingo rejects a proof, which is a bug in logicpref.

    Example:
        >>> import logicpref as lp
        >>> wines = {"wine": ["red", "white", "rose"]}
        >>> old = lp.build(wines, [lp.Prefer("wine", ["red", "white"])])
        >>> new = lp.build(wines, [lp.Prefer("wine", ["red", "white", "rose"])])
        >>> lp.diff(old, new).relation
        'more'
    """
    require_model(old, new)
    require_flags(verify=verify)
    deadline = deadline_for(timeout)
    _require_same_outcomes(old, new)
    new = converted_to(new, old.units)
    shared = shared_abstraction(old, new)
    space = shared.old.space
    gained, lost = _both_directions(shared, deadline.share(_SEARCH_SHARE))

    @cache
    def answer(pair: Pair, *, of_new: bool) -> Answer:
        better, worse = map(space.decode, pair)
        model = new if of_new else old
        return entails(model, better, worse, timeout=deadline.with_grace(), verify=verify)

    if space.numeric_domains:
        gained = _confirmed(gained, shared, partial(answer, of_new=False))
        lost = _confirmed(lost, shared, partial(answer, of_new=True))

    def examples(found: ExtraPairs) -> tuple[Example, ...]:
        return tuple(
            Example(
                space.decode(pair.better),
                space.decode(pair.worse),
                answer(pair, of_new=False),
                answer(pair, of_new=True),
            )
            for pair in islice(found.pairs.values(), _EXAMPLES)
        )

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


def _confirmed(
    found: ExtraPairs, shared: SharedAbstraction, answer_of_other: Callable[[Pair], Answer]
) -> ExtraPairs:
    """Keep the examples that the other model also refutes over the real numbers.

    It may need more numbers to match a step than the shared abstraction has.
    """
    pairs = {
        about: pair
        for about, pair in found.pairs.items()
        if answer_of_other(pair).verdict == "not_entailed"
    }
    return ExtraPairs(pairs, found.complete and shared.is_exhaustive and pairs == found.pairs)


def _both_directions(
    shared: SharedAbstraction, deadline: Deadline
) -> tuple[ExtraPairs, ExtraPairs]:
    """Return the pairs that are gained and those that are lost. The searches take turns."""
    old, new, within, _ = shared
    gained = lost = ExtraPairs({}, complete=False)
    with suppress(OutOfTimeError):
        for more, less in zip_longest(
            extra_pairs(new, old, within, deadline), extra_pairs(old, new, within, deadline)
        ):
            gained, lost = more or gained, less or lost
    return gained, lost


def _relation(gained: ExtraPairs, lost: ExtraPairs) -> Inclusion:
    if not all(found.pairs or found.complete for found in (gained, lost)):
        return "unknown"
    if gained.pairs:
        return "different" if lost.pairs else "more"
    return "less" if lost.pairs else "same"
