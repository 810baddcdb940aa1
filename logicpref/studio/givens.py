"""The field for what is given: to the best outcomes, the catalogue and the interview alike."""

from collections.abc import Callable
from itertools import islice

from nicegui import events, ui

from logicpref.model.model import Model
from logicpref.model.spelling import Spelling
from logicpref.studio.projects import Project

_OFFERED = 2_000


class Givens:
    """A value of a variable can be picked from a list, and any other condition typed.

    The `conditions` are this page's own. The project has them only for the next page to start from.
    """

    def __init__(self, project: Project, on_change: Callable[[], object]) -> None:
        self._project, self._on_change = project, on_change
        self.conditions = list(project.given)
        self._variable_of: dict[str, int] = {}
        self.field = ui.select(
            list(project.given),
            label="Given: pick a value, or type a condition such as price < 1200",
            value=list(project.given),
            multiple=True,
            new_value_mode="add-unique",
            on_change=self._changed,
        )
        self.field.props("use-chips dense outlined options-dense").classes("givens")

    def offer(self, model: Model) -> None:
        spelling, space = Spelling(model.space), model.space
        listed = (x for x in range(len(space)) if x not in space.lines)
        settings = ((spelling.setting(x, v), x) for x in listed for v in range(space.sizes[x]))
        self._variable_of = dict(islice(settings, _OFFERED))
        options = list(dict.fromkeys([*self._variable_of, *self.conditions]))
        if options != self.field.options:
            self.field.set_options(options)

    def _changed(self, event: events.ValueChangeEventArguments[list[str]]) -> None:
        """A second value of one variable takes the place of the first."""
        latest = {self._variable_of.get(text, text): text for text in event.value or []}
        given = list(latest.values())
        self.field.run_method("updateInputValue", "")
        self.field.run_method("hidePopup")
        if given != event.value:
            self.field.value = given
        elif given != self.conditions:
            self.conditions[:] = self._project.given = given
            self._on_change()
