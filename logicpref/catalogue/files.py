"""Reads a catalogue from a file."""

from collections.abc import Iterable
from dataclasses import replace

from logicpref.base import limits
from logicpref.base.files import PathLike
from logicpref.catalogue.catalogue import Catalogue
from logicpref.catalogue.from_table import read_catalogue
from logicpref.catalogue.items import ItemDict
from logicpref.model.model import Model, require_model
from logicpref.model.transform.given import Given
from logicpref.model.transform.units import ColumnUnit, in_units, with_units_stated
from logicpref.tables.reader import read_table
from logicpref.tables.table import DecimalName, Table, normalized

_MOST_IN_A_DICT = 100_000  # so many dicts take 0.2 s and 50 MB


def load_items(
    path: PathLike,
    model: Model,
    *,
    given: Given | None = None,
    decimal: DecimalName | None = None,
    sheet: str | None = None,
) -> ItemDict | Catalogue:
    r"""Read the items of a catalogue as outcomes of a model.

    The ids are the column called `id`, or else the first column that is no variable, or else the
    row numbers from 1. Other columns can be tested by the `given` of `rank`. docs/tables.md says
    how the file is parsed.

    Args:
        path: A CSV file or workbook with a row for each item and a column for each variable.
        model: The model whose variables the columns are matched with, by name.
        given: Conditions. A variable that they fix to one value needs no column.
        decimal: "point" or "comma": how to read a number such as `1.299` where its own column
            does not tell.
        sheet: The sheet of a workbook. By default, it is the first.

    Returns:
        A dict from each id to its outcome, which has None for a blank cell. For more than 100,000
        items it is a read-only mapping. An item with an unknown value is left out, and the
        attribute `set_aside` maps its id to the reason. The attribute `notes` tells of anything
        else that had to be interpreted. Numbers are in `model.units`, or else in the unit of their
        column.

    Raises:
        InputError: If the file cannot be read, a row is broken, a variable has no column, a number
            is ambiguous, or no item can be read.

    Example:
        >>> import logicpref as lp
        >>> from pathlib import Path
        >>> _ = Path("tents.csv").write_text("name,price\nDome,120\nRidge,ask\n")
        >>> items = lp.load_items("tents.csv", lp.loads("numbers price"))
        >>> items, list(items.set_aside)
        ({'Dome': {'price': 120}}, ['Ridge'])
    """
    require_model(model)
    table = table_for(path, model.space.names, decimal, sheet)
    catalogue = read_catalogue(table, model, given)
    # A dict has bare numbers, and any function may be given it with the model as it is.
    if implied := {
        x: own
        for x, own in enumerate(model.space.variables)
        if own.unit and own.unit != catalogue.space[x].unit
    }:
        again = read_catalogue(table, with_units_stated(model), given)
        read_in = {
            x: ColumnUnit(own.unit, catalogue.space[x].unit_origin == "several units")
            for x, own in implied.items()
        }
        catalogue = replace(
            again, model=in_units(model, read_in), read_in={**again.read_in, **read_in}
        )
    return catalogue if len(catalogue) > _MOST_IN_A_DICT else ItemDict(catalogue)


def catalogue_in(
    path: PathLike,
    model: Model,
    given: Given | None,
    decimal: DecimalName | None,
    sheet: str | None,
) -> Catalogue:
    """Do as `load_items` does, but keep the items as columns. Use the model of the result."""
    return read_catalogue(table_for(path, model.space.names, decimal, sheet), model, given)


def table_for(
    path: PathLike, variables: Iterable[str], decimal: DecimalName | None, sheet: str | None
) -> Table:
    """Read the table of a catalogue that has a column for each of these variables."""
    names = set(map(normalized, variables))
    return read_table(
        path,
        names.__contains__,
        decimal=decimal,
        sheet=sheet,
        variables=names,
        most_rows=limits.CATALOGUE_ROWS,
    )
