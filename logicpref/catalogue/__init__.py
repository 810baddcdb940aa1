"""Reads a catalogue: a table with a row for each item, such as the products of a shop.

The entry points are `files.load_items` for a file, and `items.catalogue_for`, through which `rank`
and other functions accept items in any form. `tables` parses the file, and then:

- `from_table` finds the ids, and matches each column with a variable of the model.
- `without_model` infers the variables first, for a catalogue that comes without a model.
- `catalogue` defines the result, which holds the items as columns of integers.
- `items` makes the same from dicts, lists and data frames.
- `files` has the public reader.
- `filters` makes variables of the undeclared columns that a given condition tests.
- `other_columns` carries all the undeclared columns into a table that is written.

`feasibility.screening` then applies the constraints to the items.
"""
