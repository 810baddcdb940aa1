"""A catalogue: its short list, all its items in layers, and why one of two is the better."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from nicegui import events, ui

from logicpref.catalogue.filters import notes_under
from logicpref.editing.worker import Job
from logicpref.model.model import Model
from logicpref.ranking.rank import ranked_rows
from logicpref.ranking.ranked_rows import RankedRows
from logicpref.ranking.short_list import SHORT_LIST
from logicpref.ranking.tie_breaks import TieBreak
from logicpref.solvers.deadline import Allowance
from logicpref.studio.downloads import Downloads
from logicpref.studio.panels.comparison import Comparison, Offers
from logicpref.studio.panels.panel import Panel, PanelContext
from logicpref.studio.widgets import box, chip, lines, text
from logicpref.tables.ids import row_of_id
from logicpref.views.rankings import (
    blank_lines,
    first_layer_line,
    no_preference_lines,
    ranking_table,
    rows_called,
    set_aside_lines,
    tie_break_lines,
    unplaced_lines,
)
from logicpref.views.report.ranking import ranking_report
from logicpref.views.text import cell_text, escape_controls

_MOST_ROWS = 2_000  # the browser gets them all at once; a search finds the others
_ROWS_PER_PAGE = 8
_CHECKBOX = '<q-checkbox dense size="sm" v-model="props.selected" :aria-label="props.row.id" />'
_EMPTY_MESSAGE = (
    "There is nothing to rank yet. Open a catalogue from the welcome page, or name some outcomes, "
    "as in: outcome usual = (meat, red)"
)


class CataloguePanel(Panel):
    """Shows the result of `rank`, and that of `why` for the two ticked items."""

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        self._chosen: list[str] = []
        self._wanted = ""

    def work(self, job: Job, model: Model) -> None:
        items, given = self.context.items(model), self.context.given()
        if items is None and not model.named:
            job.report(self.show_message, _EMPTY_MESSAGE)
            return
        ranking = ranked_rows(
            model,
            items,
            given,
            _MOST_ROWS,
            Allowance(self.context.timeout, job.deadline),
            progress=lambda *done: job.report(self.activity.show_progress, *done),
        )
        job.report(self._show, ranking, notes_under(ranking.catalogue, given))
        job.report(self._show_tie_break, None if job.deadline.passed else ranking.crowding)

    def _show(self, ranking: RankedRows, notes: Sequence[str]) -> None:
        self._ranking, ids = ranking, ranking.catalogue.ids
        self._chosen = [name for name in self._chosen if row_of_id(ids, name) is not None]
        with self.cleared_body():
            lines(notes, "footnotes")
            self._add_short_list(ranking)
            self._tie_break = box()
            text("All the items", "heading")
            self._add_table(ranking)
            self._comparison = Comparison(self, ranking, self._untick)
            set_aside = set_aside_lines(ranking.screening.set_aside)
            lines([*unplaced_lines(ranking), *set_aside], "footnotes")

    def _add_short_list(self, ranking: RankedRows) -> None:
        rows = ranking.short_list(SHORT_LIST)
        text("The short list" if len(rows) else "No item is feasible.", "heading")
        lines([first_layer_line(ranking)] if len(rows) else unplaced_lines(ranking))
        if advice := list(no_preference_lines(ranking)):
            lines([*advice, "A click on a variable below the editor writes such a line."])
        header, cells, _ = ranking_table(ranking, rows)
        for number, (_, name, *values, reason) in enumerate(cells, 1):
            with box("optimum finalist"):
                text(str(number), "number")
                with box("title"):
                    text(cell_text(name), "strong", "span")
                    text(cell_text(reason), "reason", "span")
                with box("chips"):
                    for column, value in zip(header[2:], values):
                        chip(column, cell_text(value))
        Downloads(
            f"{Path(self.context.project.files[0].name).stem}-ranking",
            lambda _: ranking_report(replace(ranking, top=SHORT_LIST)),
            partial(self._whole, ranking),
        )

    def _whole(self, ranking: RankedRows, job: Job) -> RankedRows:
        """Return the ranking with all its layers, which a large catalogue does not have yet."""
        if len(ranking.placed) == len(ranking.screening.feasible):
            return replace(ranking, top=None)
        catalogue, allowance = ranking.catalogue, Allowance(self.context.timeout, job.deadline)
        return ranked_rows(catalogue.model, catalogue, ranking.screening.given, None, allowance)

    def _add_table(self, ranking: RankedRows) -> None:
        """Add the table. Columns are keyed by number, since a variable may have any name."""
        header = ranking_table(ranking, ranking.placed[:0]).header
        columns = [
            {"name": f"c{at}", "field": f"c{at}", "label": escape_controls(name), "align": "left"}
            for at, name in enumerate(header)
        ]
        columns[0][":classes"] = "row => row.c0 === '1' ? 'layer top' : 'layer'"
        columns[1]["classes"] = columns[-1]["classes"] = "wrapped"
        finder = ui.input("Find an item", value=self._wanted, on_change=self._find)
        finder.props("dense outlined debounce=200")
        self._table = ui.table(
            columns=columns,
            rows=[],
            selection="multiple",
            pagination=_ROWS_PER_PAGE,
            on_select=self._tick,
        )
        self._table.props(
            f'flat dense hide-selected-banner :rows-per-page-options="[{_ROWS_PER_PAGE}]" '
            'no-data-label="No item has that in its name."'
        )
        self._table.add_slot("body-selection", _CHECKBOX)
        self._table.add_slot("header-selection", "<span></span>")
        self._rest = box("footnotes")
        self._fill_table()

    def _find(self, event: events.ValueChangeEventArguments[str]) -> None:
        self._wanted = event.value
        self._fill_table()

    def _fill_table(self) -> None:
        ranking = self._ranking
        found = rows_called(ranking, self._wanted)
        rows = found[:_MOST_ROWS]
        self._table.rows = [
            {"id": name, **{f"c{at}": cell_text(cell) for at, cell in enumerate(row)}}
            for name, row in zip(
                ranking.catalogue.ids.texts(rows), ranking_table(ranking, rows).rows
            )
        ]
        self._table.selected = [{"id": name} for name in self._chosen]
        with self._rest.clear():
            if len(found) > len(rows):
                text(f"These are the first {len(rows):,} of {len(found):,}. A search finds any.")
            lines(blank_lines(ranking, rows))

    def _show_tie_break(self, tie_break: TieBreak | None) -> None:
        said = list(tie_break_lines(tie_break))
        with self._tie_break:
            if tie_break and tie_break.statement:
                lines(said[:-1])
                Offers(self.context.append).add(tie_break.statement)
            else:
                lines(said)
        self._comparison.show(self._chosen)

    def _tick(self, event: events.TableSelectionEventArguments) -> None:
        names = [row["id"] for row in event.selection]
        if len(names) > 2:
            ui.notify("Two items are ticked already. Untick one, or press Clear.")
            names = self._chosen
        self._choose(names)

    def _untick(self, names: Sequence[str]) -> None:
        self._choose([name for name in self._chosen if name not in names])

    def _choose(self, names: list[str]) -> None:
        is_new, self._chosen = names != self._chosen, names
        self._table.selected = [{"id": name} for name in names]
        self._table.update()
        # While the table is stale, a new ranking is on its way, and will explain the choice.
        if is_new and "stale" not in self.body.classes:
            self._comparison.show(names)
