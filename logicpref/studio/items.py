"""The catalogue of `--items`, which is read anew for each model."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from nicegui import ui

from logicpref.base.errors import InputError
from logicpref.catalogue.catalogue import Catalogue
from logicpref.model.model import Model
from logicpref.studio.files import POLL_SECONDS
from logicpref.studio.projects import ItemsFile


def watch_items(path: str, on_change: Callable[[], object]) -> None:
    """Poll the catalogue's file while the page is open, and call `on_change` when it is saved."""
    last = _time_saved(path)

    def look() -> None:
        nonlocal last
        before, last = last, _time_saved(path)
        if last != before:
            on_change()

    ui.timer(POLL_SECONDS, look)


def _time_saved(path: str) -> int | None:
    with suppress(OSError):
        return Path(path).stat().st_mtime_ns
    return None


def items_for_queries(items: ItemsFile, model: Model) -> Catalogue:
    """Load the catalogue, or if that fails, return a stand-in that fails only when it is used."""
    try:
        return items.load(model)
    except InputError as error:
        return _UnreadableCatalogue(model, error)


class _UnreadableCatalogue(Catalogue):
    """Stands in for a catalogue that cannot be read. Only a query that names an item then fails."""

    def __init__(self, model: Model, error: InputError) -> None:
        self._named, self._reason = model.named, error.problems[0].message

    def __len__(self) -> int:
        return 0

    def row_of(self, name: str) -> None:
        if name not in self._named:
            message = f"there is no outcome {str(name)!r}, and the catalogue cannot be read"
            raise InputError(f"{message}: {self._reason}", code="bad-outcome")
