"""Exact search beside hill climbing, on the solution that best explains the comparisons."""

from nicegui import events, ui

from logicpref.cbr.ideal.inference import Ideal, compare_searches
from logicpref.editing.worker import Job
from logicpref.model.model import Model
from logicpref.model.transform.binning import with_solutions_listed
from logicpref.studio.panels.panel import Panel, PanelContext
from logicpref.studio.widgets import box, chip, lines, text, value_rows
from logicpref.views.cbr import CbrView, duration

_EMPTY_MESSAGE = (
    "With comparisons, this finds the solution that makes them likeliest, by hill climbing and by "
    "exact search. Add some, as in: compare (meat, red) > (fish, red)"
)
_CASES_OFFERED = 1_000


class SearchPanel(Panel):
    """Shows the ideal solution by hill climbing and by exact search, for one case or for all."""

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        self._case: str | None = None

    def work(self, job: Job, model: Model) -> None:
        if not (len(model.comparisons) or model.cases.solutions):
            job.report(self.show_message, _EMPTY_MESSAGE)
            return
        model = with_solutions_listed(model)
        solved = (solution.case for solution in model.cases.solutions)
        with_feedback = {*model.comparisons.case.tolist(), *solved}
        cases = [name for at, name in enumerate(model.cases.names) if at in with_feedback]
        case = self._case if self._case in cases else None
        results = compare_searches(
            model, case=case, timeout=job.deadline.within(self.context.timeout)
        )
        job.report(self._show, model, cases[:_CASES_OFFERED], case, *results[:2])

    def _show(
        self, model: Model, cases: list[str], case: str | None, hill: Ideal, exact: Ideal
    ) -> None:
        with self.cleared_body():
            text("Which solution makes the comparisons likeliest?", "heading")
            if cases:
                options: dict[str | None, str] = {None: "all comparisons"}
                options |= {name: f"the case {name}" for name in cases}
                field = ui.select(options, value=case, label="From", on_change=self._choose)
                field.props("dense outlined options-dense")
            differing = [
                name for name, value in hill.outcome.items() if value != exact.outcome[name]
            ]
            with box("cards"):
                _add_card("Hill climbing", hill, differing)
                _add_card("Exact search", exact, differing)
            lines(CbrView(model).conclusion([hill, exact]), "conclusion")

    def _choose(self, event: events.ValueChangeEventArguments[str | None]) -> None:
        self._case = event.value
        self.refresh()


def _add_card(title: str, result: Ideal, differing: list[str]) -> None:
    is_proved = result.status == "optimal"
    with box("option"):
        with box("title"):
            text(title, tag="span")
            status = "proved optimal" if is_proved else "not proved"
            text(status, f"verdict {'good' if is_proved else 'unsure'}", "span")
        with box("chips"):
            chip("log-likelihood", f"{result.log_likelihood:.3f}", "total")
            chip("beta", f"{result.beta:.2f}", "total")
            chip("time", duration(result.seconds), "total")
        value_rows(result.outcome, differing)
