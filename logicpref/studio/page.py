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
from logicpref.studio.address import remember, remembered
from logicpref.studio.givens import GivensField
from logicpref.studio.items import items_for_queries, watch_items
from logicpref.studio.panels.best import BestPanel
from logicpref.studio.panels.catalogue import CataloguePanel
from logicpref.studio.panels.configure import ConfigurePanel
from logicpref.studio.panels.interview import InterviewPanel
from logicpref.studio.panels.net import NetPanel
from logicpref.studio.panels.panel import Panel, PanelContext
from logicpref.studio.panels.search import SearchPanel
from logicpref.studio.projects import Project
from logicpref.studio.widgets import box, set_class, text
from logicpref.studio.writing import EditorPane

_TABS = {
    "net": "Net and queries",
    "best": "Best",
    "configure": "Configure",
    "catalogue": "Catalogue",
    "interview": "Interview",
    "search": "Search",
}
_PLAIN_KEYS = """(event) => {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    // A layout without Latin letters has its keys where a US keyboard does.
    const key = /^[^ -~]$/.test(event.key) ? event.code.replace("Key", "") : event.key;
    if (isPlain && event.target.tagName !== "INPUT") emit(key.toLowerCase());
}"""
_TABS_WITH_GIVENS = ("best", "configure", "catalogue", "interview")


def set_up_style() -> None:
    """Add the studio's colours and style sheet to the current page."""
    ui.colors(primary="#0b5d8f", positive="#17754f", negative="#b8321a", warning="#f2c14e")
    ui.add_css(Path(__file__).with_name("style.css"))


class Page:
    """One browser tab. `has_home` adds a link back to the welcome page."""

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
            ui.link("The language", "/docs/language.md", new_tab=True)
            if has_home:
                ui.link("All models", "/")
        self._client = ui.context.client
        self._recovery_problems = text("", "notice unkept").props("role=alert")
        with box("sides", "main"):
            self._editor_pane = EditorPane(project.files, self._start_review)
            with box("answers card", "section").props('aria-label="The answers"') as answers:
                self._answers = answers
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
        last_tab = remembered("tab")
        self._tabs.set_value(last_tab if last_tab in _TABS else first_tab)
        self._tabs.on_value_change(self._show_tab)
        self._tabs.on_value_change(lambda: remember("tab", str(self._tabs.value)))
        self._tabs.props(
            "no-caps dense align=left active-color=primary outside-arrows mobile-arrows"
        )
        self._caveats = text("", "notice")
        self._caveats.set_visibility(False)
        self._givens = GivensField(self._project.elicitation)
        context = PanelContext(
            self._project, self._timeout, self._editor_pane.append, self._editor_pane.spotlight
        )
        self._net = NetPanel(context, self._reviewer.stop, self._start_review)
        self._interview = InterviewPanel(context)
        self._panels: dict[str, Panel] = {
            "best": BestPanel(context),
            "configure": ConfigurePanel(context),
            "catalogue": CataloguePanel(context),
            "interview": self._interview,
            "search": SearchPanel(context),
        }

    def _press(self, event: events.GenericEventArguments) -> None:
        if self._tabs.value == "interview":
            self._interview.press(event.args)

    def _show_tab(self) -> None:
        chosen = self._tabs.value
        self._givens.set_visibility(chosen in _TABS_WITH_GIVENS)
        self._net.set_shown(chosen == "net")
        for name, panel in self._panels.items():
            panel.set_shown(chosen == name)

    def _start_review(self) -> None:
        """Cancel all work on the old text, and review the new one.

        A closed tab starts no review, although NiceGUI keeps its page for a while.
        """
        self._reviewer.drop()
        self._net.mark_stale()
        for panel in self._panels.values():
            panel.mark_stale()
        if not self._client.has_socket_connection:
            return
        items = self._project.items
        items_for = partial(items_for_queries, items) if items else None
        draft = self._editor_pane.draft
        start_review(self._reviewer, draft, self._timeout, self._show_review, items_for)

    def _show_review(self, review: Review) -> None:
        is_new_text = self._review is None or self._review.reading is not review.reading
        self._review, reading = review, review.reading
        self._editor_pane.show_review(review)
        self._net.show_review(review)
        set_class(self._answers, "partial", reading.is_partial)
        self._caveats.text = " ".join(_caveats(review))
        self._caveats.set_visibility(bool(self._caveats.text))
        if not is_new_text:
            return
        if reading.model:
            self._givens.offer(reading.model)
        for panel in self._panels.values():
            panel.set_model(reading.model)

    def _givens_changed(self) -> None:
        for name in _TABS_WITH_GIVENS:
            self._panels[name].refresh()


def _caveats(review: Review) -> Iterator[str]:
    if review.reading.model and review.reading.is_partial:
        lines = lines_of(review.reading.left_out, review.reading.model.places())
        yield f"These answers leave out {lines}."
    if (report := review.report) and report.blamed:
        yield f"The model contradicts itself, on {lines_of(report.blamed, report.model.places())}."
