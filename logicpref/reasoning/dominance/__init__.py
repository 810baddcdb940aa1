"""Exact dominance testing: is there a flipping sequence from one coded outcome to another?

The entry point is `engines.decide`. The method is a portfolio of model checking algorithms, run on
only those variables that can matter. It is sound, and complete but for its limits on time and
memory. A query passes through these modules:

- `engines` runs the prefilters, and hands what they leave open to the chosen engine.
- `search` splits the query into independent parts, and runs a portfolio on each.
- `sat` holds the portfolio's main methods: bounded model checking, which finds flipping sequences,
  and IC3, which finds refutations.
- `trees` finds long flipping sequences in tree-shaped nets, and `counting` refutes a query by
  bounding how often each variable can change.
- The package `automata`, beside this one, decides long, thin nets.
- `explicit_search` is breadth-first search of all the states of a few variables.
- `ancestors` chooses small pieces of a part, in which a refutation may be quicker to find.
- `shorten` removes detours from a flipping sequence before it is shown.

`batches` is the entry point for callers that need the verdicts on many pairs.
"""
