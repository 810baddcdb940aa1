"""A product, configured click by click. The choices are the givens, which all tabs share.

`editing.configuring` says what each control shows and what a click does, and `configure.js` draws
the controls.
"""

from functools import partial

from nicegui import events, ui

from logicpref.base.errors import InfeasibleError, LogicprefError
from logicpref.configuring.configurator import Configurator
from logicpref.editing.configuring import (
    Control,
    Refusal,
    Repair,
    click,
    controls,
    given_in,
    repairs_of,
    unheeded,
)
from logicpref.editing.worker import Job, Worker
from logicpref.model.model import Model
from logicpref.studio.panels.panel import Panel, PanelContext
from logicpref.studio.widgets import box, button, set_class, text
from logicpref.studio.wording import worded
from logicpref.views.options import count_line
from logicpref.views.text import cell_text, escape_controls

_NOTHING_LISTED = "There is nothing to configure, since no variable has a list of values."


class _Controls(ui.element, component="configure.js"):
    """The server's half of `configure.js`."""


class ConfigurePanel(Panel):
    """Shows the options of a `Configurator`, which is prepared once for each model."""

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        self._elicitation = context.project.elicitation
        self._prepared: tuple[Model, Configurator] | None = None
        self._controls: _Controls | None = None
        self._repairs: list[Repair] = []
        self._clicks: list[tuple[str, str]] = []
        self._clicker = Worker()

    def work(self, job: Job, model: Model) -> None:
        givens, deadline = self._elicitation.current.givens, job.deadline
        if len(model.space.numeric_domains) == len(model.space):
            job.report(self.show_message, _NOTHING_LISTED)
            return
        if self._prepared is None or self._prepared[0] is not model:
            history = self.context.project.history
            self._prepared = model, Configurator(model, history, timeout=deadline)
        shop, timeout = self._prepared[1], deadline.within(self.context.timeout)
        try:
            now = shop.options(given_in(model, givens), timeout=timeout)
        except InfeasibleError as error:
            job.report(self._show_clash, Refusal(str(error), repairs_of(givens, error.repairs)))
            return
        own = controls(shop, model, givens, now, timeout)
        job.report(self._show, own, unheeded(model, givens), shop.notes)
        summary = cell_text(count_line(now.count, now.totals))
        job.report(lambda: self._summary.set_text(summary))

    def _show(self, own: list[Control], warnings: list[str], notes: tuple[str, ...]) -> None:
        """Change the controls in place if they are there, so that the page does not jump."""
        if self._controls is None or self._controls.is_deleted:
            with self.cleared_body():
                self._warnings = text("", "notice")
                with box("toolbar summary"):
                    self._summary = text("", "strong").props("role=status")
                    ui.space()
                    self._clear = button(
                        "Clear the choices", partial(self._elicitation.set_givens, [])
                    )
                self._controls = _Controls().on("pick", self._pick).on("repair", self._repair)
                self._notes = text("", "footnotes")
        set_class(self.body, "stale", False)
        self._summary.text = "Counting..."
        self._warnings.text = escape_controls(" ".join(warnings))
        self._warnings.set_visibility(bool(warnings))
        self._notes.text = escape_controls(worded(" ".join(notes)))
        self._clear.set_enabled(bool(self._elicitation.current.givens))
        self._controls.props.update(controls=own, refusal=None)

    def _show_clash(self, refusal: Refusal) -> None:
        with self.cleared_body():
            text(refusal.message, "refusal")
            for repair in refusal.repairs:
                button(
                    _label_of(repair),
                    partial(self._elicitation.set_givens, repair.givens),
                    once=True,
                )

    def _pick(self, event: events.GenericEventArguments) -> None:
        """Take clicks in turn, so that a quick second one does not undo the first."""
        self._clicks.append((event.args["name"], event.args["value"]))
        if len(self._clicks) == 1:
            self._work_on_click()

    def _work_on_click(self) -> None:
        if not (self._clicks and self._prepared):
            return
        (model, shop), choice = self._prepared, self._clicks[0]
        givens = self._elicitation.current.givens

        def work(job: Job) -> None:
            result: list[str] | Refusal = Refusal("", [])
            try:
                result = click(
                    shop, model, givens, choice, job.deadline.within(self.context.timeout)
                )
            except LogicprefError as error:
                result = Refusal(str(error), [])
            finally:
                job.report(self._follow_click, result)

        self._clicker.start(work)

    def _follow_click(self, result: list[str] | Refusal) -> None:
        name, _ = self._clicks.pop(0)
        if not isinstance(result, Refusal):
            self._elicitation.set_givens(result)
        elif self._clicks:  # the next click would clear the reason before it could be read
            with self.body.client:
                ui.notify(escape_controls(result.message.partition("\n")[0]), type="warning")
        elif self._controls and not self._controls.is_deleted:
            self._repairs, message = result.repairs, escape_controls(worded(result.message))
            labels = list(map(_label_of, result.repairs))
            self._controls.props["refusal"] = {"name": name, "message": message, "repairs": labels}
        self._work_on_click()

    def _repair(self, event: events.GenericEventArguments) -> None:
        repairs, self._repairs = self._repairs, []
        if event.args["at"] < len(repairs):
            self._elicitation.set_givens(repairs[event.args["at"]].givens)


def _label_of(repair: Repair) -> str:
    return escape_controls(f"Give up {' and '.join(repair.given_up)}")
