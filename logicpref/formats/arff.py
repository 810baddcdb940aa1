"""Reads a multi-label ARFF file as a case base in which each row has a known solution.

Mulan names the labels in an XML file beside the data. MEKA puts `-C n` in the relation's name, with
a negative n if the labels come last. The XML wins, because some files have both and disagree.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from logicpref import limits
from logicpref.errors import ArffError, InputError
from logicpref.formats.cpn.source import LINE_BREAK
from logicpref.formats.files import PathLike, read_text
from logicpref.formats.xml.tree import read_tree
from logicpref.model.arrays import Floats
from logicpref.model.cases import LARGEST_FEATURE, Cases, Feature
from logicpref.model.model import Model
from logicpref.model.names import canonical, index_of
from logicpref.model.net import Net
from logicpref.model.space import Space
from logicpref.model.variable import LABEL_VALUES, Variable
from logicpref.phrases import count, listing
from logicpref.problems import Place

_ESCAPE = re.compile(r"\\(.)")  # the library leaves these in the names of attributes
_TRUTH = {"0": 0, "no": 0, "false": 0, "1": 1, "yes": 1, "true": 1}


class _Lines:
    """Feeds the library its lines, and remembers which one it is on."""

    def __init__(self, path: PathLike) -> None:
        self._lines = LINE_BREAK.split(read_text(path))
        self.place = Place(str(path), 1)

    def rows_left(self) -> int:
        """How many of the lines after this one are neither empty nor comments."""
        return sum(line.strip()[:1] not in ("", "%") for line in self._lines[self.place.line :])

    def __iter__(self) -> Iterator[str]:
        for number, line in enumerate(self._lines, 1):
            self.place = Place(self.place.file, number, 1, len(line), line)
            # The library takes only a space after a keyword, and none inside a sparse row's braces.
            line = re.sub(r"^(@\w+)\s+", r"\1 ", line.strip())
            yield "{" + line[1:-1].strip() + "}" if line[:1] + line[-1:] == "{}" else line


def read_arff(path: PathLike) -> Model:
    import arff

    lines = _Lines(path)
    try:
        content = arff.ArffDecoder().decode(lines, encode_nominal=True, return_type=arff.DENSE_GEN)
        attributes = [
            (canonical(_ESCAPE.sub(r"\1", name)), kind) for name, kind in content["attributes"]
        ]
        kept = [at for at, (_, kind) in enumerate(attributes) if kind != "STRING"]
        limits.DATA_CELLS.check(lines.rows_left() * len(attributes), "this file")
        rows = []
        for row in content["data"]:
            rows.append(np.array([row[at] for at in kept], dtype=float))
            if (np.abs(rows[-1]) > LARGEST_FEATURE).any():
                raise ArffError(f"a number here is past the limit of {LARGEST_FEATURE:g}.")
    except InputError as error:
        raise error.at(lines.place) from None
    except (arff.ArffException, ValueError, IndexError, OverflowError) as error:
        raise ArffError(f"this is not valid ARFF: {_complaint(error)}", lines.place) from None
    table = np.full((len(rows), len(attributes)), np.nan)
    table[:, kept] = np.reshape(rows, (len(rows), len(kept)))
    try:
        labels = _label_columns(Path(path), content["relation"], [name for name, _ in attributes])
        return _case_base(attributes, table, labels)
    except InputError as error:
        raise error.at(Place(str(path))) from None


def _complaint(error: Exception) -> str:
    return {
        "BadDataFormat": "the row does not have one value for each attribute.",
        "BadNominalValue": "the row has a value that its attribute does not list.",
        "BadNumericalValue": "a numeric attribute has something that is not a number.",
        "BadAttributeType": "the type must be numeric, real, integer, string or a {list}.",
        "BadAttributeName": "this attribute is declared twice.",
    }.get(type(error).__name__, "expected @relation, @attribute lines, @data and then the rows.")


def _label_columns(path: Path, relation: str, names: list[str]) -> list[int]:
    beside = path.with_suffix(".xml")
    if beside.exists():
        elements = [read_tree(beside)]
        for element in elements:
            elements += element.children
        wanted = {canonical(element.name) for element in elements if element.tag == "LABEL"}
        if unknown := wanted.difference(names):
            raise ArffError(
                f"{beside.name} names labels that are not here: {listing(sorted(unknown))}."
            )
        if wanted:
            return [at for at, name in enumerate(names) if name in wanted]
    option = re.search(r"-C\s+(-?[0-9]{1,9})", relation, re.IGNORECASE)
    if option and 0 < abs(number := int(option[1])) <= len(names):
        return list(range(len(names)))[slice(number) if number > 0 else slice(number, None)]
    raise ArffError(
        f"it is not said which attributes are labels. List them in {beside.name}, or end the "
        "relation's name with -C n for the first n, or -C -n for the last."
    )


def _case_base(attributes: list[tuple[str, Any]], table: Floats, labels: list[int]) -> Model:
    space = Space(tuple(_label(*attributes[at], table[:, at]) for at in labels))
    others = sorted(set(range(len(attributes))) - set(labels))
    texts = [attributes[at][0] for at in others if attributes[at][1] == "STRING"]
    columns = [at for at in others if attributes[at][1] != "STRING"]
    features = tuple(
        Feature(name, "nominal", _values(kind))
        if isinstance(kind, list)
        else Feature(name, "number")
        for name, kind in (attributes[at] for at in columns)
    )
    for feature in features:
        index_of(feature.values)
    known = np.flatnonzero(~np.isnan(table[:, labels]).any(axis=1))
    points = map(tuple, table[:, labels][known].astype(int).tolist())
    names = tuple(f"case{number}" for number in range(1, len(table) + 1))
    cases = Cases(features, names, table[:, columns], tuple(zip(known.tolist(), points)))
    notes = [f"Left out, as free text: {listing(texts)}."] if texts else []
    if unknown := len(table) - len(known):
        notes.append(f"A label is missing in {count(unknown, 'case')}, kept without a solution.")
    return replace(Model.of(Net(space)), cases=cases, notes=tuple(notes))


def _values(listed: list[str | None]) -> tuple[str, ...]:
    return tuple(canonical(value or "") for value in listed)


def _label(name: str, kind: Any, column: Floats) -> Variable:
    """The variable for a label's column, whose codes are rewritten in place as no and yes."""
    known = ~np.isnan(column)
    if not isinstance(kind, list):
        if kind == "STRING" or not np.isin(column[known], [0, 1]).all():
            raise ArffError(f"the label {name} has values other than 0 and 1.")
        return Variable(name, LABEL_VALUES, label=True)
    truths = [_TRUTH.get(value.lower()) for value in _values(kind)]
    if None in truths:
        return Variable(name, _values(kind))
    column[known] = np.array(truths)[column[known].astype(int)]
    return Variable(name, LABEL_VALUES, label=True)
