"""Recovery files, which keep unsaved work on disk so that it outlasts the process.

Each piece of work, such as the typing in one file or the answers of one interview, has a key. A
process that has something to keep under a key makes a folder of its own for it, and holds a lock on
that folder while it runs:

    <recovery folder>/<hash of the key>-<random>/state.json
                                                 lock

The operating system releases the lock when the process ends, even if it is killed. The next one
with that key takes over every folder that it can lock, and deletes those folders once it has
written their contents to its own. So two processes that run at once never touch each other's work.
"""

import json
import secrets
import shutil
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from filelock import BaseFileLock, FileLock, Timeout

from logicpref.base.errors import InputError
from logicpref.base.files import write_atomically

T = TypeVar("T")

_STATE = "state.json"
_HASH_DIGITS = 16  # enough to tell keys apart, and short enough for the limit on paths in Windows
_OWNER_ONLY = 0o700  # the typing may be for a file that other users cannot read


class RecoveryFile:
    """The recovery file for one key. Nothing is written until there is something to keep.

    A failure of the disk raises no error, since the user can still work and save. It is put into
    `problems` for the caller to show.
    """

    def __init__(self, folder: Path, key: str) -> None:
        self._folder = folder
        self._prefix = sha256(key.encode(errors="surrogatepass")).hexdigest()[:_HASH_DIGITS]
        self._locks: dict[Path, BaseFileLock] = {}
        self._own: Path | None = None
        self._read_errors: list[str] = []
        self.write_error: str | None = None
        """Why the latest state is not on disk, or None if it is."""

    @property
    def problems(self) -> list[str]:
        """Messages for the user about files that could not be read or written."""
        return [*self._read_errors, *filter(None, [self.write_error])]

    def recover(self, parse: Callable[[Any], T]) -> list[T]:
        """Return the states that earlier runs left, the newest first.

        The next `write` replaces them. A file that cannot be read or parsed is left where it is.
        """
        found, paths = [], []
        with suppress(OSError):  # the first `write` reports a folder that cannot be used
            paths = list(self._folder.glob(f"{self._prefix}-*/{_STATE}"))
        for path in paths:
            try:
                lock = _locked(path.parent)
                state = parse(json.loads(path.read_bytes()))
                found.append((path.stat().st_mtime_ns, state))
            except (Timeout, FileNotFoundError):
                continue  # it belongs to a process that is running
            except (OSError, ValueError, KeyError, TypeError):
                self._read_errors.append(
                    f"Unsaved work from an earlier run is in {path}, which cannot be read. "
                    "Copy what you need from that file, and then delete it."
                )
            else:
                self._locks[path.parent] = lock
        return [state for _, state in sorted(found, key=lambda each: -each[0])]

    def write(self, state: object) -> None:
        """Replace what is kept with `state`, as JSON. None means that there is nothing to keep."""
        try:
            if state is None:
                self._own = None
            else:
                data = json.dumps(state, ensure_ascii=False).encode(errors="surrogatepass")
                write_atomically(self._own_folder() / _STATE, data)
            for folder in self._locks.keys() - {self._own}:
                (folder / _STATE).unlink(missing_ok=True)
                self._locks.pop(folder).release()  # Windows cannot delete a file that is open
                shutil.rmtree(folder, ignore_errors=True)
        except (OSError, InputError) as error:
            reason = getattr(error, "strerror", None) or error
            self.write_error = (
                f"Unsaved work cannot be kept in {self._folder}, so it will be lost when the "
                f"program ends, unless you save it. The reason is: {reason}"
            )
        else:
            self.write_error = None

    def _own_folder(self) -> Path:
        if self._own is None or not self._own.is_dir():
            folder = self._folder / f"{self._prefix}-{secrets.token_hex(4)}"
            folder.mkdir(_OWNER_ONLY, parents=True)
            self._locks[folder] = _locked(folder)
            self._own = folder
        return self._own


def _locked(folder: Path) -> BaseFileLock:
    """Lock a folder. Raise `Timeout` at once if another process holds its lock."""
    lock = FileLock(folder / "lock", timeout=0, thread_local=False)
    lock.acquire()
    return lock
