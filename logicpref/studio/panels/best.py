"""The best outcomes, as they are found."""

from logicpref.base.phrases import count
from logicpref.editing.worker import Job
from logicpref.model.model import Model
from logicpref.optimize.best import Front, Optimum, best
from logicpref.studio.panels.panel import Desk, Panel
from logicpref.studio.widgets import box, button, chip, lines, text
from logicpref.views.best import remarks_on
from logicpref.views.text import shown

_SEE_CATALOGUE = (
    "Among any numbers, no outcome is the best. The best of your items are the first layer of the "
    "Catalogue tab."
)
_AT_A_TIME = 10
_VALUES_SHOWN = 60


class BestPanel(Panel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._top = _AT_A_TIME

    def work(self, job: Job, model: Model) -> None:
        given = self.desk.given()
        unbounded = (
            model.space.names[x] for x in model.space.numeric_domains if x not in model.ranges
        )
        if self.desk.project.items and any(name not in given for name in unbounded):
            job.report(self.say, _SEE_CATALOGUE)
            return

        found: list[Optimum] = []

        def report(optimum: Optimum) -> None:
            found.append(optimum)
            job.report(self._add, len(found), optimum, found[0])

        timeout = job.deadline.within(self.desk.timeout)
        front = best(model, given=given, top=self._top, timeout=timeout, on_found=report)
        job.report(self._finish, front)

    def _add(self, number: int, optimum: Optimum, first: Optimum) -> None:
        """Values that differ from the first outcome's stand out, and in a long list come first."""
        differs = {name: value != first.outcome[name] for name, value in optimum.outcome.items()}
        names = list(differs)
        if len(names) > _VALUES_SHOWN:
            names.sort(key=lambda name: not differs[name])
        with self.anew() if number == 1 else self.body, box("optimum"):
            text(str(number), "number")
            with box("chips"):
                for name in names[:_VALUES_SHOWN]:
                    chip(name, shown(optimum.outcome[name]), "changed" * differs[name])
                if len(names) > _VALUES_SHOWN:
                    text(f"and {len(names) - _VALUES_SHOWN:,} more", "quiet")
                for name, amount in optimum.totals.items():
                    chip(name, shown(amount), "total")
                if optimum.utility is not None:
                    chip("utility", f"{optimum.utility:.2f}", "total")
            lines(remarks_on(optimum))

    def _finish(self, front: Front) -> None:
        found = count(len(front.optima), "undominated outcome")
        with self.body if front.optima else self.anew(), box("ending"):
            if front.complete:
                text(f"{found}; the list is complete.", "good")
            elif front.timed_out:
                text(f"{found}; the search gave up, so there may be more.", "unsure")
            else:
                text(f"{found} so far.", "quiet")
                button("Find more", self._find_more, "expand_more")

    def _find_more(self) -> None:
        self._top += _AT_A_TIME
        self.renew()
