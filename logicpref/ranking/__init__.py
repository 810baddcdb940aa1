"""`rank`: sorts a catalogue's items into layers, and starts each layer with a short list.

The layers come from non-dominated sorting: each is a Pareto front under the net's dominance. They
are exact, except that a pair on which a search gives up is reported as undecided. The order within
a layer is a heuristic.

The entry point is the module `rank`, and the result is defined in `ranked_rows`. A call takes this
path:

1. `catalogue.items.catalogue_for` holds the items as columns, and `feasibility.screening` applies
   the constraints. Only the feasible items get a layer.
2. `dominance` compares sets of items by the prefilters of `reasoning.prefilters`, with one bit for
   each pair, and single pairs by a solver. `completions` tells it which values to try for a blank.
3. `layers` merges equal items, and picks one of three ways to sort the rest. `pareto` serves plain
   models, `peeling` takes fronts off a `dominance_matrix`, and `sweeps` serves many items, whose
   pairs `partition` thins out. For the matrix, `pieces` refutes many pairs at once.
4. Each layer is sorted by the model's utility. Without one, `short_list` orders it for the people
   whom `sampled_utilities` draws, on the scales of `scores`.
5. `reasons` says what each of the first items is there for, and `better_values` in which variables
   one is ahead of another.

If most items end in the first layer, `tie_breaks` suggests a statement that would part them.
`additions` tries such a statement on the model, also for `why`.
"""
