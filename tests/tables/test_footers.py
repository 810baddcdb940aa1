"""Totals and footnotes under a table are skipped with a note, and items never are."""

import pytest

from logicpref.tables.reader import read_table

TABLE = "id,price,weight\na,$100,2.5\nb,$120,2\n"


@pytest.mark.parametrize(
    "footer",
    [
        "Total,$220,4.5",
        "Grand total:,,4.50\nSource: our shop,,",
        "```",
        "* while stocks last",
        "Total (2 items),$220,4.5\nAverage,$110,2.3\nAll prices include VAT.",
        "Average,$110,2.3",
        "\nAverage,$95,",
        "\nPrices in dollars\nSpring",
    ],
)
def test_a_footer_is_skipped_with_a_note(write, footer):
    table = read_table(write("a.csv", TABLE + footer))
    assert list(table.column("id").levels) == ["a", "b"]
    assert "Skipped, as totals or footnotes" in table.notes[0]
    assert footer.strip().split(",")[0].splitlines()[0] in table.notes[0]


@pytest.mark.parametrize(
    "row",
    [
        "Total,$90,3",
        "Total,$90,4.5",
        "\nTotal,$90,3",
        "Average,$90,3",
        "Zelda: Breath of the Wild,,",
        "New Super Mario Bros.,,",
        "c,$220,4.5",
        "Galaxy Tab 10,,",
        "\nc",
        "Note: new,,\nc,$90,3",
    ],
)
def test_an_item_is_kept(write, row):
    table = read_table(write("a.csv", TABLE + row))
    assert (len(table), table.notes) == (2 + len(row.strip().splitlines()), ())
