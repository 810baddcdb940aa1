"""`Reason`: why a choice cannot be had, in terms of the person's own choices and the rules."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from logicpref.base.errors import GaveUpError, InfeasibleError
from logicpref.base.problems import Place
from logicpref.configuring.by_solver import BySolver
from logicpref.configuring.conflicts import conflict_among, smallest_repairs
from logicpref.configuring.selection import Choice, Request, Selection, specs_of
from logicpref.feasibility.feasibility import quoted
from logicpref.feasibility.solving import needed_among
from logicpref.model.constraints.protocol import Constraint
from logicpref.model.domain.condition_specs import ConditionSpec
from logicpref.model.domain.numbers import Value, plain
from logicpref.model.domain.quoting import quote, spelled_value
from logicpref.solvers.deadline import Deadline

_RULES_SHOWN = 10  # with the rest of the message, these fill half a screen; `rules` has them all
_REPAIRS_SHOWN = 5
# The rules nearly always take under a second. Under a budget over large tables they can take
# minutes, and the choices to give up should not wait for that.
_RULES_SECONDS = 5.0
_RULES_SHARE = 0.5


@dataclass(frozen=True)
class Reason:
    """The result of `Configurator.why_not`. As text, it is its `message`.

    Attributes:
        possible: Whether the choice can be had after all. If so, the other collections are empty.
        message: All this in words.
        given: A minimal set of the given choices that rules it out, in the form that `given` takes.
            It is empty if no feasible outcome at all has the choice.
        rules: A minimal set of the model's statements that does so together with those choices.
            Each is quoted after its file and line. If it takes over five seconds to narrow them
            down, these are all the constraints.
        places: Where those statements stand, each with its `file` and `line`.
        repairs: The ways to have it that give up the fewest choices, up to 100 of them. Each is a
            dict of the choices to give up.
        budgets: Where moving one given limit on a total is enough, the amount that it must allow.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads("labels roof, rack\\nforbid roof = yes, rack = yes")
        >>> reason = lp.Configurator(model).why_not({"rack": "yes"}, given={"roof": "yes"})
        >>> reason.possible, reason.given, reason.repairs
        (False, {'roof': 'yes'}, ({'roof': 'yes'},))
    """

    possible: bool
    message: str
    given: Mapping[str, ConditionSpec] = field(default_factory=dict)
    rules: tuple[str, ...] = ()
    places: tuple[Place, ...] = ()
    repairs: tuple[Mapping[str, ConditionSpec], ...] = ()
    budgets: Mapping[str, Value] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.message

    def to_json(self) -> dict[str, Any]:
        """Return `possible`, `given`, `rules`, `repairs` and `budgets`."""
        return {"possible": self.possible} | clash_json(self)

    def as_error(self) -> InfeasibleError:
        return InfeasibleError(
            self.message, self.places, self.budgets, self.given, self.rules, self.repairs
        )


def clash_json(clash: Reason | InfeasibleError) -> dict[str, Any]:
    """Return the `given`, `rules`, `repairs` and `budgets` of a reason, or of an error."""
    return {
        "given": _as_json(clash.given),
        "rules": list(map(str, clash.rules)),
        "repairs": list(map(_as_json, clash.repairs)),
        "budgets": dict(clash.budgets),
    }


def _as_json(specs: Mapping[str, ConditionSpec]) -> dict[str, Any]:
    return {name: list(own) if isinstance(own, tuple) else own for name, own in specs.items()}


def reason_against(product: BySolver, request: Request, deadline: Deadline) -> Reason:
    """Explain why no feasible outcome has all of a request's choices. The `asked` ones are kept."""
    made, asked = request.made, request.asked

    def can_have(kept: Iterable[int]) -> bool:
        selection = request.selection([*asked, *(made[at] for at in kept)])
        return product.has_outcome(selection, deadline)

    found = conflict_among(range(len(made)), can_have)
    conflict = [made[at] for at in found]
    dropped = smallest_repairs(len(made), found, can_have, deadline) if found else []
    repairs = [[made[at] for at in own] for own in dropped]
    budgets = _budgets(product, request, [*conflict, *asked], deadline)
    needed = _rules_against(product, request.selection([*asked, *conflict]), deadline)
    rules = product.feasible.constraints if needed is None else needed
    cited = tuple(quoted(product.feasible.cited(rules)))
    lines = [_verdict(asked, conflict)]
    if request.features:
        features = (f"{quote(n)} = {spelled_value(value)}" for n, value in request.features.items())
        lines[0] += f" That is so where {' and '.join(features)}."
    if needed is None:
        lines[0] += " It would take too long to tell which rules are involved."
    elif needed:
        lines[0] += " The rules involved:"
        lines += (f"  {each}" for each in cited[:_RULES_SHOWN])
        lines += [f"  and {len(cited) - _RULES_SHOWN:,} more"] * (len(cited) > _RULES_SHOWN)
    lines += _advice(repairs, budgets)
    return Reason(
        possible=False,
        message="\n".join(lines),
        given=specs_of(conflict),
        rules=cited,
        places=tuple(dict.fromkeys(each.place for each in rules if each.place)),
        repairs=tuple(map(specs_of, repairs)),
        budgets=budgets,
    )


def _rules_against(
    product: BySolver, selection: Selection, deadline: Deadline
) -> list[Constraint] | None:
    """Return a minimal set of statements that rules a selection out, or None if that takes long."""
    stated, held = (
        product.feasible.constraints,
        [*selection.nogoods(product.space), *selection.limits],
    )
    feasible = product.feasible.with_constraints([*stated, *held])
    with suppress(GaveUpError):
        attempt = deadline.share(_RULES_SHARE).within(_RULES_SECONDS)
        return needed_among(list(stated), held, feasible, attempt)
    return None


def _budgets(
    product: BySolver, request: Request, clash: Sequence[Choice], deadline: Deadline
) -> dict[str, Value]:
    """Return the amount that each one-sided limit of a clash must allow, to keep all the rest."""
    feasible, found = product.feasible, {}
    for choice in clash:
        first, *others = choice.constraints
        budget = first.budget(feasible.space, feasible.totals) if first.tested_totals() else None
        if budget and not others:
            (at,) = first.tested_totals()
            rest = request.selection(c for c in (*request.made, *request.asked) if c is not choice)
            units = product.extreme(rest, at, 1 if budget.is_cap else -1, deadline)
            if units is not None:
                found[budget.name] = plain(feasible.totals[at].amount(units))
    return found


def together(choices: Sequence[Choice]) -> str:
    """Return some choices as the words of a sentence."""
    *others, last = map(str, choices)
    return f"{', '.join(others)} and {last}" if others else last


def _verdict(asked: Sequence[Choice], conflict: Sequence[Choice]) -> str:
    if asked and conflict:
        return f"{together(asked)} is ruled out by {together(conflict)}."
    if len(conflict) > 1:
        return f"the choices {together(conflict)} cannot be had together."
    if asked or conflict:
        return f"no feasible outcome has {together(asked or conflict)}."
    return "nothing is feasible, whatever is chosen."


def _advice(repairs: Sequence[Sequence[Choice]], budgets: Mapping[str, Value]) -> list[str]:
    lines = []
    if repairs:
        ways = list(map(together, repairs[:_REPAIRS_SHOWN]))
        more = "; there are other ways too" * (len(repairs) > _REPAIRS_SHOWN)
        lines.append(f"Give up {'; or '.join(ways)}{more}.")
    for name, amount in budgets.items():
        lines.append(f"A limit that lets {quote(name)} be {spelled_value(amount)} would do.")
    return lines
