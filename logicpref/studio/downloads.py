"""The buttons that download a result as a report or as a table."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from logicpref.base.errors import LogicprefError
from logicpref.editing.worker import Job, Worker
from logicpref.studio.widgets import box, button
from logicpref.studio.wording import worded_error
from logicpref.tables.results import Tabular
from logicpref.tables.writer import table_bytes
from logicpref.views.report.content import Report
from logicpref.views.report.rendering import report_html, report_markdown

# A file outlasts the page's warnings, so none is made while these CSS classes mark the result.
_REFUSALS = {
    "stale": "this result is out of date. Wait for the new one.",
    "partial": "this result leaves out a line that has an error. Mend or remove that first.",
}


class Downloads:
    """Each file is made in a thread when its button is pressed, since that may take a search."""

    def __init__(
        self, stem: str, report: Callable[[Job], Report], table: Callable[[Job], Tabular]
    ) -> None:
        def table_file(job: Job, name: str) -> bytes:
            return table_bytes(name, table(job))

        files: dict[str, tuple[str, Callable[[Job, str], str | bytes]]] = {
            "Report": (f"{stem}-report.html", lambda job, _: report_html(report(job))),
            "Markdown": (f"{stem}-report.md", lambda job, _: report_markdown(report(job))),
            "Excel": (f"{stem}.xlsx", table_file),
            "CSV": (f"{stem}.csv", table_file),
        }
        with box("toolbar downloads") as self._root:
            for label, (name, make) in files.items():
                self._add_button(label, partial(self._make, name, make))

    def _add_button(self, label: str, work: Callable[[Job], None]) -> None:
        worker = Worker(lambda is_busy: own.props.update(loading=is_busy))

        def start() -> None:
            marks = {name for each in self._root.ancestors() for name in each.classes}
            if reasons := [reason for mark, reason in _REFUSALS.items() if mark in marks]:
                self._refuse(reasons[0])
            else:
                worker.start(work)

        own = button(label, start, "download", main=label == "Report", once=True)

    def _make(self, name: str, make: Callable[[Job, str], str | bytes], job: Job) -> None:
        try:
            job.report(self._offer, make(job, name), name)
        except LogicprefError as error:
            job.report(self._refuse, worded_error(error))

    def _offer(self, content: str | bytes, name: str) -> None:
        with self._root.client:
            ui.download.content(content, name)

    def _refuse(self, reason: str) -> None:
        with self._root.client:
            ui.notify(f"Not downloaded: {reason}", type="negative")
