"""Every row gets an id of its own, and an id finds its row."""

import random

import numpy as np
import pytest

from logicpref.tables.cells import normalized_id
from logicpref.tables.ids import row_of_id, unique_ids
from logicpref.tables.table import Column


def column_of(cells):
    levels = list(dict.fromkeys(cells))
    codes = np.array(list(map(levels.index, cells)))
    return Column("id", levels, codes, "a.csv", np.arange(len(cells)) + 5)


def made_unique(cells):
    ids, notes = unique_ids(column_of(cells))
    return ids.texts(np.arange(len(cells))), notes


def test_ids_that_differ_stay_as_they_are():
    cells = ["a b", "ab", "7", "07", "x.0", "x", "n\0", "n?"]
    assert made_unique(cells) == (cells, [])


def test_repeated_and_blank_ids_get_their_row_numbers_and_one_note():
    assert made_unique(["Galaxy 10", "", "b", "galaxy  10"]) == (
        ["Galaxy 10 (row 1)", "row 2", "b", "galaxy  10 (row 4)"],
        [
            "The id is repeated in 2 rows and blank in 1 row, so the row number is added, as in "
            "'Galaxy 10 (row 1)'."
        ],
    )


def test_ids_are_unique_even_beside_those_that_look_numbered():
    pool = ["", "a", "A", "7", "7.0", "row 1", "Row  2", "a (row 1)", "A (ROW 2)", "row 1 (row 1)"]
    for seed in range(500):
        cells = random.Random(seed).choices(pool, k=5)
        ids, _ = made_unique(cells)
        keys = list(map(normalized_id, cells))
        assert len(set(map(normalized_id, ids)) - {""}) == 5
        assert all(
            new == old for new, old, key in zip(ids, cells, keys) if keys.count(key) < 2 and old
        )


@pytest.mark.parametrize(
    ("name", "row"),
    [("ab", 1), ("AB", 0), ("A  b", 2), ("7.0", 3), ("STRASSE", 4), ("a", None), ("ab.0", None)],
)
def test_an_id_finds_its_row(name, row):
    assert row_of_id(column_of(["Ab", "ab", "a b", "7", "Straße"]), name) == row
