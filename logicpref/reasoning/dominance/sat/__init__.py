"""Dominance testing by SAT-based model checking.

A net is a transition system, whose states are outcomes and whose transitions are moves. Bounded
model checking (Biere, Cimatti, Clarke and Zhu 1999) finds flipping sequences, and IC3 (Bradley
2011) proves that there is none. The entry point is `bmc_with_ic3`, which runs both.

- `transitions` writes the moves of one variable or one family as clauses.
- `sweeps` joins those clauses into one sweep, in which each of them has a turn.
- `bmc` chains sweeps into an encoding of all sequences up to some length.
- `bmc_query` gives that encoding the two outcomes of a query, and guides the solver.
- `ic3` is the IC3 algorithm, and `frames` is its SAT encoding of a single step.
- `cached_bmc` keeps one solver for a whole net, from query to query.
- `contexts` answers a different question for `diff`, `check` and consistency: whether some moves go
  beyond a variable's flips in any context.
"""
