"""Reads a catalogue from a file."""

from logicpref.base import limits
from logicpref.base.files import PathLike
from logicpref.catalogue.items import Catalogue, read_catalogue
from logicpref.model.model import Model, require_model
from logicpref.model.transform.given import Given
from logicpref.tables.reader import read_table
from logicpref.tables.table import DecimalName, normalized


def load_items(
    path: PathLike,
    model: Model,
    *,
    given: Given | None = None,
    decimal: DecimalName | None = None,
    sheet: str | None = None,
) -> Catalogue:
    r"""Read the items of a catalogue as outcomes of a model.

    The ids are the column called `id`, or else the first column that is no variable, or else the
    row numbers from 1. Other columns are ignored. docs/tables.md says how the file is parsed.

    Args:
        path: A CSV file or workbook with a row for each item and a column for each variable.
        model: The model whose variables the columns are matched with, by name.
        given: Conditions. A variable that they fix to one value needs no column.
        decimal: "point" or "comma": how to read a number such as `1.299` where its own column
            does not tell.
        sheet: The sheet of a workbook. By default, it is the first.

    Returns:
        A dict from each id to its outcome. An item with a blank or unknown cell is left out, and
        the attribute `set_aside` maps its id to the reason. The attribute `notes` tells of
        anything else that had to be interpreted.

    Raises:
        InputError: If the file cannot be read, a row is broken, a variable has no column, an id is
            used twice, a number is ambiguous, or no item can be read.

    Example:
        >>> import logicpref as lp
        >>> from pathlib import Path
        >>> _ = Path("tents.csv").write_text("name,price\nDome,120\nRidge,ask\n")
        >>> items = lp.load_items("tents.csv", lp.loads("numbers price"))
        >>> items, list(items.set_aside)
        ({'Dome': {'price': 120}}, ['Ridge'])
    """
    require_model(model)
    names = set(map(normalized, model.space.names))
    table = read_table(
        path,
        names.__contains__,
        decimal=decimal,
        sheet=sheet,
        variables=names,
        most_rows=limits.CATALOGUE_ROWS,
    )
    return read_catalogue(table, model, given)
