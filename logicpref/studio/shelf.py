"""The models that were started on the welcome page, by name or from an uploaded file.

Each has a folder of its own, which is named after it:

    <shelf>/<name>/<name>.cpn
                   <name>.csv    the uploaded catalogue, if there is one, with its own extension
                   items.json    that file's name, and how to read it

A model is put together in a hidden folder, which is renamed only when all is well. So a refused
upload leaves nothing behind, and no folder is ever written over.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from logicpref.base import limits
from logicpref.base.errors import InputError
from logicpref.base.files import decode, read_text, reporting, write_atomically
from logicpref.base.phrases import listing
from logicpref.base.problems import Place
from logicpref.formats.io import DIMACS_EXTENSIONS, SPREADSHEET_EXTENSIONS, dumps, load
from logicpref.formats.starter import starter_model
from logicpref.studio.files import OpenFile
from logicpref.studio.projects import ItemsFile, Project, key_of, project_with
from logicpref.tables.reader import read_table
from logicpref.tables.table import DecimalName

UPLOAD_EXTENSIONS = (*SPREADSHEET_EXTENSIONS, ".cpn", ".xml", ".uvl", *DIMACS_EXTENSIONS)

_ITEMS = "items.json"
_LONGEST_NAME = 50  # characters of up to four bytes, where a file's name may have 255 bytes
_NOT_IN_A_NAME = '<>:"/\\|?*'
_WINDOWS_DEVICE = re.compile(r"(?=(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$))", re.IGNORECASE)


def safe_name(wanted: str) -> str:
    """Return a name that is one ordinary, visible part of a path on every system."""
    kept = (char if char.isprintable() and char not in _NOT_IN_A_NAME else " " for char in wanted)
    name = " ".join("".join(kept).split()).lstrip(". ")[:_LONGEST_NAME].rstrip(". ") or "model"
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


class Shelf:
    """The `folder` of the user's models. A method that adds one returns the name that it got."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def names(self) -> list[str]:
        """Return the models' names, with the one that was saved last first."""
        with suppress(OSError):
            files = (each / f"{each.name}.cpn" for each in self.folder.iterdir())
            saved = {file.parent.name: file.stat().st_mtime for file in files if file.is_file()}
            return sorted(saved, key=lambda name: -saved[name])
        return []

    def open(self, name: str, recovery_folder: Path) -> Project:
        """Open the model with one of the `names`."""
        path, items = self.folder / name / f"{name}.cpn", None
        if (note := path.with_name(_ITEMS)).exists():
            try:
                file, decimal, sheet = json.loads(read_text(note))
                items = ItemsFile(str(path.with_name(file)), decimal, sheet)
            except (ValueError, TypeError):
                message = "this file is damaged. Upload the catalogue again."
                raise InputError(message, Place(str(note)), "file") from None
        file = OpenFile(path.name, key_of(str(path)), path, recovery_folder)
        return project_with([file], items, recovery_folder)

    def add_empty(self, wanted: str) -> str:
        with self._new_folder(wanted.removesuffix(".cpn")) as (name, folder):
            write_atomically(folder / f"{name}.cpn", "")
        return name

    def add_upload(
        self, file: str, data: bytes, decimal: DecimalName | None = None, sheet: str | None = None
    ) -> str:
        """Add a catalogue with its starter model, or a model as `.cpn` text.

        `file` is the name that the user knows it by, and which errors mention.
        """
        stem, suffix = PurePath(file).stem, PurePath(file).suffix.lower()
        limits.UPLOAD.check(len(data), "this file", Place(file))
        if suffix not in UPLOAD_EXTENSIONS:
            kinds = listing(UPLOAD_EXTENSIONS, len(UPLOAD_EXTENSIONS))
            raise InputError(f"the studio reads only files that end in {kinds}.", Place(file))
        with self._new_folder(stem) as (name, folder):
            copy = folder / f"{name}{suffix}"
            write_atomically(copy, data)
            with _known_as(file):
                text = _model_text(ItemsFile(str(copy), decimal, sheet), data)
            limits.EDITED.check(len(text), "as .cpn text, this model", Place(file))
            write_atomically(folder / f"{name}.cpn", text)
            if suffix in SPREADSHEET_EXTENSIONS:
                write_atomically(folder / _ITEMS, json.dumps([copy.name, decimal, sheet]))
        return name

    @contextmanager
    def _new_folder(self, wanted: str) -> Iterator[tuple[str, Path]]:
        """Yield a free name and an empty folder, which gets that name if no error is raised."""
        with reporting(self.folder, "write to"):
            self.folder.mkdir(parents=True, exist_ok=True)
            first = safe_name(wanted)
            names = (first if number == 1 else f"{first} {number}" for number in count(1))
            name = next(each for each in names if not (self.folder / each).exists())
            with TemporaryDirectory(prefix=".", dir=self.folder) as hidden:
                (folder := Path(hidden) / "new").mkdir()
                yield name, folder
                folder.rename(self.folder / name)  # fails if another has filled that name meanwhile


def _model_text(upload: ItemsFile, data: bytes) -> str:
    """A `.cpn` file is taken as it is, since the editor is the place to mend its errors."""
    path, decimal, sheet = upload
    if path.endswith(SPREADSHEET_EXTENSIONS):
        table = read_table(path, decimal=decimal, sheet=sheet, most_rows=limits.CATALOGUE_ROWS)
        return starter_model(table).text
    return decode(data, path) if path.endswith(".cpn") else dumps(load(path))


@contextmanager
def _known_as(file: str) -> Iterator[None]:
    """Make errors name the user's file, and not its hidden copy."""
    try:
        yield
    except InputError as error:
        placed = error.at(Place(file)).problems
        raise InputError(
            replace(each, place=each.place and each.place._replace(file=file)) for each in placed
        ) from None
