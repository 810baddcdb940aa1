"""Appends statements to a `.cpn` file, and leaves the bytes that it already has unchanged.

This is the *retain* step of case-based reasoning, in which a solved case joins the case base.
"""

import os
from pathlib import Path

from logicpref.base import limits
from logicpref.base.arguments import require_type
from logicpref.base.errors import InputError
from logicpref.base.files import (
    PathLike,
    decode,
    extension,
    read_bytes,
    reporting,
    write_atomically,
)
from logicpref.base.problems import Place
from logicpref.formats.cpn.reader import read
from logicpref.formats.cpn.source import LINE_BREAK, Source, split
from logicpref.formats.io import NOT_CPN_EXTENSIONS
from logicpref.model.model import Model

_ANYONE_MAY_LOCK = 0o666  # the lock file stays, and the next writer may be another user


def retain(path: PathLike, *statements: str) -> Model:
    """Append statements to a `.cpn` file, such as a new case and its feedback.

    Nothing is written unless the whole result is valid. Writers take turns through a lock file
    beside the target, and the file is replaced in one step, so neither a crash nor another writer
    can lose anything.

    Args:
        path: A `.cpn` file that exists.
        *statements: The text to add. Each may hold several lines.

    Returns:
        The model that the file now holds.

    Raises:
        InputError: If the file cannot be changed, is in another format, or would not be valid with
            the new statements; or if there is no statement.

    Example:
        >>> import logicpref as lp
        >>> _ = lp.dump(lp.loads("var wine: red, white"), "cases.cpn")
        >>> model = lp.retain("cases.cpn", "case ann", "compare (red) > (white) in ann")
        >>> lp.dumps(model).splitlines()[-1]
        'compare (red) > (white) in ann'
    """
    from filelock import FileLock

    if extension(path) in NOT_CPN_EXTENSIONS:
        raise InputError("only a .cpn file can be added to. Convert it first.", Place(str(path)))
    texts = list(map(_trimmed, statements))
    added = [
        source
        for number, text in enumerate(texts, 1)
        for source in split(text, f"new statement {number}")
    ]
    if not added:
        raise InputError("there is no statement to add.")
    with reporting(path, "change"):
        target = Path(os.path.realpath(path, strict=True))
        with FileLock(target.with_name(f".{target.name}.lock"), mode=_ANYONE_MAY_LOCK):
            old = read_bytes(path)
            sources = [*split(decode(old, path), str(path)), *added]
            model = read(sources, str(path))
            new = _appended(old, texts, path)
            _require_reads_as(new, sources, path)
            write_atomically(path, new)
    return model


def _trimmed(statement: str) -> str:
    """Strip white space, and the byte-order mark that text copied from a file may bring."""
    require_type("a statement", statement, str, "a str")
    return statement.removeprefix("\ufeff").strip()


def _appended(old: bytes, texts: list[str], path: PathLike) -> bytes:
    """Return the file's bytes with the new lines, which get the file's own line ending."""
    old_text = decode(old, path)
    first_break = LINE_BREAK.search(old_text)
    ending = first_break[0] if first_break else "\n"
    lines = [line for text in texts for line in LINE_BREAK.split(text)]
    if old_text and old_text[-1] not in "\r\n":
        lines.insert(0, "")
    try:
        return old + "".join(line + ending for line in lines).encode()
    except UnicodeEncodeError:
        raise InputError("a new statement has bytes that are not UTF-8 text.") from None


def _require_reads_as(data: bytes, sources: list[Source], path: PathLike) -> None:
    """Check that the bytes to be written give exactly the statements that were validated."""
    place = Place(str(path))
    limits.FILE_BYTES.check(len(data), "with the new statements, this file", place)
    written = split(decode(data, path), str(path))
    if [source.text for source in written] != [source.text for source in sources]:
        message = "the new statements would read differently in the file. Type them out afresh."
        raise InputError(message, place, "syntax")
