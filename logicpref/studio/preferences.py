"""The buttons below the editor that write a variable's preference into the text.

A click on a variable shows its choices: a direction for a number, or else its values, which are
clicked from the best on. Each such click rewrites the one line; see `editing.preferring`.
"""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from logicpref.base.errors import InputError
from logicpref.editing.preferring import direction_near, order_of
from logicpref.model.domain.variable import Variable
from logicpref.model.model import Model
from logicpref.studio.widgets import box, clickable_box, set_class, text

_VARIABLES_OFFERED = 200  # more buttons would slow every edit, and nobody finds one among them


class PreferenceButtons:
    """`write` gets a variable's name and its order, as that stands after the colon of a rule."""

    def __init__(self, write: Callable[[str, str], object]) -> None:
        self._write = write
        self._variables: list[Variable] = []
        self._buttons: dict[str, ui.element] = {}
        self._chosen: Variable | None = None
        self._best_first: list[str] = []
        with box("preferring").props('role=group aria-label="Add a preference"') as self._root:
            self._names = box("chips")
            self._choices = box("chips choices")
        self._root.set_visibility(False)

    def offer(self, model: Model | None) -> None:
        """Offer this model's variables. Buttons that still apply stay, and so keep the focus."""
        every = model.space.variables[:_VARIABLES_OFFERED] if model else ()
        variables = [each for each in every if each.numeric_domain or len(each.values) > 1]
        self._root.set_visibility(bool(variables))
        if list(map(_looks, variables)) != list(map(_looks, self._variables)):
            self._variables, self._buttons = variables, {}
            with self._names.clear():
                text("Add a preference for", "quiet", "span")
                for each in variables:
                    self._buttons[each.name] = _pill(each.name, partial(self._choose, each))
            self._choose(None)
        for name, pill in self._buttons.items():
            has_rule = model is not None and bool(model.net.rules_of[model.space.index[name]])
            set_class(pill, "ruled", has_rule)

    def _choose(self, variable: Variable | None) -> None:
        chosen = self._chosen = None if variable is self._chosen else variable
        self._best_first = []
        for name, pill in self._buttons.items():
            pill.props["aria-pressed"] = str(chosen is not None and name == chosen.name).lower()
        with self._choices.clear():
            if chosen and (chosen.is_numeric or chosen.bins or chosen.ordered):
                self._add_directions(chosen)
            if chosen and not (chosen.is_numeric or chosen.bins):
                text("Click the best first:", "quiet", "span")
                self._values = {v: _pill(v, partial(self._rank, chosen, v)) for v in chosen.values}

    def _add_directions(self, variable: Variable) -> None:
        text("Better is", "quiet", "span")
        for word in ("lower", "higher"):
            _pill(word, partial(self._write, variable.name, word))
        if not variable.is_numeric:
            return

        def write_near() -> None:
            try:
                self._write(variable.name, direction_near(variable, centre.value))
            except InputError as error:
                ui.notify(f"Not added: {error}", type="negative")
                centre.run_method("focus")

        _pill("near", write_near)
        centre = ui.input(placeholder="a number", suffix=variable.unit)
        centre.props('dense outlined aria-label="The best number"')
        centre.on("keydown.enter", write_near, args=[])

    def _rank(self, variable: Variable, value: str) -> None:
        """Put a value next in the order. One that is there already takes back those after it."""
        ranked = self._best_first
        if len(ranked) == len(variable.values) or ranked == [value]:
            ranked.clear()
        ranked[ranked.index(value) if value in ranked else len(ranked) :] = [value]
        for each, pill in self._values.items():
            pill.props["data-rank"] = ranked.index(each) + 1 if each in ranked else ""
        self._write(variable.name, order_of(ranked, variable.values))


def _looks(variable: Variable) -> object:
    """Return what a variable's buttons depend on, which leaves out the numbers that rules name."""
    return variable.name, list(variable.index), variable.unit, variable.bins, variable.ordered


def _pill(label: str, on_click: Callable[[], object]) -> ui.element:
    with clickable_box("pill", on_click) as pill:
        text(label, tag="span")
    return pill
