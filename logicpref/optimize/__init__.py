"""`best`: lists the feasible outcomes that no feasible outcome dominates (the Pareto front).

This is constrained optimisation with a CP-net. As in Boutilier and others (2004), candidates are
generated in an order in which nothing comes after an outcome that it dominates. A candidate then
only has to be compared with earlier ones. The result is exact; a search that gives up says so.

The entry point is the module `best`. A call takes this path:

1. `ranges` picks the finitely many numbers of each range that matter, and `discretize` makes the
   model finite on them.
2. `candidates` asks a solver for feasible outcomes, by utility if that agrees with the net.
   `lexicographic` orders them by the net otherwise.
3. `ordered_front` goes through the candidates. `improvable` rules out all outcomes that one flip
   would improve. `dominators` looks for an outcome that dominates a candidate, and turns its
   flipping sequence into a clause that rules out many more.
4. If the net has no such order, as when it is inconsistent, `explicit_front` searches the outcomes
   above each candidate instead.
5. `equivalents` picks one of several equivalent outcomes, and finds the values that would do as
   well.
"""
