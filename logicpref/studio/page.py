"""The page: what is typed on one side is reviewed, and answered on the other.

Each browser tab has a `Page` of its own. It holds only what is in view. The text, the givens and
the interview's answers belong to the `Project`, whose changes every page follows.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nicegui import events, ui

from logicpref.base.problems import lines_of
from logicpref.editing.review import Review, start_review
from logicpref.editing.worker import Worker
from logicpref.studio.givens import Givens
from logicpref.studio.items import items_for_queries, watch_items
from logicpref.studio.panels.best import BestPanel
from logicpref.studio.panels.catalogue import CataloguePanel
from logicpref.studio.panels.interview import InterviewPanel
from logicpref.studio.panels.net import NetPanel
from logicpref.studio.panels.panel import Desk, Panel
from logicpref.studio.panels.search import SearchPanel
from logicpref.studio.projects import Project
from logicpref.studio.widgets import box, text
from logicpref.studio.writing import Writing

_TABS = {
    "net": "Net and queries",
    "best": "Best",
    "catalogue": "Catalogue",
    "interview": "Interview",
    "search": "Search",
}
_PLAIN_KEYS = """(event) => {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    if (isPlain && event.target.tagName !== "INPUT") emit(event.key);
}"""
_UNDER_GIVENS = ("best", "catalogue", "interview")


def set_up_look() -> None:
    ui.colors(primary="#0b5d8f", positive="#17754f", negative="#b8321a", warning="#f2c14e")
    ui.add_css(Path(__file__).with_name("style.css"))


class Page:
    def __init__(
        self, project: Project, timeout: float, first_tab: str, *, has_home: bool = False
    ) -> None:
        self._project, self._timeout = project, timeout
        self._review: Review | None = None
        self._reviewer = Worker(lambda is_busy: self._net.activity.show_busy(is_busy))
        with box("banner", "header"):
            text("logicpref", "brand", "span")
            text("studio", tag="span")
            ui.space()
            if has_home:
                ui.link("All examples", "/")
        self._client = ui.context.client
        self._recovery_problems = text("", "notice unkept").props("role=alert")
        with box("sides", "main"):
            self._writing = Writing(project.files, self._start_review)
            with box("answers card", "section").props('aria-label="The answers"') as answers:
                self._add_answers(first_tab)
        answers.on("keydown", self._press, js_handler=_PLAIN_KEYS)
        if project.items:
            watch_items(project.items.path, self._start_review)
        self._show_tab()
        self._show_recovery_problems()
        for file in project.files:
            file.status_changed.subscribe(self._show_recovery_problems)
        project.elicitation.status_changed.subscribe(self._show_recovery_problems)
        project.elicitation.givens_changed.subscribe(self._givens_changed)
        self._client.on_connect(self._start_review)
        self._client.on_disconnect(self._start_review)

    def _show_recovery_problems(self) -> None:
        self._recovery_problems.text = next(iter(self._project.recovery_problems), "")
        self._recovery_problems.set_visibility(bool(self._recovery_problems.text))

    def _add_answers(self, first_tab: str) -> None:
        with ui.tabs() as self._tabs:
            for name, label in _TABS.items():
                ui.tab(name, label)
        self._tabs.set_value(first_tab).on_value_change(self._show_tab)
        self._tabs.props(
            "no-caps dense align=left active-color=primary outside-arrows mobile-arrows"
        )
        self._caveats = text("", "notice")
        self._caveats.set_visibility(False)
        self._givens = Givens(self._project.elicitation)
        desk = Desk(self._project, self._timeout, self._writing.append, self._writing.spotlight)
        self._net = NetPanel(desk, self._reviewer.stop, self._start_review)
        self._interview = InterviewPanel(desk)
        self._panels: dict[str, Panel] = {
            "best": BestPanel(desk),
            "catalogue": CataloguePanel(desk),
            "interview": self._interview,
            "search": SearchPanel(desk),
        }

    def _press(self, event: events.GenericEventArguments) -> None:
        if self._tabs.value == "interview":
            self._interview.press(event.args)

    def _show_tab(self) -> None:
        chosen = self._tabs.value
        self._givens.field.set_visibility(chosen in _UNDER_GIVENS)
        self._net.set_shown(chosen == "net")
        for name, panel in self._panels.items():
            panel.set_shown(chosen == name)

    def _start_review(self) -> None:
        """End all work on the old text. A tab that was closed starts none, though it lingers."""
        self._reviewer.drop()
        self._net.grow_stale()
        for panel in self._panels.values():
            panel.grow_stale()
        if not self._client.has_socket_connection:
            return
        items = self._project.items
        items_for = partial(items_for_queries, items) if items else None
        draft = self._writing.draft
        start_review(self._reviewer, draft, self._timeout, self._show_review, items_for)

    def _show_review(self, review: Review) -> None:
        is_new_text = self._review is None or self._review.reading is not review.reading
        self._review, reading = review, review.reading
        self._writing.show_review(review)
        self._net.show_review(review)
        self._caveats.text = " ".join(_caveats(review))
        self._caveats.set_visibility(bool(self._caveats.text))
        if not is_new_text:
            return
        if reading.model:
            self._givens.offer(reading.model)
        for panel in self._panels.values():
            panel.set_model(reading.model)

    def _givens_changed(self) -> None:
        for name in _UNDER_GIVENS:
            self._panels[name].renew()


def _caveats(review: Review) -> Iterator[str]:
    if review.reading.model and review.reading.is_partial:
        lines = lines_of(review.reading.left_out, review.reading.model.places())
        yield f"These answers leave out {lines}."
    if (report := review.report) and report.blamed:
        yield f"The model contradicts itself, on {lines_of(report.blamed, report.model.places())}."
