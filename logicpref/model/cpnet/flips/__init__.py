"""One variable's conditional preference table (CPT): which flips it allows in which context.

The entry point is `checked_flips`, in `compiling`, which picks one of two forms for each variable.
Both implement the interface in `flips`, and both are exact.

- `by_table` stores a row for each assignment to the parents. It is the quickest to ask.
- `table` holds those rows, which variables with the same table share.
- `by_rules` keeps the rules themselves, so a variable may have any number of parents.
- `clashes` finds rules that contradict each other, for the form that has no rows to go through.
"""
