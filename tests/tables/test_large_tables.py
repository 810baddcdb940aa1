"""The array code for large tables gives exactly what the ordinary rules give, row by row."""

import random
from decimal import Decimal

import numpy as np
import pandas
import pytest

import logicpref as lp
from logicpref.base import limits
from logicpref.tables import frames, levels, reader, regular_rows, sorted_numbers
from logicpref.tables.reader import read_table
from logicpref.tables.sorted_numbers import SortedNumbers, number_column

(PRICE,) = lp.loads("numbers price").space.variables
CELLS = [
    *("", "", " ", "7", "7", " 7", "7 ", "2.5", "a", "é", "e\u0301", "\xa0", "\xa0x", "'-3", "'"),
    *('"a"', '""', '"a,b;c"', '""""', '"27"" wide"', '" "', '"two\nlines"', '"two\r\nlines"'),
    *("eight by", "eight bytes", "eight byte!", "да", "long " * 20, '"x\n1,2,3\n4,5,6\ny"'),
]
ODD_CELLS = ['27"', '"open', '"a"b', ' "a"', "a\rb", "a\0", "1,2;3", " " * 120 + "x"]


@pytest.fixture
def both_ways(monkeypatch):
    """Run a function with arrays used for every table, and then for none."""

    def outcome(function, least):
        monkeypatch.setattr(reader, "_LARGE_COLUMN", least)
        for module in (frames, regular_rows, sorted_numbers):
            monkeypatch.setattr(module, "MANY_LEVELS", least)
        try:
            return function()
        except lp.InputError as error:
            return str(error)

    return lambda function: (outcome(function, 1), outcome(function, 10**9))


@pytest.fixture
def results_of(monkeypatch):
    """Record what a function of a module returns, to show that the array code did the work."""

    def spy(module, name):
        results, real = [], getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a: results.append(real(*a)) or results[-1])
        return results

    return spy


def random_csv(draw):
    separator, end = draw.choice(",;\t"), draw.choice(["\n", "\r\n"])
    pool = draw.sample(CELLS, 8) + draw.sample(ODD_CELLS, draw.random() < 0.2)
    if draw.random() < 0.2:
        pool = [cell for cell in pool if '"' not in cell] + ['27"', 'a"b']
    tail = draw.choice(["", "", "", separator])
    lines = [*draw.sample(["Título", ""], draw.randrange(3)), separator.join(["id", "b", "c"])]
    for _ in range(draw.randrange(1, 12)):
        length = 3 if draw.random() < 0.9 else draw.choice([1, 2, 2, 4])
        lines.append(separator.join(draw.choices(pool, k=length)) + tail)
        lines += draw.sample(["", " ", separator * 2, '""', "\xa0"], draw.random() < 0.1)
    return draw.choice(["", "\ufeff"]) + end.join(lines) + draw.choice(["", end, "\r"])


def test_rows_are_split_alike(write, both_ways, results_of):
    bodies = results_of(reader, "_regular_body")

    def contents():
        table = read_table(path, {"id", "b"}.__contains__)
        rows = np.arange(len(table))
        columns = [
            (c.name, c[0], c.texts(rows[:1]), c.missing.tolist(), list(c.levels), c.codes.tolist())
            for c in table.columns
        ]
        return columns, table.lines.tolist(), table.notes

    for seed in range(600):
        path = write("a.csv", random_csv(random.Random(seed)))
        fast, careful = both_ways(contents)
        assert fast == careful, seed
    assert sum(body is not None for body in bodies) > 200


def _european(text):
    return text.translate(str.maketrans(",.", ".,"))


STYLES = [
    *(f"{{:{spec}}}".format for spec in (".0f", ".1f", ".2f", ".3f", ",.0f", ",.2f", "09.2f")),
    *(f"{{:{spec}}}".format for spec in (".3e", ".17g", ".20f", "+.1f")),
    *(each.format for each in ("${:,.0f}", "${:,.2f}", "{:.0f}%", "€ {:.2f}", " {:.1f} ", "{!r}")),
    *(each.format for each in ("{:.2f} kg", "{:.0f} g", "{:.1f}lb", "{:.0f} m2", "No. {:.0f}")),
    lambda number: _european(f"{number:,.2f}"),
    lambda number: _european(f"{number:,.0f} €"),
    lambda number: f"{number:,.1f}".replace(",", "\u202f"),
    lambda number: f"{number:.0f}\uff12",
]
STRAYS = ["", "NA", "#DIV/0!", "ask", "0", "-0.0", "0.000", "1e40", "x" * 50, "0.1", "1" * 19]
STRAYS += ["0.10000000000000001", "1e-90", "9007199254740993"]


