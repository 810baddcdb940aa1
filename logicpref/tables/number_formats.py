"""Finds the cells of an .xlsx sheet whose number format shows a unit.

Such a cell shows 25% or 900 g, and holds 0.25 or 900. calamine gives only the number, with which
900 g would silently count as more than 1.5 kg. So the formats are read from the file's own XML,
as ECMA-376 part 1, section 18.8, describes them.
"""

import io
import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from zipfile import ZipFile, is_zipfile

from defusedxml import ElementTree

from logicpref.model.domain.numbers import unit_of

# The formats that a file may use by their ids alone: percentages, and those for money.
_BUILT_IN = dict.fromkeys(["9", "10"], "0%") | dict.fromkeys(["5", "6", "7", "8", "44", "42"], "$0")
# In this order: text in quotes, an escaped character, a currency, a colour or padding, and others.
_PART = re.compile(r'"([^"]*)"|\\(.)|\[\$([^]-]*)[^]]*]|\[[^]]*]|[_*].|(General|[0#?.,]+|.)')
_STYLES = "xl/styles.xml"


class Shown(NamedTuple):
    """A format shows a cell's number times `factor`, with this `unit`."""

    unit: str
    factor: int


def cells_with_units(workbook: bytes, sheet: str) -> Iterator[tuple[int, int, Shown]]:
    """Yield each such cell's row and column, from 0, and format. Other kinds of file yield none."""
    if not is_zipfile(io.BytesIO(workbook)):
        return
    with ZipFile(io.BytesIO(workbook)) as parts:
        if _STYLES not in parts.namelist() or not (styles := _styles_with_units(parts)):
            return
        row = -1
        for _, element in ElementTree.iterparse(parts.open(_part_of_sheet(parts, sheet))):
            if element.tag.endswith("}row"):
                # A row or a cell without a reference comes right after the one before it.
                row, column = int(element.get("r", row + 2)) - 1, -1
                for cell in element:
                    column = _column_of(cell.get("r")) if cell.get("r") else column + 1
                    if shown := styles.get(cell.get("s", "0")):
                        yield row, column, shown
                element.clear()


def _styles_with_units(parts: ZipFile) -> dict[str, Shown]:
    root = _root(parts, _STYLES)
    codes = _BUILT_IN | {
        each.get("numFmtId"): each.get("formatCode", "")
        for each in root.iterfind("{*}numFmts/{*}numFmt")
    }
    styles = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
    found = {str(at): _shown_by(codes.get(style.get("numFmtId"), "")) for at, style in styles}
    return {at: shown for at, shown in found.items() if shown}


def _shown_by(code: str) -> Shown | None:
    """Return the unit with which a format would show a positive number, if it is a known one."""
    text = ""
    for quoted, escaped, currency, other in _PART.findall(code):
        if other == ";":
            break
        if other == "%":
            return Shown("%", 100)
        if other.endswith(","):  # it shows thousands, so its unit is not that of the number
            return None
        is_number = other == "General" or any(digit in other for digit in "0#?")
        text += "1" if is_number else quoted + escaped + other + f" {currency} " * bool(currency)
    unit = unit_of(" ".join(text.split()))
    return Shown(unit, 1) if unit else None


def _part_of_sheet(parts: ZipFile, name: str) -> str:
    sheets = _root(parts, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
    links = {s.get("name"): link for s in sheets for key, link in s.items() if key.endswith("}id")}
    targets = {r.get("Id"): r.get("Target") for r in _root(parts, "xl/_rels/workbook.xml.rels")}
    return str(posixpath.join("xl", targets[links[name]]).lstrip("/"))


def _root(parts: ZipFile, name: str) -> Any:
    return ElementTree.fromstring(parts.read(name))


def _column_of(reference: str) -> int:
    """Return the column of a reference such as AB7, from 0."""
    number = 0
    for letter in reference.rstrip("0123456789").upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1
