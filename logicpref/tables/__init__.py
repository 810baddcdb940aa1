"""Reads any table, from a CSV file, a workbook or a data frame, and gives its columns their types.

Catalogues and surveys are both built on this package. The entry point is `reader.read_table`, which
returns a `Table` of dictionary-encoded text columns. A file goes through these modules in turn:

- `dialect` splits the text into rows (RFC 4180, leniently) and detects the separator and header.
- `reader` encodes the rows under the header as columns.
- `regular_rows` does that with arrays, for a large file in which nothing is odd.
- `broken_rows` refuses rows whose cells would land in the wrong columns.
- `workbooks` takes the place of those four for a sheet, and `frames` for a data frame or dicts.
- `number_formats` finds the cells of a sheet that show a unit, such as 25% for 0.25.
- `footers` drops the totals and footnotes under the table of a file or a sheet.
- `table` defines the result: `Table`, `Column` and `Notation`.
- `levels` holds the cells of a column that has very many different ones, without making them text.

Callers then interpret the columns that they need:

- `columns` finds the columns of variables and of ids.
- `column_types` infers whether a column holds numbers or names.
- `decimals` reads cells as numbers, and decides what `1.299` means.
- `measures` converts the numbers of a column to one unit.
- `sorted_numbers` puts the numbers of a column in order, for a catalogue.
- `shapes` picks a few cells that stand for a million, so that the rules need read only those.
- `unit_columns` puts the units of a column such as `weight unit` into the cells of `weight`.
- `id_columns` chooses the column that names the items of a catalogue.
- `ids` gives each row an id of its own.
- `profiles` sums up each column, for a starter model.
- `cells` reads cells as names, as yes and no, or as the values of a variable.

The other direction starts at `results`, for results that are tables. `writer` writes one as a CSV
file, or through `xlsx` as a workbook.

Detection is heuristic throughout. Where a wrong guess would silently change the data, the reader
raises an error at the line, or adds a note. docs/tables.md gives the rules for users.
"""
