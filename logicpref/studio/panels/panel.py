"""The base class of the tabs. A tab computes only while it is visible, and stops on an edit.

On each edit the page calls `mark_stale`, and once the new text has been read, `set_model`. A
visible panel then runs `work` in a thread. A hidden one does so when it is next shown.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from nicegui import ui

from logicpref.base.errors import LogicprefError, UndecidedError
from logicpref.base.problems import Place
from logicpref.catalogue.catalogue import Catalogue
from logicpref.editing.worker import Job, Worker
from logicpref.formats.cpn.reader import read_given
from logicpref.model.model import Model
from logicpref.model.transform.given import Given
from logicpref.studio.projects import Project
from logicpref.studio.widgets import Activity, box, set_class, text
from logicpref.studio.wording import worded_error

NO_MODEL = "Answers appear here once a variable is declared, as in: var wine: red, white"


class Spotlight(Protocol):
    def __call__(self, places: Sequence[Place], *, scroll: bool = True) -> None:
        """Highlight the lines of these places in the editor, and perhaps scroll to the first."""


class PanelContext(NamedTuple):
    """What a panel may use: the project, the time limit of each search, and the editor.

    `append` adds statements to the text and returns whether they fit. `spotlight` highlights lines.
    """

    project: Project
    timeout: float
    append: Callable[[str], bool]
    spotlight: Spotlight

    def given(self) -> Given:
        """Parse the conditions in the field Given."""
        return read_given(", ".join(self.project.elicitation.current.givens), "given")

    def items(self, model: Model) -> Catalogue | None:
        """Load the project's catalogue for this model, or return None if it has none."""
        items = self.project.items
        return items.load(model, self.given()) if items else None


class Panel(ABC):
    """A tab whose `body` shows a result that is computed in the background."""

    def __init__(self, context: PanelContext) -> None:
        self.context = context
        self.model: Model | None = None
        self._worker = Worker(lambda is_busy: self.activity.show_busy(is_busy))
        self._is_due = self._is_waiting = False
        with box("panel") as self._root:
            self.activity = Activity(self.stop, self.refresh)
            self.body = box("body")

    @abstractmethod
    def work(self, job: Job, model: Model) -> None:
        """Compute the result.

        This runs in a thread, so it changes the page only by `job.report`.
        """

    def set_shown(self, is_shown: bool) -> None:
        self._root.set_visibility(is_shown)
        if is_shown and self._is_due:
            self.refresh()

    def mark_stale(self) -> None:
        """Cancel the work and dim the result, until the changed text has been read."""
        self._is_waiting = True
        self.drop_work()
        set_class(self.body, "stale", True)

    def set_model(self, model: Model | None) -> None:
        self.model, self._is_waiting = model, False
        self.refresh()

    def refresh(self) -> None:
        """Compute the result again, as soon as the panel is visible and has its model."""
        self.drop_work()
        self._is_due, model = True, self.model
        if self._is_waiting or not self._root.visible:
            return
        self._is_due = False
        if model is None:
            self.show_message(NO_MODEL)
        else:
            self.start(lambda job: self.work(job, model))

    def start(self, work: Callable[[Job], object], part: ui.element | None = None) -> None:
        """Run `work` in a thread, and show any error.

        Meanwhile dim the body, or only `part` of it.
        """

        def explaining_errors(job: Job) -> None:
            try:
                work(job)
            except LogicprefError as error:
                if isinstance(error, UndecidedError) and job.deadline.passed:
                    job.report(self.show_message, "There was no result yet.")
                else:
                    job.report(self.show_message, worded_error(error), "refusal")

        set_class(part or self.body, "stale", True)
        self._worker.start(explaining_errors)

    def stop(self) -> None:
        self._worker.stop()

    def drop_work(self) -> None:
        self._worker.drop()
        self.activity.show_busy(False)

    def cleared_body(self) -> ui.element:
        """Empty the body for a new result, and return it."""
        set_class(self.body, "stale", False)
        return self.body.clear()

    def show_message(self, message: str, classes: str = "empty") -> None:
        with self.cleared_body():
            text(message, classes)
