"""Loads a command's model and catalogue, and prints the readers' notes on standard error."""

from collections.abc import Mapping, Sequence
from functools import partial

import click

from logicpref.base.errors import InputError
from logicpref.base.files import PathLike, extension
from logicpref.base.problems import FOR_SEVERAL_PEOPLE
from logicpref.catalogue.catalogue import Catalogue
from logicpref.cli.output import note
from logicpref.formats.cpn.reader import read_with_items
from logicpref.formats.io import SPREADSHEET_EXTENSIONS, TABLE_EXTENSIONS, entries_of, load
from logicpref.model.model import Model
from logicpref.model.transform.given import Given
from logicpref.reasoning.consistency.consistency import plainly_inconsistent
from logicpref.tables.table import DecimalName
from logicpref.views.text import Toned


def load_model(files: Sequence[str]) -> Model:
    """Load several files as one model. A table is refused, with advice on what to do."""
    for file in files:
        if extension(file) in SPREADSHEET_EXTENSIONS:
            raise InputError(
                f"{file} is data, not a model. Give a catalogue with --items; on choices, use "
                "learn or convert first."
            )
    model = load(*files)
    note(*model.notes)
    return model


def load_model_and_items(
    files: Sequence[str],
    path: str | None,
    given: Given | None,
    decimal: DecimalName | None,
    sheet: str | None,
    member: str | None = None,
) -> tuple[Model, Catalogue | None]:
    """Load a model and, if `path` is given, a catalogue whose items its queries may name.

    With the file of a `member`, the model is theirs in a group that shares the other files.
    """
    if not (files or member):
        raise click.UsageError("Missing argument 'FILE...'.")
    if member or path is None or set(map(extension, files)).intersection(TABLE_EXTENSIONS):
        model = _load_member(files, member) if member else load_model(files)
        items = None if path is None else load_catalogue(path, model, given, decimal, sheet)
        return (model, None) if items is None else (items.model, items)
    items_for = partial(load_catalogue, path, given=given, decimal=decimal, sheet=sheet)
    return read_with_items(entries_of(files), files[0], items_for)


def _load_member(shared: Sequence[str], member: str) -> Model:
    from logicpref.formats.members import load_members
    from logicpref.groups.members import as_member

    (model,) = load_members(shared, [member]).values()
    return as_member(model)


def load_catalogue(
    path: PathLike,
    model: Model,
    given: Given | None,
    decimal: DecimalName | None,
    sheet: str | None,
) -> Catalogue:
    """Load a catalogue, and report the items that had to be set aside.

    The table readers are imported here to keep start-up short, since most queries need none.
    """
    from logicpref.catalogue.files import catalogue_in
    from logicpref.catalogue.filters import notes_under

    items = catalogue_in(path, model, given, decimal, sheet)
    note(*notes_under(items, given))
    note_set_aside(items.set_aside)
    return items


def note_set_aside(set_aside: Mapping[str, str], reported: Catalogue | None = None) -> None:
    """Report the items that are left out, but for those that were when `reported` was loaded."""
    from logicpref.views.rankings import set_aside_lines

    known = {} if reported is None else reported.set_aside
    note(*set_aside_lines({name: why for name, why in set_aside.items() if name not in known}))


def note_if_inconsistent(model: Model, what: str = "This model") -> None:
    """Warn if a quick, incomplete test finds that the model contradicts itself.

    Answers about such a model are correct, but seldom what its author meant.
    """
    if plainly_inconsistent(model):
        warning = f"{what} contradicts itself: some outcomes are each better than the other."
        note([Toned(warning, "unsure"), " 'logicpref check' shows how."])
        if len({each.place.file for each in model.net.statements if each.place}) > 1:
            note(FOR_SEVERAL_PEOPLE)
