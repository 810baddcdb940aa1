"""Finds the cells of an .xlsx sheet that are shown as percentages.

Such a cell shows 25% and holds 0.25. calamine gives only the number, with which a condition such as
`discount < 20%` would silently hold for every row. So the formats are read from the file's own XML,
as ECMA-376 part 1, section 18.8, describes them.
"""

import io
import posixpath
import re
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile, is_zipfile

from defusedxml import ElementTree

_BUILT_IN = {"9", "10"}  # the ids of the formats 0% and 0.00%
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')  # parts of a format in which % does not scale
_STYLES = "xl/styles.xml"


def percent_cells(workbook: bytes, sheet: str) -> Iterator[tuple[int, int]]:
    """Yield the row and the column, from 0, of each such cell. Other kinds of file yield none."""
    if not is_zipfile(io.BytesIO(workbook)):
        return
    with ZipFile(io.BytesIO(workbook)) as parts:
        if _STYLES not in parts.namelist() or not (styles := _percent_styles(parts)):
            return
        row = -1
        for _, element in ElementTree.iterparse(parts.open(_part_of_sheet(parts, sheet))):
            if element.tag.endswith("}row"):
                # A row or a cell without a reference comes right after the one before it.
                row, column = int(element.get("r", row + 2)) - 1, -1
                for cell in element:
                    column = _column_of(cell.get("r")) if cell.get("r") else column + 1
                    if cell.get("s", "0") in styles:
                        yield row, column
                element.clear()


def _percent_styles(parts: ZipFile) -> set[str]:
    root = _root(parts, _STYLES)
    formats = _BUILT_IN | {
        each.get("numFmtId")
        for each in root.iterfind("{*}numFmts/{*}numFmt")
        if "%" in _LITERAL.sub("", each.get("formatCode", ""))
    }
    styles = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
    return {str(at) for at, style in styles if style.get("numFmtId") in formats}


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
