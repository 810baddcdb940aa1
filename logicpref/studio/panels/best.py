"""The best outcomes, as they are found."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from nicegui import ui

from logicpref.base.phrases import count
from logicpref.editing.worker import Job
from logicpref.model.domain.space import Space
from logicpref.model.model import Model
from logicpref.model.transform.given import Given
from logicpref.optimize.best import Front, Optimum, best
from logicpref.solvers.deadline import Allowance
from logicpref.studio.downloads import Downloads
from logicpref.studio.panels.panel import Panel
from logicpref.studio.widgets import box, button, chip, lines, text
from logicpref.views.best import front_line, remarks_on
from logicpref.views.report.content import Report
from logicpref.views.report.front import front_report
from logicpref.views.text import named_value_text

_SEE_CATALOGUE = (
    "Among any numbers, no outcome is the best. The best of your items are the first layer of the "
    "Catalogue tab."
)
_AT_A_TIME = 10
_VALUES_SHOWN = 60


class BestPanel(Panel):
    """Shows the result of `best`, ten outcomes at a time."""

    def work(self, job: Job, model: Model) -> None:
        given = self.context.given()
        unbounded = (
            model.space.names[x] for x in model.space.numeric_domains if x not in model.ranges
        )
        if self.context.project.items and any(name not in given for name in unbounded):
            job.report(self.show_message, _SEE_CATALOGUE)
        else:
            self._find(model, given, (), job)

    def _find(self, model: Model, given: Given, shown: tuple[Optimum, ...], job: Job) -> None:
        """Find the next few outcomes. Those that are `shown` stay, so the page does not jump."""
        found = list(shown)

        def report(optimum: Optimum) -> None:
            if optimum not in found:
                found.append(optimum)
                job.report(self._add, len(found), optimum, found[0], model.space)

        top, timeout = len(shown) + _AT_A_TIME, job.deadline.within(self.context.timeout)
        front = best(model, given=given, top=top, timeout=timeout, on_found=report)
        job.report(self._finish, model, given, replace(front, optima=tuple(found)))

    def _add(self, number: int, optimum: Optimum, first: Optimum, space: Space) -> None:
        """Add one optimum. Values that differ from the first's are marked, and lead a long list.

        That leaves out the labels that are off in both.
        """
        outcome, units = optimum.outcome, space.units
        differs = {name: value != first.outcome[name] for name, value in outcome.items()}
        names = list(differs)
        if len(names) > _VALUES_SHOWN:
            off = {
                each.name for each in space.variables if each.label and outcome[each.name] == "no"
            }
            names = sorted(
                (n for n in names if differs[n] or n not in off), key=lambda n: not differs[n]
            )
        with self.cleared_body() if number == 1 else self.body, box("optimum"):
            text(str(number), "number")
            with box("chips"):
                for name in names[:_VALUES_SHOWN]:
                    chip(
                        name,
                        named_value_text(name, outcome[name], units),
                        "changed" * differs[name],
                    )
                if more := len(outcome) - len(names[:_VALUES_SHOWN]):
                    text(f"and {more:,} more", "quiet")
                for name, amount in optimum.totals.items():
                    chip(name, named_value_text(name, amount, {}), "total")
                if optimum.utility is not None:
                    chip("utility", f"{optimum.utility:.2f}", "total")
            lines(remarks_on(optimum))

    def _finish(self, model: Model, given: Given, front: Front) -> None:
        found = count(len(front.optima), "undominated outcome")
        with self.body if front.optima else self.cleared_body(), box("ending") as ending:
            if front.complete:
                text(f"{found}; the list is complete.", "good")
            elif front.between:
                lines([front_line(front)])
            elif front.timed_out:
                text(f"{found}; the search gave up, so there may be more.", "unsure")
            else:
                text(f"{found} so far.", "quiet")
                more = partial(self._find_more, model, given, front.optima, ending)
                button("Find more", more, "expand_more", once=True)
            if front.optima:
                self._add_downloads(model, given, front)

    def _add_downloads(self, model: Model, given: Given, front: Front) -> None:
        def report(job: Job) -> Report:
            return front_report(model, given, front, Allowance(self.context.timeout, job.deadline))

        Downloads(f"{Path(self.context.project.files[0].name).stem}-best", report, lambda _: front)

    def _find_more(
        self, model: Model, given: Given, shown: tuple[Optimum, ...], ending: ui.element
    ) -> None:
        def work(job: Job) -> None:
            job.report(ending.delete)
            self._find(model, given, shown, job)

        if "stale" not in self.body.classes:
            self.start(work, ending)
