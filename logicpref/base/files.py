"""Reads a file within the limits, and replaces one without any risk of leaving half of it."""

import os
import shutil
import sys
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from logicpref.base import limits
from logicpref.base.arguments import require_path
from logicpref.base.errors import InputError
from logicpref.base.problems import Place

PathLike = str | os.PathLike[str]

_RETRY_PAUSES = (0.02, 0.1, 0.3, 0.6, 1.0)  # seconds; a reader that is only passing is done by then


@contextmanager
def reporting(path: PathLike, action: str) -> Iterator[None]:
    """Turn a failure of the file system into an error that names the file."""
    try:
        yield
    except OSError as error:
        reason = error.strerror or error
        message = f"cannot {action} this file: {reason}."
        raise InputError(message, Place(str(path)), "file") from None


def read_bytes(path: PathLike, limit: limits.Limit = limits.FILE_BYTES) -> bytes:
    require_path(path)
    with reporting(path, "read"):
        limit.check(Path(path).stat().st_size, "this file", Place(str(path)))
        return Path(path).read_bytes()


def read_text(path: PathLike) -> str:
    return decode(read_bytes(path), path)


def decode(data: bytes, path: PathLike) -> str:
    """Return the bytes of the file at `path` as text, or raise an error that names the line."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        place = Place(str(path), error.object.count(b"\n", 0, error.start) + 1)
        raise InputError("this is not UTF-8 text. Save the file as UTF-8.", place, "file") from None


def write_atomically(path: PathLike, content: str | bytes) -> None:
    """Write a new file beside the target and rename it, so the target is whole or untouched."""
    data = content.encode() if isinstance(content, str) else content
    with reporting(path, "write"):
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(data)  # a pipe or a device, which a rename would destroy
            return
        target = Path(path).resolve()
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError("it is read-only")
        draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
        try:
            with draft.open("xb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                _copy_access(target, draft)
            _replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)


def _replace(new: Path, old: Path) -> None:
    """Windows refuses while another process, such as a virus scanner, has the old file open."""
    for pause in _RETRY_PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            new.replace(old)
            return
        time.sleep(pause)
    new.replace(old)


def _copy_access(old: Path, new: Path) -> None:
    """Copy the owner and the mode, so that whoever shared the old file can use the new one."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(new, -1, old.stat().st_gid)
            os.chown(new, old.stat().st_uid, -1)  # only an administrator may
    shutil.copymode(old, new)


def identity(path: PathLike) -> Hashable:
    """Return a key that is equal for two paths of one file, whatever their case or links."""
    with suppress(OSError):
        status = Path(path).stat()
        if status.st_ino:
            return status.st_dev, status.st_ino
    return os.path.realpath(path)


def extension(path: PathLike) -> str:
    require_path(path)
    return Path(path).suffix.lower()
