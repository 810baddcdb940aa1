"""`why` and its result."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import compress
from numbers import Integral
from typing import Any, Literal, NamedTuple

import numpy as np

from logicpref.base.errors import InputError
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.base.phrases import suggest
from logicpref.catalogue.items import Items, catalogue_for, filled
from logicpref.explain.blanks import WithBlanks, entails_whatever_blanks_hold
from logicpref.explain.suggestions import settlements, sides_of
from logicpref.feasibility.screening import Screening
from logicpref.model.domain.numbers import Value
from logicpref.model.domain.space import OutcomeLike
from logicpref.model.model import Model, require_model
from logicpref.model.transform.given import Given, declared_in, fixed_by
from logicpref.reasoning.proofs.answers import Answer
from logicpref.reasoning.proofs.forms import Proof
from logicpref.reasoning.queries import entails
from logicpref.solvers.deadline import Timeout, deadline_for
from logicpref.tables.results import Columns, Tabular

Relationship = Literal["better", "worse", "equivalent", "incomparable", "cycle", "unknown"]
Side = Literal["first", "second"]
Names = tuple[str, ...]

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
        first, second: The two outcomes, with None for an item's blank.
        blank: The variables in which either has a blank that matters. One is then better only if
            it is so whatever those hold.
        names: Their names, where they were given by name.
        forbidden_by: For each of the two, the constraints that it violates.
        totals: For each of the two, the amount of each total.
        forward, backward: The answers to `first > second` and to its reverse. With blanks, each is
            for one way to fill them in, which is one that fails if any does.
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
    first: WithBlanks
    second: WithBlanks
    names: tuple[str | None, str | None]
    forbidden_by: tuple[tuple[str, ...], tuple[str, ...]]
    totals: tuple[Mapping[str, Value | None], Mapping[str, Value | None]]
    forward: Answer = field(repr=False)
    backward: Answer = field(repr=False)
    model: Model = field(repr=False, compare=False)
    blank: tuple[str, ...] = ()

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
    catalogue = catalogue_for(model, () if items is None else items, given)
    model, screening = catalogue.model, Screening(catalogue, given)
    one, other = (_resolved(screening, outcome, given) for outcome in (first, second))
    a, b = one.compared, other.compared
    blank = tuple(name for name in a if a[name] is None or b[name] is None)
    if blank:
        forward = entails_whatever_blanks_hold(catalogue, a, b, timeout, verify)
        backward = entails_whatever_blanks_hold(catalogue, b, a, timeout, verify)
    else:
        forward = entails(model, a, b, timeout=timeout, verify=verify)
        backward = entails(model, b, a, timeout=timeout, verify=verify)
    relation = _RELATIONSHIPS.get((forward.verdict, backward.verdict), "unknown")
    if forward.method in ("identical", "equivalent") and not blank:
        relation = "equivalent"
    deadline = deadline_for(timeout)
    is_open = relation == "incomparable" and not blank
    found = settlements(model, a, b, deadline) if is_open else []
    return Explanation(
        relation,
        *_sides(model, forward, blank),
        backward.proof if relation == "worse" else forward.proof,
        tuple(each.text for each in found),
        tuple("first" if each.for_first else "second" for each in found),
        is_open and deadline.passed,
        one.shown,
        other.shown,
        (one.name, other.name),
        (one.forbidden_by, other.forbidden_by),
        (one.totals, other.totals),
        forward,
        backward,
        model,
        blank,
    )


def _sides(model: Model, forward: Answer, blank: tuple[str, ...]) -> tuple[Names, Names, Names]:
    """Return the pros, the cons and the unranked. What turns on a blank speaks for neither."""
    space, sides = model.space, sides_of(model, forward.better, forward.worse)
    unknown = set(map(space.index.__getitem__, blank))
    unsure = {x for x in (*sides.pros, *sides.cons) if unknown.intersection(model.net.parents[x])}
    pros, cons, unranked = (
        tuple(space.names[x] for x in sorted(each - unknown))
        for each in ({*sides.pros} - unsure, {*sides.cons} - unsure, {*sides.unranked} | unsure)
    )
    return pros, cons, unranked


class _Side(NamedTuple):
    """One of the two outcomes. As `compared`, it has a value for each blank that cannot matter."""

    name: str | None
    shown: WithBlanks
    compared: WithBlanks
    forbidden_by: tuple[str, ...]
    totals: Mapping[str, Value | None]


def _resolved(screening: Screening, outcome: OutcomeLike, given: Given | None) -> _Side:
    items = screening.catalogue
    model, has_items = items.model, bool(len(items.cells))
    if has_items and (isinstance(outcome, Integral) or str(outcome) in items.own_keys):
        outcome = str(outcome)
    if isinstance(outcome, str) and (row := items.row_of(outcome)) is not None:
        return _side(screening, row, items.ids[row])
    if isinstance(outcome, str) and has_items and outcome not in model.named:
        hint = suggest(outcome, [*items, *model.named])
        raise InputError(f"there is no item {outcome!r}. {hint}", code="unknown-name")
    declared = declared_in(model, given)
    alone = catalogue_for(model, [model.outcome(filled(outcome, fixed_by(model, declared)))])
    return _side(Screening(alone, declared), 0, outcome if isinstance(outcome, str) else None)


def _side(screening: Screening, row: int, name: str | None) -> _Side:
    items, rows = screening.catalogue, np.array([row])
    blank = list(compress(items.space.names, items.blanks_that_count(rows)[0]))
    return _Side(
        name,
        items.outcomes(rows)[0],
        {**items.outcome_to_compare(row, blank), **dict.fromkeys(blank)},
        screening.forbidden_by(rows)[0],
        {total: amounts[0] for total, amounts in items.totals(rows)},
    )
