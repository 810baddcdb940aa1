"""The buttons that save and revert a file, and the notices about its state.

They show the state of the `OpenFile` whose editor is in view, so they look the same in every tab.
"""

from collections.abc import Callable
from pathlib import Path

from nicegui import ui

from logicpref.base.errors import InputError
from logicpref.studio.editor import Editor, SaveMode
from logicpref.studio.files import ChangedOnDiskError, SetAside
from logicpref.studio.widgets import SetAsideList, box, button, text


class SaveControls:
    """The controls for saving. They act on the editor in view, which `shown` returns."""

    def __init__(self, shown: Callable[[], Editor]) -> None:
        self._shown = shown
        button("Revert", self._revert, "undo")
        self._download = button("Download", lambda: shown().request_save("download"), "download")
        self._save = button("Save", lambda: shown().request_save("save"), main=True)

    def add_notices(self) -> None:
        with box("notice conflict").props("role=alert") as self._warning:
            self._conflict = text("")
            self._keep = button("", self._keep_typing)
            button("Load it instead", self._revert)
        self._set_aside = SetAsideList[SetAside](
            lambda entry: self._shown().file.restore(entry),
            lambda entry: self._shown().file.delete(entry),
        )

    def show_status(self) -> None:
        file = self._shown().file
        self._save.set_text("Save" if file.path else "Download")
        self._save.set_icon("save" if file.path else "download")
        self._download.set_visibility(file.path is not None)
        self._conflict.text = file.conflict or ""
        self._keep.set_text("Overwrite it" if file.path else "Keep my text")
        self._warning.set_visibility(file.conflict is not None)
        self._set_aside.show(file.set_aside)

    def save(self, editor: Editor, mode: SaveMode) -> None:
        """Save or download an editor's file."""
        file, name = editor.file, Path(editor.file.name).name
        if file.path is None or mode == "download":
            ui.download.content(file.text, name, "text/plain")
            return
        try:
            file.save(overwrite=mode == "overwrite")
        except ChangedOnDiskError:
            ui.notify(f"Not saved: {name} has changed on disk.", type="warning")
        except InputError as error:
            ui.notify(f"Not saved: {error}", type="negative")
        else:
            editor.report_saved(name)
        self.show_status()

    def _keep_typing(self) -> None:
        editor = self._shown()
        if editor.file.path:
            editor.request_save("overwrite")
        else:
            editor.file.ignore_new_template()

    def _revert(self) -> None:
        try:
            self._shown().file.revert()
        except InputError as error:
            ui.notify(str(error), type="negative")
