"""Reads the model of a member of a group: the files that the group shares, and the member's own.

A file from `learn` or `ask` is a whole model, which declares its variables and may hold a copy of
the shared files. So if a member's file declares a shared variable again, each of its definitions
takes the place of the shared one for that name. But it gets the shared values of a variable if its
own are only some of those, and it may not change a shared unit. Any other file is simply read
together with the shared ones.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from logicpref.base.errors import InputError
from logicpref.base.files import PathLike, extension
from logicpref.base.problems import Place
from logicpref.formats.cpn.reader import Entry, Parsed, keyword_of, parsed, read
from logicpref.formats.cpn.syntax import Scale
from logicpref.formats.io import TABLE_EXTENSIONS, entries_of
from logicpref.model.cpnet.net import Net
from logicpref.model.model import Model

_DECLARING = ("var", "numbers", "labels")
_DEFINING = (*_DECLARING, "unit", "bins", "range", "kind", "total", "feature", "case", "outcome")


def load_members(shared: Sequence[PathLike], paths: Sequence[PathLike]) -> dict[str, Model]:
    """Return each member's model, by the stem of their file. An empty file states no wishes."""
    for path in (*shared, *paths):
        if extension(path) in TABLE_EXTENSIONS:
            message = "this is data, not a model. On choices, use learn first."
            raise InputError(message, Place(str(path)))
    common, entries = _statements(shared), {}
    for path in paths:
        if (name := Path(path).stem) in entries:
            message = f"two members are called {name}, after their files. Rename one file."
            raise InputError(message, Place(str(path)))
        entries[name] = _together(common, _statements([path])), str(path)
    models = {name: read(*own) for name, own in entries.items() if own[0]}
    first = next(iter(models.values()), None) or read([], str(paths[0]))
    return {name: models.get(name) or Model.of(Net(first.space)) for name in entries}


def _statements(paths: Sequence[PathLike]) -> list[Entry]:
    """Return all but queries and comparisons, which play no part and may not fit the group."""
    entries = entries_of(paths) if paths else []
    return [each for each in entries if keyword_of(each) not in ("query", "compare")]


def _together(shared: list[Entry], own: list[Entry]) -> list[Entry]:
    defined = {key for entry in own for key in _keys(entry)}
    if not any(key in defined for entry in shared for key in _keys(entry) if key[0] == "var"):
        return shared + own
    # An interview asks about "the rest", so its answers must not be made indifferent again.
    shared = [entry for entry in shared if parsed(entry).statement.kind != "rest"]
    originals = {key: entry for entry in shared for key in _keys(entry)}
    own = [_reconciled(entry, originals) for entry in own]
    return [kept for entry in shared for kept in _without(entry, defined)] + own


def _reconciled(entry: Entry, shared: Mapping[tuple[str, str], Entry]) -> Entry:
    """Return a member's statement, or the shared declaration if that has all its values."""
    keyword = keyword_of(entry)
    if keyword not in ("var", "unit") or (original := shared.get(_keys(entry)[0])) is None:
        return entry
    if keyword_of(original) != keyword:
        return entry
    (name, ours), (_, theirs) = (parsed(each).statement.parts for each in (entry, original))
    if keyword == "var":
        ours, theirs = (each.values if isinstance(each, Scale) else each for each in (ours, theirs))
        return original if set(map(str, ours)) < set(map(str, theirs)) else entry
    if str(ours) != str(theirs):
        raise InputError(
            f"{name} is in {ours} here, but in {theirs} at {parsed(original).place}. Remove that "
            f"shared statement, and write '{theirs}' after each shared number of {name}.",
            parsed(entry).place,
            "bad-number",
        )
    return entry


def _keys(entry: Entry) -> list[tuple[str, str]]:
    """Return what a statement defines, each as a kind and a name. All variables are of one kind."""
    if (keyword := keyword_of(entry)) not in _DEFINING:
        return []
    names = parsed(entry).statement.parts[0]
    kind = "var" if keyword in _DECLARING else keyword
    return [(kind, str(name)) for name in (names if isinstance(names, list) else [names])]


def _without(entry: Entry, defined: set[tuple[str, str]]) -> Iterator[Entry]:
    """Yield what is left of a statement without the names that are `defined` elsewhere."""
    keys = _keys(entry)
    if defined.isdisjoint(keys):
        yield entry
    elif not defined.issuperset(keys):
        statement, place, locate = parsed(entry)
        names = [name for name, key in zip(statement.parts[0], keys) if key not in defined]
        yield Parsed(statement._replace(parts=[names]), place, locate)
