"""Applies a model's constraints: which outcomes are feasible, and how to find one.

The entry point is `Feasibility.of(model)`. This is the path of a statement such as
`require ram >= 16 if use = video`:

1. `formats.cpn.contents` turns it into a `Nogood`, one kind of `model.constraints.Constraint`.
2. `model.transform.given.conditioned_on` keeps the constraints that apply to the problem at hand,
   and adds one for each condition that the caller gave.
3. `feasibility` tests outcomes that are at hand against them, and cites those that are violated.
   That is all that `rank` and `why` need.
4. `best`, `ask`, `ideal` and `recommend` must find outcomes. `solving` opens a solver for them, and
   each constraint encodes itself through `encoding`. `search` is the common interface, with its SAT
   implementation, and `sums` is the CP-SAT one, which is used if some constraint tests a total.
5. If nothing is feasible, `solving` finds a minimal unsatisfiable subset of the constraints, and
   `budgets` works out how far a limit would have to move.

All of this is exact. It asks a constraint only what the protocol offers, and never for its kind.
"""
