"""Reasoning about one model: dominance queries, their proofs, consistency and lint warnings.

A CP-net (Boutilier, Brafman, Domshlak, Hoos and Poole 2004) orders the values of each variable,
given the values of its parents. `a > b` is entailed when a flipping sequence, a series of moves
that each make an outcome worse, leads from a to b. Deciding this is a reachability problem in a
graph of exponential size, and is PSPACE-complete in general. docs/how-it-works.md gives the
definitions.

The entry points are `entails`, `verify`, `consistency` and `check`. A call of `entails` passes
through these parts, in order:

- `queries` turns names into integer codes, on the model's finite abstraction.
- `prefilters` holds the quick tests, which are sound but incomplete.
- `dominance` runs those tests, and then the exact search.
- `automata` decides long, thin nets for that search, and helps to check its refutations.
- `proofs` defines answers and proofs, and turns codes back into names.
- `verification` has the proof checked on request, by the independent clingo programs of `asp`.

The other two entry points have a package each. `consistency` decides whether moves can lead from an
outcome back to itself, and `lint` reports likely mistakes in a valid model.
"""
