"""`why` and its result."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, Literal

from logicpref.base.errors import InputError
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.base.phrases import suggest
from logicpref.catalogue.items import Catalogue, Items, filled, items_by_name
from logicpref.explain.suggestions import settlements, sides_of
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.domain.numbers import Value
from logicpref.model.domain.space import Outcome, OutcomeLike
from logicpref.model.model import Model, require_model
from logicpref.model.parts.totals import totals_of_rows
from logicpref.model.transform.given import Given, conditioned_on, fixed_by
from logicpref.reasoning.proofs.answers import Answer
from logicpref.reasoning.proofs.forms import Proof
from logicpref.reasoning.queries import entails
from logicpref.solvers.deadline import Timeout, deadline_for
from logicpref.tables.results import Columns, Tabular

Relationship = Literal["better", "worse", "equivalent", "incomparable", "cycle", "unknown"]
Side = Literal["first", "second"]

_RELATIONSHIPS: dict[tuple[str, str], Relationship] = {
    ("entailed", "not_entailed"): "better",
    ("not_entailed", "entailed"): "worse",
    ("entailed", "entailed"): "cycle",
    ("not_entailed", "not_entailed"): "incomparable",
}


@dataclass(frozen=True)
class Explanation(Tabular):
    """The result of `why`: how the `first` outcome stands to the `second`.

    Attributes:
        relation: `better`, `worse`, `equivalent`, `incomparable`, `cycle` if both are entailed,
            or `unknown`.
        pros, cons: The variables whose rules favour the first outcome, and the second.
        unranked: The other variables that differ. Equally good values are in none of the three.
        proof: That of `second > first` if the relation is `worse`, and else of `first > second`.
        settle: For an incomparable pair, statements that would each decide it and keep the model
            consistent, the weakest first.
        favours: For each of those, whether the `first` or the `second` would win.
        timed_out: Whether the search for such statements was cut short.
        first, second: The two outcomes.
        names: Their names, where they were given by name.
        forbidden_by: For each of the two, the constraints that it violates.
        totals: For each of the two, the amount of each total.
        forward, backward: The answers to `first > second` and to its reverse.
        model: The model that was asked.

    Example:
        >>> import logicpref as lp
        >>> rules = [lp.Prefer("price", "lower"), lp.Prefer("ram", "higher")]
        >>> found = lp.why(lp.build({"price": float, "ram": float}, rules), [500, 8], [900, 32])
        >>> found.relation, found.pros, found.cons
        ('incomparable', ('price',), ('ram',))
        >>> "priority price > ram" in found.settle
        True
    """

    relation: Relationship
    pros: tuple[str, ...]
    cons: tuple[str, ...]
    unranked: tuple[str, ...]
    proof: Proof | None
    settle: tuple[str, ...]
    favours: tuple[Side, ...]
    timed_out: bool
    first: Outcome
    second: Outcome
    names: tuple[str | None, str | None]
    forbidden_by: tuple[tuple[str, ...], tuple[str, ...]]
    totals: tuple[Mapping[str, Value], Mapping[str, Value]]
    forward: Answer = field(repr=False)
    backward: Answer = field(repr=False)
    model: Model = field(repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        """Return its fields, but for the model, as a dict that JSON can hold."""
        record = {name: value for name, value in vars(self).items() if name != "model"}
        return record | {
            **{name: list(value) for name, value in record.items() if isinstance(value, tuple)},
            "proof": self.proof.to_json() if self.proof else None,
            "forbidden_by": list(map(list, self.forbidden_by)),
            "forward": self.forward.to_json(),
            "backward": self.backward.to_json(),
        }

    def _columns(self) -> Columns:
        sides = dict.fromkeys(self.pros, "first") | dict.fromkeys(self.cons, "second")
        return [
            ("variable", list(self.first)),
            ("first", list(self.first.values())),
            ("second", list(self.second.values())),
            ("speaks_for", list(map(sides.get, self.first))),
        ]

    def _repr_html_(self) -> str:
        from logicpref.views.notebook import explanation_html

        return explanation_html(self)


def why(
    model: Model,
    first: OutcomeLike,
    second: OutcomeLike,
    *,
    items: Items | None = None,
    given: Given | None = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    verify: bool = False,
) -> Explanation:
    """Compare two outcomes both ways, and say what speaks for each.

    Args:
        model: The model.
        first: An outcome, the name of one, or the id of one of the `items`.
        second: Another, in any of those forms.
        items: A catalogue, in any form that `rank` takes.
        given: Fills in what an item lacks, and may rule one out. It never changes the relation.
        timeout: Seconds for each direction, and again for the statements that would settle a doubt.
        verify: Whether clingo checks both answers.

    Returns:
        The relation with its proof, and for an incomparable pair, statements that would decide it.

    Raises:
        InputError: An outcome or an id is unknown, or an argument is wrong.
        CrossCheckError: With `verify`, clingo rejected a proof.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build({"price": float}, [lp.Prefer("price", "lower")])
        >>> lp.why(model, "cheap", "dear", items={"dear": [900], "cheap": [500]}).relation
        'better'
    """
    require_model(model)
    catalogue = items_by_name(model, () if items is None else items, given)
    fixed = fixed_by(model, given)
    name, one = _resolved(model, catalogue, filled(first, fixed))
    other_name, other = _resolved(model, catalogue, filled(second, fixed))
    forward = entails(model, one, other, timeout=timeout, verify=verify)
    backward = entails(model, other, one, timeout=timeout, verify=verify)
    relation = _RELATIONSHIPS.get((forward.verdict, backward.verdict), "unknown")
    if forward.method in ("identical", "equivalent"):
        relation = "equivalent"
    sides = sides_of(model, one, other)
    deadline = deadline_for(timeout)
    found = settlements(model, one, other, deadline) if relation == "incomparable" else []
    wider = conditioned_on(model.including([one, other]), given)
    codes = wider.encode([one, other])
    forbidden_by, totals = (
        Feasibility.of(wider).forbidden_by(codes),
        totals_of_rows(wider.totals, codes),
    )
    pros, cons, unranked = (tuple(model.space.names[x] for x in sorted(each)) for each in sides)
    return Explanation(
        relation,
        pros,
        cons,
        unranked,
        backward.proof if relation == "worse" else forward.proof,
        tuple(each.text for each in found),
        tuple("first" if each.for_first else "second" for each in found),
        relation == "incomparable" and deadline.passed,
        one,
        other,
        (name, other_name),
        (forbidden_by[0], forbidden_by[1]),
        (totals[0], totals[1]),
        forward,
        backward,
        model,
    )


def _resolved(model: Model, items: Catalogue, outcome: OutcomeLike) -> tuple[str | None, Outcome]:
    """Return an outcome's name, if it was given by one, and its values."""
    if items and isinstance(outcome, Integral):
        outcome = str(outcome)
    if not isinstance(outcome, str):
        return None, model.outcome(outcome)
    if (name := items.find(outcome)) is not None:
        return name, model.outcome(items[name])
    if items and outcome not in model.named:
        hint = suggest(outcome, [*items, *model.named])
        raise InputError(f"there is no item {outcome!r}. {hint}", code="unknown-name")
    return outcome, model.outcome(outcome)
