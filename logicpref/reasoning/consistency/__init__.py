"""Consistency: can moves lead from an outcome back to itself?

An acyclic CP-net is always consistent (Boutilier and others 2004). With cyclic parents, priorities
or trade-offs, the question is PSPACE-complete (Goldsmith, Lang, Truszczynski and Wilson 2008). The
entry point is the module `consistency`, which tries these steps. Each is sound, and if none
decides, the result is unknown.

- `agreement` shows that every move lowers the model's own utility, if it has one.
- `stages` orders the variables lexicographically. Only the cyclic components that it cannot order
  can hold a cycle.
- `cycles` searches those components, by bounded model checking and by explicit-state search.
- `ranking_functions` shows by linear programming that a large component has no cycle.
- `short_cycles` looks for a shorter cycle, once one is known.
- `interval_moves` rules out cycles over the real numbers, on the states of `interval_graph`. A
  small net with numbers takes this test before the search for cycles.
"""
