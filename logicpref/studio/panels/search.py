"""Exact search beside hill climbing, on the solution that best explains the comparisons."""

from nicegui import events, ui

from logicpref.base.errors import LimitError, UndecidedError
from logicpref.base.phrases import listing
from logicpref.cbr.ideal.inference import Ideal, compare_searches
from logicpref.editing.worker import Job
from logicpref.model.domain.space import Outcome
from logicpref.model.model import Model
from logicpref.studio.address import remember, remembered
from logicpref.studio.panels.panel import Panel, PanelContext
from logicpref.studio.widgets import box, chip, lines, text
from logicpref.studio.wording import worded_error
from logicpref.views.cbr import CbrView, duration
from logicpref.views.text import named_value_text

_EMPTY_MESSAGE = (
    "With comparisons, this finds the solution that makes them likeliest, by hill climbing and by "
    "exact search. Add some, as in: compare (meat, red) > (fish, red)"
)
_CASES_OFFERED = 1_000
_VALUES_SHOWN = 400  # each is three elements on each card, and more would make the page slow
_LABELS_IN_FULL = 16  # about as many rows as fit without scrolling


class SearchPanel(Panel):
    """Shows the ideal solution by hill climbing and by exact search, for one case or for all.

    The field for the case is outside the body, so that it stays when an error takes the body.
    """

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        self._case = remembered("case")
        with self._root, box("case") as self._chooser:
            self._field = ui.select({}, label="From", on_change=self._choose)
            self._field.props("dense outlined options-dense")
        self._chooser.move(target_index=0)
        self._chooser.set_visibility(False)

    def work(self, job: Job, model: Model) -> None:
        solved = (solution.case for solution in model.cases.solutions)
        with_feedback = {*model.comparisons.case.tolist(), *solved}
        cases = [name for at, name in enumerate(model.cases.names) if at in with_feedback]
        case = self._case if self._case in cases else None
        job.report(self._offer, cases[:_CASES_OFFERED], case)
        if not with_feedback:
            job.report(self.show_message, _EMPTY_MESSAGE)
            return
        found: list[Ideal] = []

        def report(result: Ideal) -> None:
            found.append(result)
            job.report(self._show, model, found[0], result if len(found) > 1 else None)

        timeout = job.deadline.within(self.context.timeout)
        try:
            compare_searches(model, case=case, timeout=timeout, on_found=report)
        except (LimitError, UndecidedError) as error:
            if len(found) != 1:
                raise
            job.report(self._show, model, found[0], None, worded_error(error))

    def _offer(self, cases: list[str], case: str | None) -> None:
        options: dict[str | None, str] = {None: "all comparisons"}
        options |= {name: f"the case {name}" for name in [*cases, case] if name is not None}
        self._chooser.set_visibility(False)  # so that `_choose` ignores this change
        self._field.set_options(options, value=case)
        self._chooser.set_visibility(bool(cases))

    def _choose(self, event: events.ValueChangeEventArguments[str | None]) -> None:
        if self._chooser.visible:
            self._case = event.value
            remember("case", self._case)
            self.refresh()

    def _show(
        self, model: Model, hill: Ideal, exact: Ideal | None, status: str = "Searching..."
    ) -> None:
        """Show both results. Without the exact one, its card has only the `status`."""
        other = (exact or hill).outcome
        differing = {name for name, value in hill.outcome.items() if value != other[name]}
        with self.cleared_body():
            text("Which solution makes the comparisons likeliest?", "heading")
            if exact:
                lines(CbrView(model).conclusion([hill, exact]), "conclusion")
            with box("cards"):
                _add_card("Hill climbing", model, hill, differing)
                if exact:
                    _add_card("Exact search", model, exact, differing)
                else:
                    with box("option"):
                        text("Exact search", "title")
                        text(status, "quiet")


def _add_card(title: str, model: Model, result: Ideal, differing: set[str]) -> None:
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
        _add_solution(model, result.outcome, differing)


def _add_solution(model: Model, outcome: Outcome, differing: set[str]) -> None:
    """Add a row for each value, the `differing` ones first. Many labels that are no share a row."""
    labels = {each.name for each in model.space.variables if each.label}
    off = {name for name in labels - differing if outcome[name] == "no"}
    if len(off) <= _LABELS_IN_FULL:
        off = set()
    names = sorted((name for name in outcome if name not in off), key=lambda n: n not in differing)
    for name in names[:_VALUES_SHOWN]:
        with box("pair" + " differs" * (name in differing), "span"):
            text(name, tag="span")
            text(named_value_text(name, outcome[name], model.space.units), tag="span")
    if rest := names[_VALUES_SHOWN:]:
        text(listing((f"{name} = {outcome[name]}" for name in rest), len(rest)), "quiet")
    if off:
        text(f"The other {len(off):,} labels are no.", "quiet")
