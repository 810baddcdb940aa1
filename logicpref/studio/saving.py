"""Saving, and what happens when another program changes a file meanwhile."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from nicegui import ui

from logicpref.errors import InputError
from logicpref.studio.editor import Editor
from logicpref.studio.files import ChangedOnDiskError
from logicpref.studio.widgets import box, button, text

_LOOK_SECONDS = 1.5


class Saving:
    """The buttons for the editor that is `shown`. `on_saved` hears of each save."""

    def __init__(self, shown: Callable[[], Editor], on_saved: Callable[[], object]) -> None:
        self._shown, self._on_saved = shown, on_saved
        button("Revert", lambda: self._revert(shown()), "undo")
        self._save = button("Save", lambda: shown().request_save(), main=True)

    def add_warning(self) -> None:
        with box("notice").props("role=alert") as self._warning:
            text("This file has changed on disk since you began to type.")
            button("Overwrite it", lambda: self._shown().request_save(overwrite=True))
            button("Load it instead", lambda: self._revert(self._shown()))

    def show_buttons(self) -> None:
        can_save = self._shown().file.path is not None
        self._save.set_text("Save" if can_save else "Download")
        self._save.set_icon("save" if can_save else "download")
        self._warning.set_visibility(False)

    def watch(self, editors: Sequence[Editor]) -> None:
        """A file without unsaved typing follows the disk."""

        def look() -> None:
            for editor in editors:
                is_behind = editor.file.has_changed_since(editor.typed)
                if is_behind and not editor.typed.is_changed and _exists(editor):
                    with suppress(InputError):
                        editor.load(editor.file.stored())
                        is_behind = False
                if editor is self._shown():
                    self._warning.set_visibility(is_behind)

        ui.timer(_LOOK_SECONDS, look)

    def save(self, editor: Editor, overwrite: bool) -> None:
        name = Path(editor.file.name).name
        if editor.file.path is None:
            ui.download.content(editor.typed.text, name, "text/plain")
            return
        try:
            editor.note_saved(editor.file.save(editor.typed, overwrite=overwrite))
        except ChangedOnDiskError:
            self._warning.set_visibility(True)
            ui.notify(f"Not saved: {name} has changed on disk.", type="warning")
        except InputError as error:
            ui.notify(f"Not saved: {error}", type="negative")
        else:
            self._warning.set_visibility(False)
            ui.notify(f"Saved {name}.", timeout=1200)
            self._on_saved()

    def _revert(self, editor: Editor) -> None:
        try:
            editor.load(editor.file.stored())
        except InputError as error:
            ui.notify(str(error), type="negative")
        else:
            self._warning.set_visibility(False)


def _exists(editor: Editor) -> bool:
    """If a file is deleted, the editor may hold its only copy."""
    return bool(editor.file.path and editor.file.path.exists())
