"""Reads a multi-label ARFF file as a case base in which each row has a known solution.

Mulan names the labels in an XML file beside the data. MEKA puts `-C n` in the relation's name, with
a negative n if the labels come last. The XML wins, because some files have both and disagree.
"""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.base.errors import ArffError, InputError
from logicpref.base.files import PathLike, read_text
from logicpref.base.names import canonical, index_of
from logicpref.base.phrases import count, listing
from logicpref.base.problems import Place
from logicpref.formats.arff.table import ArffReader, ArffTable, Attribute
from logicpref.formats.xml.tree import read_tree
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import LABEL_VALUES, Variable
from logicpref.model.model import Model
from logicpref.model.parts.cases import Cases, Feature, KnownSolution

_TRUTH = {"0": 0, "no": 0, "false": 0, "1": 1, "yes": 1, "true": 1}
_PART = re.compile(
    r"[-_.](?:train|test|training|testing|valid|validation|dev)[-_.]?[0-9]*$", re.IGNORECASE
)
_LABEL_COUNT = re.compile(r"(?:^|[\s:])-[Cc]\s++(-?[0-9]{1,9})(?![0-9.])")


def read_arff(path: PathLike) -> Model:
    """Return a model whose variables are the labels, with a case for each row."""
    table = ArffReader(read_text(path), str(path)).read()
    try:
        names = [attribute.name for attribute in table.attributes]
        return _case_base(table, _label_columns(Path(path), table.relation, names))
    except InputError as error:
        raise error.at(Place(str(path))) from None


def _label_columns(path: Path, relation: str, names: list[str]) -> list[int]:
    """Return the positions of the labels, from Mulan's XML file or else MEKA's option.

    The parts of one data set, such as `enron-train` and `enron-test`, share `enron.xml`.
    """
    files = [path.with_name(f"{stem}.xml") for stem in (path.stem, _PART.sub("", path.stem))]
    for beside in filter(Path.exists, files):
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
    # MEKA's options follow a colon. Weka's filters add their own before it, or after them.
    option = _LABEL_COUNT.search(relation, max(0, relation.find(":")))
    if option and 0 < abs(number := int(option[1])) <= len(names):
        return list(range(len(names)))[slice(number) if number > 0 else slice(number, None)]
    raise ArffError(
        f"it is not said which attributes are labels. List them in {files[-1].name}, or end the "
        "relation's name with -C n for the first n, or -C -n for the last."
    )


def _case_base(table: ArffTable, labels: list[int]) -> Model:
    """Build the model. A case is named after its row's number, and rows of weight 0 are dropped."""
    attributes, kept = table.attributes, np.flatnonzero(table.weights)
    dropped = len(table.weights) - len(kept)
    cells, weights = table.cells[kept] if dropped else table.cells, table.weights[kept]
    space = Space(tuple(_label(attributes[at], cells[:, at]) for at in labels))
    others = sorted(set(range(len(attributes))) - set(labels))
    unread = [attributes[at].name for at in others if attributes[at].kind == "other"]
    columns = [at for at in others if attributes[at].kind != "other"]
    features = tuple(_feature(attributes[at]) for at in columns)
    known = np.flatnonzero(~np.isnan(cells[:, labels]).any(axis=1))
    points = map(tuple, cells[:, labels][known].astype(int).tolist())
    solutions = tuple(map(KnownSolution, known.tolist(), points, weights[known].tolist()))
    names = tuple(f"case{row + 1}" for row in kept.tolist())
    cases = Cases(features, names, cells[:, columns], solutions)
    notes = [f"Left out, as free text or nested rows: {listing(unread)}."] if unread else []
    if unknown := len(cells) - len(known):
        notes.append(f"A label is missing in {count(unknown, 'case')}, kept without a solution.")
    if dropped:
        notes.append(f"Left out, for a weight of 0: {count(dropped, 'row')}.")
    return replace(Model.of(Net(space)), cases=cases, notes=tuple(notes))


def _values(attribute: Attribute) -> tuple[str, ...]:
    values = tuple(map(canonical, attribute.codes))
    if not index_of(values):
        raise ArffError(f"the attribute {attribute.name} lists no values.")
    return values


def _feature(attribute: Attribute) -> Feature:
    if attribute.kind == "nominal":
        return Feature(attribute.name, "nominal", _values(attribute))
    return Feature(attribute.name, "number")


def _label(attribute: Attribute, column: Floats) -> Variable:
    """Return a label's variable. For a yes-or-no label, recode `column` in place as 0 and 1."""
    name, known = attribute.name, ~np.isnan(column)
    if attribute.kind != "nominal":
        if attribute.kind != "number" or not np.isin(column[known], [0, 1]).all():
            raise ArffError(f"the label {name} has values other than 0 and 1.")
        return Variable(name, LABEL_VALUES, label=True)
    truths = [_TRUTH.get(value.lower()) for value in _values(attribute)]
    if None in truths:
        return Variable(name, _values(attribute))
    column[known] = np.array(truths)[column[known].astype(int)]
    return Variable(name, LABEL_VALUES, label=True)
