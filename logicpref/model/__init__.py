"""What a user has stated, as immutable data. Nothing here reads a file or runs a solver.

The entry point is `Model`, in the module `model`. `formats` makes one from text, and
`transform.build` from Python values. Names become integer codes once on the way in, and names again
once on the way out: a variable is its position, a value is its position in the variable's domain,
and a set of values is a bit mask.

- `domain` has variables, their values, outcomes, and conditions on them.
- `cpnet` has the CP-net: its statements, and the moves that they allow.
- `parts` has what stands beside the net: totals, a utility, comparisons and cases.
- `constraints` has the kinds of hard constraint, behind one protocol.
- `transform` makes a model from values or from another model.
"""
