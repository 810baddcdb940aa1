"""The page: what is typed on one side is reviewed, and answered on the other."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from nicegui import events, ui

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
from logicpref.studio.saving import LOOK_SECONDS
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
        with box("sides", "main"):
            self._writing = Writing(project.files, self._start_review)
            with box("answers card", "section").props('aria-label="The answers"') as answers:
                self._add_answers(first_tab)
        answers.on("keydown", self._press, js_handler=_PLAIN_KEYS)
        if project.items:
            self._watch(project.items)
        self._show_tab()
        ui.context.client.on_delete(self._drop_work)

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
        self._givens = Givens(self._project, self._givens_changed)
        writing, conditions = self._writing, self._givens.conditions
        desk = Desk(self._project, self._timeout, conditions, writing.append, writing.spotlight)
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

    def _watch(self, items: str) -> None:
        """The answers follow a catalogue that is saved anew."""
        last = _time_saved(items)

        def look() -> None:
            nonlocal last
            if last != (last := _time_saved(items)):
                self._start_review()

        ui.timer(LOOK_SECONDS, look)

    def _show_tab(self) -> None:
        chosen = self._tabs.value
        self._givens.field.set_visibility(chosen in _UNDER_GIVENS)
        self._net.set_shown(chosen == "net")
        for name, panel in self._panels.items():
            panel.set_shown(chosen == name)

    def _start_review(self) -> None:
        draft = self._writing.draft
        items_for = (
            partial(_items_for_queries, self._project.items) if self._project.items else None
        )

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

    def _drop_work(self) -> None:
        self._reviewer.drop()
        for panel in self._panels.values():
            panel.drop_work()


def _caveats(review: Review) -> Iterator[str]:
    if review.reading.model and review.reading.is_partial:
        yield f"These answers leave out {lines_of(review.reading.left_out)}."
    if review.report and review.report.blamed:
        yield f"The model contradicts itself, on {lines_of(review.report.blamed)}."


def _time_saved(path: str) -> int | None:
    with suppress(OSError):
        return Path(path).stat().st_mtime_ns
    return None


def _items_for_queries(path: str, model: Model) -> Catalogue:
    try:
        return load_items(path, model)
    except InputError as error:
        return _Misfit(model, error)


class _Misfit(Catalogue):
    """A catalogue that does not suit the model. That matters only to a query that names an item."""

    def __init__(self, model: Model, error: InputError) -> None:
        self._named, self._reason = model.named, error.problems[0].message

    def find(self, name: str) -> None:
        if name not in self._named:
            message = f"there is no outcome {str(name)!r}, and the catalogue cannot be read"
            raise InputError(f"{message}: {self._reason}", code="bad-outcome")
