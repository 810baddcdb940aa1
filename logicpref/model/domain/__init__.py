"""Variables, their values, outcomes, and conditions on outcomes.

The entry point is `Space`, in `space`: the list of a model's variables, which translates outcomes
to integer codes and back.

- `variable` is one variable. Its values are listed names, or else any numbers.
- `numeric_domain` gives codes to the numbers of such a variable, by cutting the number line into
  finitely many pieces. `intervals` has sets of numbers, and `numbers` reads and writes exact ones.
- `taxonomy` has the trees of kinds over labels, or over one variable's values.
- `units` lists the units of measure, and converts numbers between them.
- `conditions` has coded conjunctions of conditions, which all kinds of statement share.
  `condition_specs` has the same as a Python program writes them.
- `quoting` spells a name as a `.cpn` file does.
"""
