"""The side of the page where the model is written: the editors, and the list of problems."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from nicegui import ui

from logicpref.editing.draft import Draft
from logicpref.editing.reading import fix_for
from logicpref.editing.review import Review
from logicpref.phrases import count
from logicpref.problems import Place, Problem
from logicpref.studio.editor import Editor
from logicpref.studio.files import OpenFile
from logicpref.studio.saving import Saving
from logicpref.studio.widgets import box, button, choice, mark, text

_PROBLEMS_LISTED = 50


class Writing:
    """`draft` has the text of all files. `on_typed` hears when it changes."""

    def __init__(self, files: Sequence[OpenFile], on_typed: Callable[[], object]) -> None:
        self._on_typed = on_typed
        self.draft = Draft({file.name: file.typed.text for file in files})
        with box("writing card", "section").props('aria-label="The model"'):
            with box("toolbar"):
                self._tabs = {file.name: self._tab(file) for file in files}
                ui.space()
                self._saving = Saving(lambda: self._editors[self._shown], self._mark_unsaved)
            self._saving.add_warning()
            self._editors = {
                file.name: Editor(file, lambda: self.draft, self._hear, self._saving.save)
                for file in files
            }
            self._problems = box("problems").props('aria-live=polite aria-label="Problems"')
        self._show(files[0].name)
        self._saving.watch(list(self._editors.values()))

    def _tab(self, file: OpenFile) -> ui.element:
        with choice("file", partial(self._show, file.name)) as tab:
            text(Path(file.name).name, tag="span")
        return tab

    def _show(self, name: str) -> None:
        self._shown = name
        for each, editor in self._editors.items():
            editor.classes("editor").set_visibility(each == name)
            mark(self._tabs[each], "chosen", each == name)
        self._saving.show_buttons()

    def _hear(self) -> None:
        self.draft = Draft({name: editor.typed.text for name, editor in self._editors.items()})
        self._mark_unsaved()
        mark(self._problems, "stale", True)
        self._on_typed()

    def _mark_unsaved(self) -> None:
        for name, editor in self._editors.items():
            is_only_here = editor.file.is_missing and bool(editor.typed.text)
            mark(self._tabs[name], "unsaved", editor.typed.is_changed or is_only_here)

    def append(self, statements: str) -> None:
        self._editors[self._shown].append(statements)

    def spotlight(self, places: Sequence[Place]) -> None:
        for editor in self._editors.values():
            editor.spotlight(places)

    def show_review(self, review: Review) -> None:
        for editor in self._editors.values():
            editor.annotate(review)
        listed = [("error", each) for each in review.errors]
        listed += [("warning", each) for each in review.warnings]
        mark(self._problems, "stale", False)
        with self._problems.clear():
            for level, problem in listed[:_PROBLEMS_LISTED]:
                self._list(level, problem)
            if rest := listed[_PROBLEMS_LISTED:]:
                text(f"... and {count(len(rest), 'more problem')}.", "quiet")
            if not listed and review.reading.model:
                text(f"No problems. {review.reading.model.summary()}.", "quiet")

    def _list(self, level: str, problem: Problem) -> None:
        place = problem.place if problem.place and problem.place.line else None
        with box(f"problem {level}"):
            with choice("plain", partial(self._go_to, place)):
                if place:
                    file = f"{Path(place.file).name}, " * (len(self._editors) > 1)
                    text(f"{file}line {place.line}", "where", "span")
                text(problem.message, tag="span")
            if fix := fix_for(problem):
                button(f"Change to {fix.text}", partial(self._editors[fix.place.file].apply, fix))

    def _go_to(self, place: Place | None) -> None:
        if place:
            self._show(place.file)
            self._editors[place.file].select(place)
