"""The page: what is typed on one side is reviewed, and answered on the other."""

from functools import partial
from pathlib import Path

from nicegui import ui

from logicpref.editing.review import TYPING_PAUSE, Review, reviews
from logicpref.editing.worker import Job, Worker
from logicpref.errors import InputError
from logicpref.formats.csv.catalogue import load_items
from logicpref.model.model import Model
from logicpref.model.tables.catalogue import Catalogue
from logicpref.problems import lines_of
from logicpref.studio.givens import Givens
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
        with box("sides", "main"):
            self._writing = Writing(project.files, self._start_review)
            with box("answers card", "section").props('aria-label="The answers"'):
                self._add_answers(first_tab)
        self._show_tab()
        ui.context.client.on_delete(self._drop_work)

    def _add_answers(self, first_tab: str) -> None:
        desk = Desk(self._project, self._timeout, self._writing.append, self._writing.spotlight)
        with ui.tabs() as self._tabs:
            for name, label in _TABS.items():
                ui.tab(name, label)
        self._tabs.set_value(first_tab).on_value_change(self._show_tab)
        self._tabs.props(
            "no-caps dense align=left active-color=primary outside-arrows mobile-arrows"
        )
        self._left_out = text("", "notice")
        self._left_out.set_visibility(False)
        self._givens = Givens(self._project, self._givens_changed)
        self._net = NetPanel(desk, self._reviewer.stop, self._start_review)
        self._panels: dict[str, Panel] = {
            "best": BestPanel(desk),
            "catalogue": CataloguePanel(desk),
            "interview": InterviewPanel(desk),
            "search": SearchPanel(desk),
        }

    def _show_tab(self) -> None:
        chosen = self._tabs.value
        self._givens.field.set_visibility(chosen in _UNDER_GIVENS)
        self._net.set_shown(chosen == "net")
        for name, panel in self._panels.items():
            panel.set_shown(chosen == name)

    def _start_review(self) -> None:
        draft = self._writing.draft
        items_for = partial(_items_if_any, self._project.items) if self._project.items else None

        def work(job: Job) -> None:
            for review in reviews(draft, job.deadline, self._timeout, items_for):
                job.report(self._show_review, review)
                if job.is_stale:
                    return

        self._net.grow_stale()
        for panel in self._panels.values():
            panel.grow_stale()
        self._reviewer.start(work, TYPING_PAUSE)

    def _show_review(self, review: Review) -> None:
        is_new_text = self._review is None or self._review.reading is not review.reading
        self._review, reading = review, review.reading
        self._writing.show_review(review)
        self._net.show_review(review)
        if not is_new_text:
            return
        self._left_out.set_visibility(bool(reading.model and reading.is_partial))
        self._left_out.text = f"These answers leave out {lines_of(reading.left_out)}."
        if reading.model:
            self._givens.offer(reading.model)
        for panel in self._panels.values():
            panel.set_model(reading.model)

    def _givens_changed(self) -> None:
        for name in _UNDER_GIVENS:
            self._panels[name].renew()

    def _drop_work(self) -> None:
        self._reviewer.drop()
        for panel in self._panels.values():
            panel.drop_work()


def _items_if_any(path: str, model: Model) -> Catalogue:
    """A catalogue that does not suit the model is no error of the model's. Its own tab says why."""
    try:
        return load_items(path, model)
    except InputError:
        return Catalogue()
