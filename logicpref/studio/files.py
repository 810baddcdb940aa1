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
        self.typed = self.stored()
        """The latest text of any page, with which the next page opens."""

    def stored(self) -> Typed:
        text = self._raw_text()
        limits.EDITED.check(len(text), "this file", Place(self.name))
        return Typed.fresh(text)

    def _raw_text(self) -> str:
        return read_text(self.path) if self.path and self.path.exists() else self._text

    def has_changed_since(self, typed: Typed) -> bool:
        try:
            return self.stored().base != typed.base
        except InputError:
            return True

    def save(self, typed: Typed, *, overwrite: bool = False) -> Typed:
        """The file keeps its kind of line ends."""
        assert self.path is not None
        if self.has_changed_since(typed) and not overwrite:
            raise ChangedOnDiskError
        is_from_windows = not overwrite and "\r\n" in self._raw_text()
        write_atomically(self.path, typed.text.replace("\n", "\r\n" if is_from_windows else "\n"))
        self.typed = Typed.fresh(typed.text)
        return self.typed
