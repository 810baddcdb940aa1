"""A file that is open in the studio. Nothing else in the studio writes to the disk."""

from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from logicpref import limits
from logicpref.errors import InputError
from logicpref.formats.cpn.source import LINE_BREAK
from logicpref.formats.files import read_text, write_atomically
from logicpref.problems import Place


class Typed(NamedTuple):
    """A text, and the fingerprint of the file's text that it started from."""

    text: str
    base: str

    @classmethod
    def fresh(cls, text: str) -> "Typed":
        text = LINE_BREAK.sub("\n", text)
        return cls(text, sha256(text.encode(errors="replace")).hexdigest())

    @property
    def is_changed(self) -> bool:
        return Typed.fresh(self.text).base != self.base


class ChangedOnDiskError(Exception):
    """The file is not the one that the typing started from."""


class OpenFile:
    """Without a `path`, it has the `text` of an example or a conversion, and cannot be saved."""

    def __init__(self, name: str, path: Path | None = None, text: str = "") -> None:
        self.name, self.path, self._text = name, path, text
        self._line_end = "\n"
        self.typed = self.stored()
        """The latest text of any page, with which the next page opens."""

    def stored(self) -> Typed:
        text = read_text(self.path) if self.path and self.path.exists() else self._text
        self._line_end = "\r\n" if "\r\n" in text else "\n"
        limits.EDITED.check(len(text), "this file", Place(self.name))
        return Typed.fresh(text)

    @property
    def is_missing(self) -> bool:
        return self.path is not None and not self.path.exists()

    def change_since(self, typed: Typed) -> str | None:
        """In words, what another program has done to it that saving would undo."""
        try:
            is_changed = not self.is_missing and self.stored().base != typed.base
        except InputError as error:
            return f"This file has changed on disk, and {error.problems[0].message}"
        return "This file has changed on disk since you began to type." if is_changed else None

    def save(self, typed: Typed, *, overwrite: bool = False) -> Typed:
        """The file keeps its kind of line ends."""
        assert self.path is not None
        if self.change_since(typed) and not overwrite:
            raise ChangedOnDiskError
        write_atomically(self.path, typed.text.replace("\n", self._line_end))
        self.typed = Typed.fresh(typed.text)
        return self.typed
