"""The best outcomes, as they are found."""

from logicpref.base.phrases import count
from logicpref.editing.worker import Job
from logicpref.model.model import Model
from logicpref.optimize.best import Front, Optimum, best
from logicpref.studio.panels.panel import Panel, PanelContext
from logicpref.studio.widgets import box, button, chip, lines, text
from logicpref.views.best import front_line, remarks_on
from logicpref.views.text import value_text

_SEE_CATALOGUE = (
    "Among any numbers, no outcome is the best. The best of your items are the first layer of the "
    "Catalogue tab."
)
_AT_A_TIME = 10
_VALUES_SHOWN = 60


class BestPanel(Panel):
    """Shows the result of `best`, ten outcomes at a time."""

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        self._top = _AT_A_TIME

    def work(self, job: Job, model: Model) -> None:
        given = self.context.given()
        unbounded = (
            model.space.names[x] for x in model.space.numeric_domains if x not in model.ranges
        )
        if self.context.project.items and any(name not in given for name in unbounded):
            job.report(self.show_message, _SEE_CATALOGUE)
            return

        found: list[Optimum] = []

        def report(optimum: Optimum) -> None:
            found.append(optimum)
            job.report(self._add, len(found), optimum, found[0], model.units)

        timeout = job.deadline.within(self.context.timeout)
        front = best(model, given=given, top=self._top, timeout=timeout, on_found=report)
        job.report(self._finish, front)

    def _add(self, number: int, optimum: Optimum, first: Optimum, units: dict[str, str]) -> None:
        """Add one optimum. Values that differ from the first's are marked, and lead a long list."""
        differs = {name: value != first.outcome[name] for name, value in optimum.outcome.items()}
        names = list(differs)
        if len(names) > _VALUES_SHOWN:
            names.sort(key=lambda name: not differs[name])
        with self.cleared_body() if number == 1 else self.body, box("optimum"):
            text(str(number), "number")
            with box("chips"):
                for name in names[:_VALUES_SHOWN]:
                    chip(
                        name,
                        value_text(optimum.outcome[name], units.get(name)),
                        "changed" * differs[name],
                    )
                if len(names) > _VALUES_SHOWN:
                    text(f"and {len(names) - _VALUES_SHOWN:,} more", "quiet")
                for name, amount in optimum.totals.items():
                    chip(name, value_text(amount), "total")
                if optimum.utility is not None:
                    chip("utility", f"{optimum.utility:.2f}", "total")
            lines(remarks_on(optimum))

    def _finish(self, front: Front) -> None:
        found = count(len(front.optima), "undominated outcome")
        with self.body if front.optima else self.cleared_body(), box("ending"):
            if front.complete:
                text(f"{found}; the list is complete.", "good")
            elif front.between:
                lines([front_line(front)])
            elif front.timed_out:
                text(f"{found}; the search gave up, so there may be more.", "unsure")
            else:
                text(f"{found} so far.", "quiet")
                button("Find more", self._find_more, "expand_more")

    def _find_more(self) -> None:
        self._top += _AT_A_TIME
        self.refresh()
