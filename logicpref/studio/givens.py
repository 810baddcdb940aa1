"""The field for givens: conditions that apply to the best outcomes, catalogue and interview."""

from itertools import islice

from nicegui import events, ui

from logicpref.model.cpnet.spelling import Spelling
from logicpref.model.model import Model
from logicpref.studio.elicitation import Elicitation

_OFFERED = 2_000


class GivensField:
    """A value of a variable can be picked from a list, and any other condition typed.

    The field shows the givens of the `Elicitation`, which all tabs share.
    """

    def __init__(self, elicitation: Elicitation) -> None:
        self._elicitation = elicitation
        self._variable_of: dict[str, int] = {}
        self.field = ui.select(
            self._givens,
            label="Given: pick a value, or type a condition such as price < 1200",
            value=self._givens,
            multiple=True,
            new_value_mode="add-unique",
            on_change=self._changed,
        )
        self.field.props("use-chips dense outlined options-dense").classes("givens")
        elicitation.givens_changed.subscribe(self._follow)

    @property
    def _givens(self) -> list[str]:
        return list(self._elicitation.current.givens)

    def _follow(self) -> None:
        self._list_options()
        self.field.value = self._givens

    def offer(self, model: Model) -> None:
        """List the values of this model's variables as options."""
        spelling, space = Spelling(model.space), model.space
        listed = (x for x in range(len(space)) if x not in space.numeric_domains)
        settings = ((spelling.setting(x, v), x) for x in listed for v in range(space.sizes[x]))
        self._variable_of = dict(islice(settings, _OFFERED))
        self._list_options()

    def _list_options(self) -> None:
        """The field drops a value that is not among its options, so the givens are listed too."""
        options = list(dict.fromkeys([*self._variable_of, *self._givens]))
        if options != self.field.options:
            self.field.set_options(options, value=self._givens)

    def _changed(self, event: events.ValueChangeEventArguments[list[str]]) -> None:
        """A second value of one variable takes the place of the first."""
        if event.value == self._givens:
            return  # the field has only followed the shared state
        latest = {self._variable_of.get(text, text): text for text in event.value or []}
        self.field.run_method("updateInputValue", "")
        self.field.run_method("hidePopup")
        self._elicitation.set_givens(latest.values())
        self.field.value = self._givens
