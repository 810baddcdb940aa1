"""What the tabs share: work starts when one is looked at, and ends when the text changes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from nicegui import ui

from logicpref.base.errors import InputError, LogicprefError, UndecidedError
from logicpref.base.phrases import Option, spelled
from logicpref.base.problems import Place
from logicpref.catalogue.items import Catalogue
from logicpref.editing.worker import Job, Worker
from logicpref.formats.cpn.reader import read_given
from logicpref.model.model import Model
from logicpref.model.transform.given import Given
from logicpref.studio.projects import Project
from logicpref.studio.widgets import Activity, box, mark, text

NO_MODEL = "Answers appear here once a variable is declared, as in: var wine: red, white"


class Desk(NamedTuple):
    """What a tab may use. It can `append` statements to the text, and `spotlight` lines of it."""

    project: Project
    timeout: float
    append: Callable[[str], bool]
    spotlight: Callable[[Sequence[Place]], None]

    def given(self) -> Given:
        return read_given(", ".join(self.project.elicitation.current.givens), "given")

    def items(self, model: Model) -> Catalogue | None:
        items = self.project.items
        return items.load(model, self.given()) if items else None


class Panel(ABC):
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.model: Model | None = None
        self._worker = Worker(lambda is_busy: self.activity.show_busy(is_busy))
        self._is_due = self._is_waiting = False
        with box("panel") as self._root:
            self.activity = Activity(self.stop, self.renew)
            self.body = box("body")

    @abstractmethod
    def work(self, job: Job, model: Model) -> None:
        """In a thread. It changes the page only through `job.report`."""

    def set_shown(self, is_shown: bool) -> None:
        self._root.set_visibility(is_shown)
        if is_shown and self._is_due:
            self.renew()

    def grow_stale(self) -> None:
        """The text has changed, and its model is yet to come."""
        self._is_waiting = True
        self.drop_work()
        mark(self.body, "stale", True)

    def set_model(self, model: Model | None) -> None:
        self.model, self._is_waiting = model, False
        self.renew()

    def renew(self) -> None:
        self.drop_work()
        self._is_due, model = True, self.model
        if self._is_waiting or not self._root.visible:
            return
        self._is_due = False
        if model is None:
            self.say(NO_MODEL)
        else:
            self.start(lambda job: self.work(job, model))

    def start(self, work: Callable[[Job], object], part: ui.element | None = None) -> None:
        """Until the work is shown, the body is dimmed, or just the `part` that it is about."""

        def explaining_errors(job: Job) -> None:
            try:
                work(job)
            except LogicprefError as error:
                if isinstance(error, UndecidedError) and job.deadline.passed:
                    job.report(self.say, "There was no result yet.")
                else:
                    job.report(self.say, _worded(error), "refusal")

        mark(part or self.body, "stale", True)
        self._worker.start(explaining_errors)

    def stop(self) -> None:
        self._worker.stop()

    def drop_work(self) -> None:
        self._worker.drop()
        self.activity.show_busy(False)

    def anew(self) -> ui.element:
        """The body, emptied for a fresh result."""
        mark(self.body, "stale", False)
        return self.body.clear()

    def say(self, message: str, classes: str = "empty") -> None:
        with self.anew():
            text(message, classes)


def _worded(error: LogicprefError) -> str:
    """With the studio's names for the options that it points to."""

    def spell(option: Option) -> str:
        return "the field Given" if option.name == "given" else f"--{option.name}"

    if not isinstance(error, InputError):
        return spelled(error.args[0], spell)
    problems = (replace(each, message=spelled(each.message, spell)) for each in error.problems)
    return "\n".join(map(str, problems))
