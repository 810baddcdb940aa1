"""Reads a catalogue: a table with a row for each item, such as the products of a shop.

The entry points are `files.load_items` for a CSV file, and `items.coded_items`, through which
`rank` and other functions accept items in any form. `tables` parses the file, and then:

- `items` finds the ids, matches each column with a variable of the model, and sets aside the items
  that have a blank or unknown cell.
- `without_model` infers the variables first, for a catalogue that comes without a model.
- `files` has the public reader, and writes results as CSV files that read back as catalogues.
"""
