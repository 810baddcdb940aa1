"""Finds the no-choice (opt-out) alternatives of a survey: those that mean "none of these"."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, present
from logicpref.tables.cells import factorize, flags
from logicpref.tables.decimals import without_na
from logicpref.tables.table import Column


class NoChoiceRows(NamedTuple):
    """The `rows` that are no-choice alternatives, and the columns that only serve as `markers`."""

    rows: Bools
    markers: list[Column]


def find_no_choice_rows(attributes: Sequence[Column], marker: Column | None) -> NoChoiceRows:
    """Return the rows that the `marker` column flags.

    Without a marker, return the rows that are blank in every attribute that has blanks. Each other
    attribute must then have one value for those rows that no other row has.
    """
    if marker is not None:
        return NoChoiceRows(flags(marker) == 1, [marker])
    blanks = {column: without_na(column).missing for column in attributes}
    with_blanks = [blank for blank in blanks.values() if blank.any()]
    no_rows = NoChoiceRows(np.zeros(len(attributes[0].codes), dtype=bool), [])
    if not with_blanks or not (rows := np.logical_and.reduce(with_blanks)).any() or rows.all():
        return no_rows
    markers = []
    for column in (column for column, blank in blanks.items() if not blank.any()):
        _, codes = factorize(column)
        own, others = set(present(codes[rows])), set(present(codes[~rows]))
        if len(own) > 1 or own & others:
            return no_rows
        if len(others) == 1:
            markers.append(column)
    return NoChoiceRows(rows, markers)
