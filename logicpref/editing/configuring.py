"""A configurator whose choices are the conditions of the field Given, as the studio shows it.

`controls` describes a control for each variable. `click` works out what a click on a value does.
Both take the conditions as text, one for each, as `conditions.with_typed` returns them.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, TypedDict

from logicpref.configuring.configurator import Configurator
from logicpref.configuring.options import Options
from logicpref.formats.cpn.reader import read_given
from logicpref.model.domain.condition_specs import ConditionSpec
from logicpref.model.domain.quoting import quote
from logicpref.model.model import Model
from logicpref.model.transform.given import Given, declared_in, fixed_by
from logicpref.solvers.deadline import Deadline

_REPAIRS_OFFERED = 3  # they all give up equally few choices, and more buttons would not be read

State = Literal["chosen", "forced", "open", "closed"]


class Button(TypedDict):
    """One value of a control. Its `advice` is empty unless it is the one that is suggested."""

    value: str
    state: State
    advice: str


class Control(TypedDict):
    """A variable, with a button for each of its values."""

    name: str
    buttons: list[Button]


class Repair(NamedTuple):
    """The conditions that are `given_up`, and all the `givens` that then hold."""

    given_up: list[str]
    givens: list[str]


class Refusal(NamedTuple):
    """Why some choices cannot be had, and the ways to have the latest one after all."""

    message: str
    repairs: list[Repair]


def given_in(model: Model, givens: Iterable[str]) -> Given:
    """Return the conditions on the model's own names. Others may be meant for a catalogue."""
    return declared_in(model, read_given(", ".join(givens), "given"))


def unheeded(model: Model, givens: Iterable[str]) -> list[str]:
    """Return a warning for each condition that `given_in` leaves out, such as a misspelled one."""
    return [
        f"The given {text} is left out here, since the model does not declare its name."
        for text in givens
        if not given_in(model, [text])
    ]


def controls(
    shop: Configurator, model: Model, givens: Sequence[str], now: Options, deadline: Deadline
) -> list[Control]:
    """Return a control for each listed variable, given the options that are open `now`.

    The other values of a chosen variable are open if one could switch to them.
    """
    given = given_in(model, givens)
    chosen = fixed_by(model, given)
    found = []
    for name, possible in now.possible.items():
        is_settled = len(possible) == 1
        states: dict[str, State] = dict.fromkeys(model.variables[name], "closed")
        if name in chosen:
            others = {other: spec for other, spec in given.items() if other != name}
            states |= dict.fromkeys(shop.options(others, timeout=deadline).possible[name], "open")
        own: State = "chosen" if name in chosen else "forced" if is_settled else "open"
        states |= dict.fromkeys(possible, own)
        suggested = None if is_settled else now.suggested[name]
        chance = now.chances[name].get(suggested or "")
        advice = "suggested" if chance is None else f"{chance:.0%}"
        buttons = [
            Button(value=value, state=state, advice=advice * (value == suggested))
            for value, state in states.items()
        ]
        found.append(Control(name=name, buttons=buttons))
    return found


def click(
    shop: Configurator,
    model: Model,
    givens: Sequence[str],
    choice: tuple[str, str],
    deadline: Deadline,
) -> list[str] | Refusal:
    """Return the givens after a click on a variable's value. A click on a choice takes it back."""
    name, value = choice
    others = _without(givens, [name])
    if fixed_by(model, given_in(model, givens)).get(name) == value:
        return others
    condition = f"{quote(name)} = {quote(value)}"
    reason = shop.why_not({name: value}, given_in(model, others), timeout=deadline)
    if reason.possible:
        return [*others, condition]
    return Refusal(reason.message, repairs_of(others, reason.repairs, condition))


def repairs_of(
    givens: Sequence[str], repairs: Sequence[Mapping[str, ConditionSpec]], *wanted: str
) -> list[Repair]:
    """Return the first few of a clash's repairs, each of which also adds what is `wanted`."""
    kept = dict.fromkeys(tuple(_without(givens, each)) for each in repairs)
    return [
        Repair([text for text in givens if text not in own], [*own, *wanted])
        for own in list(kept)[:_REPAIRS_OFFERED]
    ]


def _without(givens: Sequence[str], names: Collection[str]) -> list[str]:
    return [text for text in givens if read_given(text, "given").keys().isdisjoint(names)]