def numbers_read(source):
    found = number_column(read_table(source).column("price"), PRICE)
    values = found.numbers.values(np.arange(len(found.numbers))[::-1])
    exact = [list(found.numbers), [found.numbers[at] for at in range(len(found.numbers))]]
    rest = found.numbers.floats.tolist(), found.positions.tolist(), found[2:]
    return exact, list(map(repr, values)), rest


def test_numbers_are_read_alike(write, both_ways, results_of, monkeypatch):
    monkeypatch.setattr("logicpref.tables.shapes._SAMPLE", 2)
    # The median of a sample of two may differ, and it only decides whether to refuse.
    monkeypatch.setattr("logicpref.tables.decimals._suits_the_other_numbers", lambda *_: True)
    results = results_of(sorted_numbers, "_by_shapes")
    for seed in range(300):
        draw = random.Random(seed)
        styles, scale = draw.sample(STYLES, draw.choice([1, 1, 2])), 10 ** draw.randrange(-3, 8)
        cells = [draw.choice(styles)(draw.uniform(-0.2, 1) * scale) for _ in range(60)]
        cells = draw.choices(cells + draw.sample(STRAYS, draw.randrange(4)), k=100)
        path = write("a.csv", "id,price\n" + "".join(f'x,"{cell}"\n' for cell in cells))
        fast, careful = both_ways(lambda path=path: numbers_read(path))
        assert fast == careful, seed
    assert sum(result is not None for result in results) > 170


@pytest.mark.parametrize(
    "cells",
    [
        [0.1 + 0.2, 0.3, np.nan, -0.0, 0.0, 1e-7, 1.299, 4e15, 0.3],
        [3, -2, 3, 2**53 + 1, 2**53],
        [1.5, np.inf, 1e22],
        [1.5, 1e-200],
        ["1.5", None, "$2", "NA", "2.50", "1\0", "1"],
        np.array([0.1, 2.5], dtype=np.float32),
    ],
)
def test_a_frame_is_read_alike(both_ways, cells):
    fast, careful = both_ways(lambda: numbers_read(pandas.DataFrame({"price": cells})))
    assert fast == careful


def test_numbers_that_share_a_float_keep_their_order(write):
    cells = ["0.10000000000000001", "0.1", *map(str, range(1, 6000))]
    path = write("a.csv", "id,price\n" + "".join(f"x,{cell}\n" for cell in cells))
    found = number_column(read_table(path).column("price"), PRICE)
    assert found.positions[:3].tolist() == [1, 0, 2]
    assert found.numbers[1] == Decimal("0.10000000000000001")


def test_one_cell_of_a_long_column_is_still_evidence_for_another_column(write):
    rows = [f"x;{at};{at % 9 + 1}.299\n" for at in range(9000)]
    rows[4321] = "x;0,5;1.299\n"
    found = number_column(
        read_table(write("a.csv", "id;a;price\n" + "".join(rows))).columns[2], PRICE
    )
    assert found.numbers[0] == 1299


def test_sorted_numbers_can_be_made_from_decimals():
    numbers = SortedNumbers(map(Decimal, ["2.50", "-1", "2.5", "0.10000000000000001"]))
    assert numbers.values(np.array([2, 0, 1, 2])) == [2.5, -1, "0.10000000000000001", 2.5]
    assert numbers.floats.tolist() == [-1, 0.1, 2.5]


def test_rows_with_one_hash_are_still_told_apart(monkeypatch):
    monkeypatch.setattr(levels, "_MIXER", np.uint64(0))
    words = np.array([[5, 6, 5, 7], [1, 1, 1, 2]], dtype=np.uint64)
    assert [each.tolist() for each in levels.numbered_words(list(words))] == [
        [0, 1, 3],
        [0, 1, 0, 2],
    ]


@pytest.mark.parametrize("row", ["a,1\n", '"a\nb",1\r\n\r\n,\r\n', '27",1\r', "a\n"])
def test_the_limit_counts_rows_and_not_lines(write, both_ways, row):
    path = write("a.csv", "id,price\nz,2\n" + row * 9)
    assert both_ways(lambda: len(read_table(path, most_rows=limits.Limit(10, "rows")))) == (10, 10)
    for message in both_ways(lambda: read_table(path, most_rows=limits.Limit(9, "rows"))):
        assert "has 10 rows; the limit is 9" in message
