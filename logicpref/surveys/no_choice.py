"""Finds the alternatives that are "none of these"."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, present
from logicpref.tables.cells import factorize, flags
from logicpref.tables.decimals import without_na
from logicpref.tables.table import Column


class Nones(NamedTuple):
    """Those `rows`, and the `markers`: columns that do nothing but point them out."""

    rows: Bools
    markers: list[Column]


def find_nones(attributes: Sequence[Column], marker: Column | None) -> Nones:
    """Without a `marker`, they are blank in every attribute but those that only mark them."""
    if marker is not None:
        return Nones(flags(marker) == 1, [marker])
    blanks = {column: without_na(column).missing for column in attributes}
    with_gaps = [blank for blank in blanks.values() if blank.any()]
    nobody = Nones(np.zeros(len(attributes[0].codes), dtype=bool), [])
    if not with_gaps or not (rows := np.logical_and.reduce(with_gaps)).any() or rows.all():
        return nobody
    markers = []
    for column in (column for column, blank in blanks.items() if not blank.any()):
        _, codes = factorize(column)
        own, others = set(present(codes[rows])), set(present(codes[~rows]))
        if len(own) > 1 or own & others:
            return nobody
        if len(others) == 1:
            markers.append(column)
    return Nones(rows, markers)
