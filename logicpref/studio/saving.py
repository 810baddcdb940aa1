"""Saving, and what happens when another program changes a file meanwhile."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from nicegui import ui

from logicpref.errors import InputError
from logicpref.studio.editor import Editor
from logicpref.studio.files import ChangedOnDiskError
from logicpref.studio.widgets import box, button, text

LOOK_SECONDS = 1.5  # between two looks at the files on disk


class Saving:
    """The buttons for the editor that is `shown`. `on_news` hears of saves and deletions."""

    def __init__(self, shown: Callable[[], Editor], on_news: Callable[[], object]) -> None:
        self._shown, self._on_news = shown, on_news
        button("Revert", lambda: self._revert(shown()), "undo")
        self._save = button("Save", lambda: shown().request_save(), main=True)

    def add_warning(self) -> None:
        with box("notice").props("role=alert") as self._warning:
            self._change = text("")
            button("Overwrite it", lambda: self._shown().request_save(overwrite=True))
            button("Load it instead", lambda: self._revert(self._shown()))

    def show_buttons(self) -> None:
        can_save = self._shown().file.path is not None
        self._save.set_text("Save" if can_save else "Download")
        self._save.set_icon("save" if can_save else "download")
        self._warn(None)

    def watch(self, editors: Sequence[Editor]) -> None:
        """A file without unsaved typing follows the disk."""

        def look() -> None:
            for editor in editors:
                change = editor.file.change_since(editor.typed)
                if change and not editor.typed.is_changed:
                    with suppress(InputError):
                        editor.load(editor.file.stored())
                        change = None
                if editor is self._shown():
                    self._warn(change)
            self._on_news()

        ui.timer(LOOK_SECONDS, look)

    def _warn(self, change: str | None) -> None:
        self._change.text = change or ""
        self._warning.set_visibility(change is not None)

    def save(self, editor: Editor, overwrite: bool) -> None:
        name = Path(editor.file.name).name
        if editor.file.path is None:
            ui.download.content(editor.typed.text, name, "text/plain")
            return
        try:
            editor.note_saved(editor.file.save(editor.typed, overwrite=overwrite))
        except ChangedOnDiskError:
            self._warn(editor.file.change_since(editor.typed))
            ui.notify(f"Not saved: {name} has changed on disk.", type="warning")
        except InputError as error:
            ui.notify(f"Not saved: {error}", type="negative")
        else:
            self._warn(None)
            ui.notify(f"Saved {name}.", timeout=1200)
            self._on_news()

    def _revert(self, editor: Editor) -> None:
        if editor.file.is_missing:
            ui.notify("There is no such file on disk to go back to.", type="warning")
            return
        try:
            editor.load(editor.file.stored())
        except InputError as error:
            ui.notify(str(error), type="negative")
        else:
            self._warn(None)
