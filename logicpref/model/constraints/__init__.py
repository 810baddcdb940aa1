"""The kinds of hard constraint, behind one protocol.

A constraint limits which outcomes may be recommended. It never changes which outcome is better than
which. All code outside this package, apart from the code that creates constraints, uses only the
methods of `Constraint`. So every command obeys a new kind as soon as that has a class here.

- `protocol` defines `Constraint`, and the `Encoder` through which one reaches a solver.
- `nogood` is a forbidden conjunction, which given conditions and plain statements become.
- `formula` is any other `require` or `forbid`, and `propositions` has its connectives.
- `allow` is a table of the allowed combinations, and `diagram` encodes it as a decision diagram.
- `atoms` has the tests on features and totals that a constraint may contain.
- `kinds` turns a test of a kind of labels into a proposition about those labels.
- `spelling` writes those tests, and conditions on variables, as a `.cpn` file does.

To add a kind, subclass `Constraint` in a module of its own and implement its abstract methods.
CONTRIBUTING.md has the other steps. The package `logicpref.feasibility` applies the constraints.
"""
