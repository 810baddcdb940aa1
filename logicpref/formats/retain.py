"""Adds statements to a `.cpn` file, leaving every byte that it has as it is."""

from pathlib import Path

from logicpref.errors import InputError, Place
from logicpref.formats.cpn.reader import read
from logicpref.formats.cpn.source import LINE_BREAK, split
from logicpref.formats.files import (
    PathLike,
    decode,
    extension,
    read_bytes,
    reporting,
    write_atomically,
)
from logicpref.model.document import Model


def retain(path: PathLike, *statements: str) -> Model:
    """Append statements, such as a case and its feedback, and return the new model.

    Nothing is written unless the whole result is valid. Writers take turns through a lock file
    beside the target, and the file is replaced in one step, so no crash or rival loses anything.
    """
    from filelock import FileLock

    if extension(path) in (".xml", ".arff", ".csv"):
        raise InputError("only a .cpn file can be added to. Convert it first.", Place(str(path)))
    added = [
        source
        for number, statement in enumerate(statements, 1)
        for source in split(statement, f"new statement {number}")
    ]
    if not added:
        raise InputError("there is no statement to add.")
    with reporting(path, "change"):
        target = Path(path).resolve(strict=True)
        with FileLock(target.with_name(f".{target.name}.lock")):
            data = read_bytes(path)
            text = decode(data, path)
            model = read([*split(text, str(path)), *added], str(path))
            ending = found[0] if (found := LINE_BREAK.search(text)) else "\n"
            lines = [line for each in statements for line in LINE_BREAK.split(each.strip())]
            gap = "" if not text or text[-1] in "\r\n" else ending
            write_atomically(path, data + (gap + ending.join(lines) + ending).encode())
    return model
