"""A catalogue in layers, and why one of two items is the better."""

from functools import partial
from typing import Any

from nicegui import events, ui

from logicpref.catalogue.catalogue import Catalogue
from logicpref.editing.worker import Job
from logicpref.explain.why import why
from logicpref.model.model import Model
from logicpref.ranking.rank import ranked_rows
from logicpref.ranking.ranked_rows import RankedRows
from logicpref.ranking.tie_breaks import TieBreak
from logicpref.solvers.deadline import Allowance
from logicpref.studio.panels.panel import Panel, PanelContext
from logicpref.studio.widgets import box, button, lines, set_class, text
from logicpref.views.explanations import ExplanationView
from logicpref.views.rankings import (
    ranking_table,
    rest_lines,
    set_aside_lines,
    tie_break_lines,
    unplaced_lines,
)
from logicpref.views.text import Line, TextTable, cell_text, escape_controls

_MOST_ROWS = 10_000  # the browser gets them all at once, in a few megabytes
_ROWS_PER_PAGE = 8
_ROWS_SEARCHED_FROM = 50
_CHECKBOX = '<q-checkbox dense size="sm" v-model="props.selected" :aria-label="props.row.id" />'
_EMPTY_MESSAGE = (
    "There is nothing to rank yet. Start the studio with --items CATALOGUE.csv, or name some "
    "outcomes, as in: outcome usual = (meat, red)"
)


class CataloguePanel(Panel):
    """Shows the result of `rank` as a table, and that of `why` for the two selected rows."""

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        self._chosen: list[str] = []
        self._items: Catalogue | None = None

    def work(self, job: Job, model: Model) -> None:
        items = self.context.items(model)
        if items is None and not model.named:
            job.report(self.show_message, _EMPTY_MESSAGE)
            return
        ranking = ranked_rows(
            model,
            items,
            self.context.given(),
            _MOST_ROWS,
            Allowance(self.context.timeout, job.deadline),
            progress=lambda *done: job.report(self.activity.show_progress, *done),
        )
        job.report(self._show, ranking, items)
        job.report(self._show_tie_break, None if job.deadline.passed else ranking.crowding)

    def _show(self, ranking: RankedRows, items: Catalogue | None) -> None:
        self._items = items
        names = ranking.catalogue.ids.texts(ranking.listed)
        self._chosen = [name for name in self._chosen if name in names]
        with self.cleared_body():
            if names:
                self._add_table(ranking_table(ranking, ranking.listed), names)
                lines(list(rest_lines(ranking, ranking.listed)))
            else:
                text("No item is feasible.", "unsure")
            self._why = box("why")
            self._tie_break = box()
            set_aside = set_aside_lines(ranking.screening.set_aside)
            lines([*unplaced_lines(ranking), *set_aside], "footnotes")

    def _add_table(self, table: TextTable, names: list[str]) -> None:
        """Add the table. Columns are keyed by number, since a variable may have any name."""
        columns = [
            {"name": f"c{at}", "field": f"c{at}", "label": escape_controls(name), "align": "left"}
            for at, name in enumerate(table.header)
        ]
        columns[0][":classes"] = "row => row.c0 === '1' ? 'layer top' : 'layer'"
        rows = [
            {"id": name, **{f"c{at}": cell_text(cell) for at, cell in enumerate(row)}}
            for name, row in zip(names, table.rows)
        ]
        search = None
        if len(rows) >= _ROWS_SEARCHED_FROM:
            search = ui.input("Find an item").props("dense outlined")
        self._table = ui.table(
            columns=columns,
            rows=rows,
            selection="multiple",
            pagination=_ROWS_PER_PAGE,
            on_select=self._choose,
        )
        self._table.props(
            f'flat dense hide-selected-banner :rows-per-page-options="[{_ROWS_PER_PAGE}]"'
        )
        self._table.add_slot("body-selection", _CHECKBOX)
        self._table.add_slot("header-selection", "<span></span>")
        self._table.selected = [row for name in self._chosen for row in rows if row["id"] == name]
        if search:
            search.on_value_change(lambda event: self._table.set_filter(event.value))

    def _show_tie_break(self, tie_break: TieBreak | None) -> None:
        said = list(tie_break_lines(tie_break))
        with self._tie_break:
            if tie_break and tie_break.statement:
                lines(said[:-1])
                self._offer(tie_break.statement)
            else:
                lines(said)
        self._explain()

    def _choose(self, event: events.TableSelectionEventArguments) -> None:
        """Keep at most two rows selected. A third replaces the second."""
        rows: list[dict[str, Any]] = event.selection
        self._table.selected = rows[:1] + rows[1:][-1:]
        self._chosen = [row["id"] for row in self._table.selected]
        # While the table is stale, a new ranking is on its way, and will explain the choice.
        if "stale" not in self.body.classes:
            self._explain()

    def _explain(self) -> None:
        model, items, context = self.model, self._items, self.context
        if model is None or len(self._chosen) < 2:
            self.drop_work()
            with self._why.clear():
                text("Choose two items to see why one is better.", "quiet")
            return
        first, second = self._chosen

        def work(job: Job) -> None:
            timeout = job.deadline.within(context.timeout)
            view = ExplanationView(
                why(model, first, second, items=items, given=context.given(), timeout=timeout)
            )
            job.report(self._show_why, list(view.findings()), view.offers())

        self.start(work, self._why)

    def _show_why(self, findings: list[Line], offers: dict[str, list[str]]) -> None:
        set_class(self._why, "stale", False)
        with self._why.clear():
            lines(findings)
            for name, statements in offers.items():
                text(f"for {name}", "strong")
                for statement in statements:
                    self._offer(statement)

    def _offer(self, statement: str) -> None:
        with box("offer"):
            button("Add", partial(self.context.append, statement), "add").props("dense outline")
            text(statement, "code")
