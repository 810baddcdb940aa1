"""`best`: lists the feasible outcomes that no feasible outcome dominates (the Pareto front).

This is constrained optimisation with a CP-net. As in Boutilier and others (2004), a candidate
normally comes after all the outcomes that dominate it, so it only has to be compared with earlier
ones. If a utility disagrees with the net, candidates come by utility instead, and the later ones
are searched for a dominator too. The result is exact, and a search that gives up says so.

The entry point is the module `best`. A call takes this path:

1. What is given becomes further constraints (`conditioned_on`). `ranges` picks the finitely many
   numbers of each range that matter, and `discretize` makes the model finite on them. If nothing is
   feasible, `feasibility.solving.require_some` then raises the error that says why. For the
   least or the most of a total, `extreme_total` finds that amount, and makes it a constraint too.
2. `candidates` asks a solver, which holds the constraints, for feasible outcomes. They come by
   utility if that agrees with the net. Otherwise `lexicographic` orders them by the net.
3. `ordered_front` goes through the candidates. `improvable` rules out all outcomes that one flip to
   a feasible outcome would improve. `dominators` looks for a feasible outcome that dominates a
   candidate, and turns its flipping sequence into a clause that rules out many more.
4. If the net has no such order, as when it is inconsistent, `explicit_front` searches the outcomes
   above each candidate instead.
5. `equivalents` picks one of several equivalent outcomes, and finds the values that would do as
   well. Last, `best` names the constraints that stand in the way of each improving flip.
"""
