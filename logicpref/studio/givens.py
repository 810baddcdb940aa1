"""The field for givens: conditions that apply to the best outcomes, catalogue and interview.

This is the server's half of `givens.js`. `editing.conditions` decides what typed text means.
"""

from nicegui import events, ui

from logicpref.base.errors import InputError
from logicpref.editing.conditions import offers, with_typed
from logicpref.model.model import Model
from logicpref.studio.elicitation import Elicitation


class GivensField(ui.element, component="givens.js"):
    """Shows the givens of the `Elicitation`, which all tabs share, and takes more of them."""

    def __init__(self, elicitation: Elicitation) -> None:
        super().__init__()
        self._elicitation = elicitation
        self._model: Model | None = None
        self._typed = ""
        self.on("typed", self._note_typing)
        self.on("add", self._add)
        self.on("remove", self._remove)
        self._follow()
        self._list_offers()
        elicitation.givens_changed.subscribe(self._follow)

    def _follow(self) -> None:
        self.props["givens"] = list(self._elicitation.current.givens)

    def offer(self, model: Model) -> None:
        """Offer conditions on this model's variables, totals and features."""
        self._model = model
        self._list_offers()

    def _note_typing(self, event: events.GenericEventArguments) -> None:
        self._typed = event.args["text"]
        self._list_offers()

    def _list_offers(self) -> None:
        self.props["offers"] = offers(self._model, self._typed) if self._model else []

    def _add(self, event: events.GenericEventArguments) -> None:
        typed = event.args["text"]
        try:
            givens = with_typed(self._elicitation.current.givens, typed, self._model)
        except InputError as error:
            self.run_method("refuse", typed, f"Not added: {error}")
        else:
            self._elicitation.set_givens(givens)

    def _remove(self, event: events.GenericEventArguments) -> None:
        givens = self._elicitation.current.givens
        self._elicitation.set_givens(each for each in givens if each != event.args["text"])
