"""The part of the tab Catalogue that compares two items, and offers statements to add."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from nicegui import ui

from logicpref.base.errors import InputError
from logicpref.editing.effects import effect_of
from logicpref.editing.worker import Job
from logicpref.explain.why import why
from logicpref.ranking.ranked_rows import RankedRows
from logicpref.studio.panels.panel import Panel
from logicpref.studio.widgets import box, button, lines, set_class, text
from logicpref.studio.wording import worded_error
from logicpref.views.explanations import ExplanationView
from logicpref.views.text import Line, escape_controls

_EFFECT_SECONDS = 10.0  # for one more ranking; the statement can be added in the meantime


class Offers:
    """Statements with a button that adds each, and a line on what it would do."""

    def __init__(self, append: Callable[[str], bool]) -> None:
        self._append = append
        self._effects: dict[str, ui.element] = {}
        self._is_taken = False

    def add(self, statement: str) -> None:
        with box("offer"):
            button("Add", partial(self._take, statement), "add", once=True).props("dense outline")
            with box() as self._effects[statement]:
                text(statement, "code")

    def _take(self, statement: str) -> None:
        """Add one statement at most, since the others were checked without it."""
        self._is_taken = self._is_taken or self._append(statement)

    def work_out_effects(
        self, job: Job, statements: Sequence[str], ranking: RankedRows, names: Mapping[int, str]
    ) -> None:
        """Run in the job's thread, after it has reported the statements."""
        for statement in statements:
            effect = effect_of(statement, ranking, names, job.deadline.within(_EFFECT_SECONDS))
            job.report(self._show_effect, statement, effect)

    def _show_effect(self, statement: str, effect: str) -> None:
        with self._effects[statement]:
            text(effect or "Its effect on the ranking is not known.", "effect quiet")


class Comparison:
    """Shows `why` for two chosen items. `on_remove` gets the names that are to be unticked."""

    def __init__(
        self, panel: Panel, ranking: RankedRows, on_remove: Callable[[Sequence[str]], object]
    ) -> None:
        self._panel, self._ranking, self._on_remove = panel, ranking, on_remove
        self._chosen = box("toolbar chosen")
        self._why = box("why")

    def show(self, chosen: Sequence[str]) -> None:
        with self._chosen.clear():
            for name in chosen:
                label = escape_controls(name)
                chip = ui.chip(label, removable=True, color=None).props("dense")
                chip.props["remove-aria-label"] = f"Untick {label}"
                chip.on("remove", partial(self._on_remove, [name]), args=[])
            if chosen:
                button("Clear", partial(self._on_remove, list(chosen)))
        if len(chosen) == 2:
            self._panel.start(partial(self._explain, chosen[0], chosen[1]), self._why)
        else:
            self._panel.drop_work()
            self._say(
                f"Tick {'one more item' if chosen else 'two items'} to see why one is better."
            )

    def _explain(self, first: str, second: str, job: Job) -> None:
        catalogue, given = self._ranking.catalogue, self._ranking.screening.given
        timeout = job.deadline.within(self._panel.context.timeout)
        try:
            found = why(
                catalogue.model, first, second, items=catalogue, given=given, timeout=timeout
            )
        except InputError as error:
            job.report(self._say, worded_error(error), "refusal")
            return
        view, offers = ExplanationView(found), Offers(self._panel.context.append)
        job.report(self._show_why, list(view.findings()), view.offers(), offers)
        rows = (catalogue.row_of(name) or 0 for name in (first, second))
        offers.work_out_effects(job, found.settle, self._ranking, dict(zip(rows, view.names)))

    def _say(self, message: str, classes: str = "quiet") -> None:
        set_class(self._why, "stale", False)
        with self._why.clear():
            text(message, classes)

    def _show_why(
        self, findings: list[Line], by_side: dict[str, list[str]], offers: Offers
    ) -> None:
        set_class(self._why, "stale", False)
        with self._why.clear():
            lines(findings)
            for name, statements in by_side.items():
                text(f"for {name}", "strong")
                for statement in statements:
                    offers.add(statement)
