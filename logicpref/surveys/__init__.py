"""Reads choice data, such as a conjoint survey or a log of purchases, as pairwise comparisons.

In a *task*, a person sees some *alternatives* and chooses one or ranks them. An *attribute* is a
column that describes alternatives, and becomes a variable. The entry point is `load_choices` in
`choices`. It has `tables` parse the file, and then calls these modules in turn:

- `layouts` holds the options that say what each column means.
- `headers` drops the extra header rows that survey tools write.
- `bare_ids` recognises pairs of ids that no table describes, and tells which of each pair won.
- `wide` reshapes a row per task (wide format) into a row per alternative (long format), with the
  stub names that `stubs` finds.
- `pairs` turns each layout into pairs of a better and a worse alternative. A ranking becomes a
  series of choices, as in the rank-ordered (exploded) logit.
- `people` makes a case of each person, with features from a second table.
- `alternatives` encodes the alternatives as outcomes. `no_choice` finds those that mean "none of
  these", and `attributes` makes a variable of each column.
- `weights` applies survey weights and counts of repeats.

A table with a row per case and a column of known solutions goes to `case_tables` after `headers`.
There `solutions` makes the variables, with `item_lists` for cells such as `tomato; basil`, and
`features` makes the features and the names of the cases.

Two modules only advise: `suggestions` proposes options if too few were given, and `hints` points
out columns that seem to have another role.
"""
