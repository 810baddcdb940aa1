"""Makes a model, from Python values or from another model.

- `build` is the public way to make one without text.
- `kinds` checks the kinds that a file or `build` states, and stores their taxonomies.
- `given` conditions a model on what the caller gives with a question. Every command that takes
  `given` starts there.
- `finite` strips a model to its statements, or samples its numbers so that it becomes finite.
- `binning` cuts `numbers` variables into a few listed values, for case-based reasoning and for
  learning tables.
- `alignment` matches the variables of two models by name, as when data meets a model.
- `units` settles the unit of each variable, and converts a model to the units of a table.
"""
