"""A file that is open in the studio. The server holds its one text, which every tab follows.

Each change gives the text a new revision number. A tab sends its typing as splices on the revision
that it last saw, and they are accepted only if that revision is still the latest. Otherwise the
tab first receives the changes that it missed, and then sends its own again; see `editor.js`.

A change is written to the recovery file before any tab hears of it. The file itself is written
only by `save`. Whenever a button replaces text that exists nowhere else, that text is set aside,
and can be restored until the user deletes it.
"""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from time import strftime
from typing import Any, Literal, NamedTuple

from nicegui import Event

from logicpref.base import limits
from logicpref.base.errors import InputError
from logicpref.base.files import read_text, write_atomically
from logicpref.base.problems import Place
from logicpref.formats.cpn.source import LINE_BREAK
from logicpref.formats.recovery import RecoveryFile
from logicpref.studio.splices import Splice, appending, difference, spliced, well_formed

POLL_SECONDS = 1.5  # between two looks at the disk: about the time it takes to change windows


def fingerprint(text: str) -> str:
    """Return a hash of a text. `editor.js` computes the same one, to prove what it is saving."""
    return sha256(text.encode(errors="surrogatepass")).hexdigest()


class Change(NamedTuple):
    """A change to the text. `author` is the editor that asked for it, if one did."""

    splices: Sequence[Splice]
    kind: Literal["typed", "clicked", "loaded"]
    author: object = None


class SetAside(NamedTuple):
    """A text that was replaced. It keeps its `base`, so a conflict returns when it is restored."""

    text: str
    base: str
    description: str


class ChangedOnDiskError(Exception):
    """The file is not the one that the typing started from."""


