"""The side of the page where the model is written: the editors, and the list of problems.

There is an editor for each file, of which one is in view. Their texts belong to the `OpenFile`s, so
this side only follows the events of those files, whichever tab caused them.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from nicegui import ui

from logicpref.base.errors import InputError
from logicpref.base.phrases import count
from logicpref.base.problems import Place, Problem
from logicpref.editing.draft import Draft
from logicpref.editing.preferring import with_order
from logicpref.editing.reading import fix_for
from logicpref.editing.review import Review
from logicpref.studio.address import remember, remembered
from logicpref.studio.editor import Editor
from logicpref.studio.files import POLL_SECONDS, OpenFile
from logicpref.studio.preferences import PreferenceButtons
from logicpref.studio.saving import SaveControls
from logicpref.studio.widgets import box, button, clickable_box, set_class, text

_PROBLEMS_LISTED = 50


class EditorPane:
    """The editors and their problems. `draft` has all the text, and `on_typed` reports a change."""

    def __init__(self, files: Sequence[OpenFile], on_typed: Callable[[], object]) -> None:
        self._files, self._on_typed = files, on_typed
        self._look_at_disk()
        self.draft = Draft({file.name: file.text for file in files})
        with box("writing card", "section").props('aria-label="The model"'):
            with box("toolbar"):
                self._tabs = {file.name: self._tab(file) for file in files}
                ui.space()
                self._saving = SaveControls(lambda: self._editors[self._shown])
            self._saving.add_notices()
            self._editors = {
                file.name: Editor(file, lambda: self.draft, self._saving.save) for file in files
            }
            self._preferences = PreferenceButtons(self._prefer)
            self._problems = box("problems").props('aria-live=polite aria-label="Problems"')
        last_shown = remembered("file")
        self._show(next((name for name in self._editors if name == last_shown), files[0].name))
        for file in files:
            file.text_changed.subscribe(self._follow_text)
            file.status_changed.subscribe(self._show_status)
            if file.is_recovered:
                ui.notify(f"Your unsaved typing in {Path(file.name).name} has been recovered.")
        ui.timer(POLL_SECONDS, self._look_at_disk)

    def _look_at_disk(self) -> None:
        for file in self._files:
            file.look_at_disk()

    def _tab(self, file: OpenFile) -> ui.element:
        with clickable_box("file", partial(self._choose, file.name)) as tab:
            text(Path(file.name).name, tag="span")
        return tab

    def _choose(self, name: str) -> None:
        if name != self._shown:
            remember("file", name)
            self._show(name)

    def _show(self, name: str) -> None:
        self._shown: str = name
        for each, editor in self._editors.items():
            editor.classes("editor").set_visibility(each == name)
            set_class(self._tabs[each], "chosen", each == name)
        self._show_status()

    def _follow_text(self) -> None:
        self.draft = Draft({file.name: file.text for file in self._files})
        set_class(self._problems, "stale", True)
        self._on_typed()

    def _show_status(self) -> None:
        for file in self._files:
            set_class(self._tabs[file.name], "unsaved", file.is_unsaved)
        self._saving.show_status()

    def append(self, statements: str) -> bool:
        """Add lines to the file in view. The result is False if they do not fit into it."""
        try:
            self._editors[self._shown].append(statements)
        except InputError as error:
            ui.notify(f"Not added: {error}", type="negative")
            return False
        return True

    def _prefer(self, name: str, order: str) -> None:
        rewritten = with_order(self.draft, name, order, self._shown)
        try:
            for file in self._files:
                file.rewrite(rewritten.texts[file.name], self._editors[file.name])
        except InputError as error:
            ui.notify(f"Not added: {error}", type="negative")
        else:
            self._choose(rewritten.file)
            self._editors[rewritten.file].point_out(rewritten.line)

    def spotlight(self, places: Sequence[Place], *, scroll: bool = True) -> None:
        for editor in self._editors.values():
            editor.spotlight(places, scroll=scroll)

    def show_review(self, review: Review) -> None:
        for editor in self._editors.values():
            editor.annotate(review)
        self._preferences.offer(review.reading.model)
        listed = [("error", each) for each in review.errors]
        listed += [("warning", each) for each in review.warnings]
        set_class(self._problems, "stale", False)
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
            with clickable_box("plain", partial(self._go_to, place)):
                if place:
                    file = f"{Path(place.file).name}, " * (len(self._editors) > 1)
                    text(f"{file}line {place.line}", "where", "span")
                text(problem.message, tag="span")
            if fix := fix_for(problem):
                button(f"Change to {fix.text}", partial(self._editors[fix.place.file].apply, fix))

    def _go_to(self, place: Place | None) -> None:
        if place:
            self._choose(place.file)
            self._editors[place.file].select(place)
