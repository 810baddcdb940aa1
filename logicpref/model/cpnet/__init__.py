"""The CP-net: its statements, and the moves that they allow.

A CP-net (Boutilier and others 2004) gives each variable a conditional preference table (CPT). For
each assignment to the variable's parents, that orders its values, all else being equal. Priorities,
trade-offs and `regardless of` extend it in the manner of Wilson's CP-theories (2004).

All of these reduce to one notion. A move leads from an outcome to a worse one, and `a > b` is
entailed just if moves lead from a to b. The searches in `reasoning` see only moves.

The entry point is `Net`, in `net`. This is the path from statements to moves:

1. `rules` and `statements` hold what was written, coded. `named_statements` has the public forms
   that `build` takes, and `spelling` writes them as text.
2. `validation` refuses statements that make no sense, and `equivalence` merges the values that are
   equally good into classes.
3. `flips` compiles each variable's rules into its CPT, and `families` compiles the statements that
   change several variables at once.
4. `move` defines a move, and `moves` holds all those of a net and answers questions about them.

A net with `numbers` variables has infinitely many moves. `abstraction` gives a finite net with the
same verdicts, and `recoding` carries statements from one set of breakpoints to another.
"""