class OpenFile:
    """The text of one file, with its unsaved typing and any texts that were set aside.

    `source` is the file's path, or else the text of an example or a conversion. Such a text has no
    `path`, and cannot be saved. `key` identifies the file from one run to the next.
    """

    def __init__(self, name: str, key: str, source: Path | str, recovery_folder: Path) -> None:
        self.name, self.key = name, key
        self.path = source if isinstance(source, Path) else None
        self._template = source if isinstance(source, str) else ""
        self._line_end = "\n"
        self.text, self.revision = self._stored(), 0
        self._base = fingerprint(self.text)  # of the stored text that the typing started from
        self.set_aside: list[SetAside] = []
        self.conflict: str | None = None
        """If saving would undo what another program did to the file, a sentence that says so."""
        self.text_changed = Event[Change]()
        self.status_changed = Event[[]]()
        self.recovery = RecoveryFile(recovery_folder, key)
        self._recover()
        self.is_recovered = self.is_unsaved
        """Whether the text is just as an earlier run of the studio left it."""

    @property
    def is_unsaved(self) -> bool:
        return fingerprint(self.text) != self._base

    @property
    def is_missing(self) -> bool:
        return self.path is not None and not self.path.exists()

    def type(self, revision: int, splices: Sequence[Splice], author: object) -> None:
        """Take typing from a tab, unless the text has changed since the `revision` that it saw."""
        if revision != self.revision:
            return
        self._apply(Change(splices, "typed", author))
        if (repaired := well_formed(self.text)) != self.text:
            self._apply(Change([difference(self.text, repaired)], "typed"))

    def append(self, statements: str, author: object) -> int:
        """Add lines at the end, and return the number of the first."""
        gap = "\n" if self.text and not self.text.endswith("\n") else ""
        added, line = f"{gap}{statements}\n", self.text.count("\n") + len(gap) + 1
        self._check_size(len(self.text) + len(added), "with these lines, the text")
        self._apply(Change([appending(self.text, added)], "clicked", author))
        return line

    def rewrite(self, text: str, author: object) -> None:
        """Change the text as a button asks, which the `author` can undo."""
        if text != self.text:
            self._check_size(len(text), "with this line, the text")
            self._apply(Change([difference(self.text, text)], "clicked", author))

    def look_at_disk(self) -> None:
        """Follow a change on disk if there is no unsaved typing, and else note the conflict."""
        self.conflict = None
        try:
            stored = self._stored()
        except InputError as error:
            self.conflict = f"This file has changed on disk, and {error.problems[0].message}"
        else:
            if fingerprint(stored) != self._base:
                self._follow(stored)
        self.status_changed.emit()

    def _follow(self, stored: str) -> None:
        if stored == self.text or (self.is_missing and not self.is_unsaved):
            self._rebase(stored)  # the text of a deleted file stays, and counts as unsaved
        elif not self.is_unsaved:
            self._load(stored, fingerprint(stored))
        elif not self.is_missing:
            subject = "This file" if self.path else "The source of this text"
            self.conflict = f"{subject} has changed on disk since you began to type."

    def save(self, *, overwrite: bool = False) -> None:
        """Write the text, with the file's own kind of line ends.

        If the file has changed on disk, this raises `ChangedOnDiskError`. With `overwrite`, it sets
        the text on disk aside instead.
        """
        assert self.path is not None
        self.look_at_disk()
        self._check_size(len(self.text), "the text")  # the studio could not open it again
        if self.conflict and not overwrite:
            raise ChangedOnDiskError
        if self.conflict:
            self._set_aside_stored()
        write_atomically(self.path, self.text.replace("\n", self._line_end))
        self._rebase(self.text)

    def _set_aside_stored(self) -> None:
        try:
            stored = self._stored()
        except InputError:
            return  # it is no text that the studio could show, and the warning said so
        self._put_aside(stored, fingerprint(self.text), "The text on disk that you overwrote")
        self._keep()

    def ignore_new_template(self) -> None:
        """Settle the conflict of a text that has no file, in favour of the typing."""
        self._rebase(self._stored())

    def revert(self) -> None:
        """Go back to the stored text, and set the typing aside."""
        if self.is_missing:
            raise InputError("there is no such file on disk to go back to.", Place(self.name))
        stored = self._stored()
        self._replace_typing(stored, fingerprint(stored))

    def restore(self, entry: SetAside) -> None:
        """Bring back a text that was set aside. Any unsaved typing takes its place in the list."""
        if entry in self.set_aside:
            self.set_aside.remove(entry)
            self._replace_typing(entry.text, entry.base)

    def delete(self, entry: SetAside) -> None:
        if entry in self.set_aside:
            self.set_aside.remove(entry)
            self._keep()

    def _replace_typing(self, text: str, base: str) -> None:
        if self.is_unsaved and self.text != text:
            self._put_aside(self.text, self._base, "Your unsaved typing")
        self._load(text, base)
        self.look_at_disk()

    def _put_aside(self, text: str, base: str, subject: str) -> None:
        others = [each for each in self.set_aside if each.text != text]
        description = f"{subject} was set aside on {strftime('%d %b at %H:%M')}."
        self.set_aside = [SetAside(text, base, description), *others]

    def _load(self, text: str, base: str) -> None:
        self._base = base
        self._apply(Change([difference(self.text, text)], "loaded"))

    def _rebase(self, stored: str) -> None:
        self._base, self.conflict = fingerprint(stored), None
        self._keep()

    def _apply(self, change: Change) -> None:
        self.text = spliced(self.text, change.splices)
        self.revision += 1
        self._keep()
        self.text_changed.emit(change)

    def _stored(self) -> str:
        """The text on disk, with the line ends that the editor uses. A missing file is empty."""
        text = self._template
        if self.path and not self.is_missing:
            text = read_text(self.path)
            self._line_end = "\r\n" if "\r\n" in text else "\n"
        text = LINE_BREAK.sub("\n", text)
        self._check_size(len(text), "this file")
        return text

    def _check_size(self, characters: int, subject: str) -> None:
        limits.EDITED.check(characters, subject, Place(self.name))

    def _keep(self) -> None:
        """Write the unsaved work to the recovery file, and announce the new status."""
        typing = [self.text, self._base] if self.is_unsaved else None
        state = {"typing": typing, "set_aside": self.set_aside}
        self.recovery.write(state if typing or self.set_aside else None)
        self.is_recovered = False
        self.status_changed.emit()

    def _recover(self) -> None:
        """Go on with the newest typing that a studio left, and set any other aside."""
        states = self.recovery.recover(_parse_state)
        for typing, set_aside in states:
            self.set_aside += set_aside
            if typing and not self.is_unsaved:
                self.text, self._base = well_formed(typing[0]), typing[1]
            elif typing and typing[0] != self.text:
                self._put_aside(well_formed(typing[0]), typing[1], "Typing from another studio")
        if states:
            self.look_at_disk()
            self._keep()


def _parse_state(state: Any) -> tuple[tuple[str, str] | None, list[SetAside]]:
    set_aside = [SetAside(*map(str, each)) for each in state["set_aside"]]
    if state["typing"] is None:
        return None, set_aside
    text, base = map(str, state["typing"])
    return (text, base), set_aside
