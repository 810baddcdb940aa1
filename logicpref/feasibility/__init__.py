"""Applies a model's constraints: which outcomes are feasible, and how to find one.

The entry point is `Feasibility.of(conditioned_on(model, given))`. This is the path of the statement
`require ram >= 16 if use = video`:

1. `formats.cpn.constraints` makes a `Constraint` for each required condition. Here that is a
   `Nogood`, which forbids `ram < 16, use = video`.
2. `model.transform.given.conditioned_on` keeps the constraints that apply to the problem at hand,
   and adds one for each condition that the caller gave.
3. The module `feasibility` tests outcomes that are at hand, and cites what they violate.
   `screening` does so for the rows of a catalogue, which may have blanks. That is all that `rank`
   and `why` need.
4. `best`, `ask`, `ideal` and `recommend` must find outcomes. `solving` opens a solver for them, and
   each constraint encodes itself through `encoding`. `search` is the common interface, with its SAT
   implementation, and `sums` is the CP-SAT one, which is used if some constraint tests a total.
   The docstring of `logicpref.optimize` goes on from here for `best`.
5. If nothing is feasible, `solving` finds a minimal unsatisfiable subset of the constraints, and
   `budgets` works out how far a limit would have to move.
6. `backbone` finds the values that no feasible outcome has, for `check`.

All of this is exact. It asks a constraint only what the protocol offers, and never for its kind.
"""
