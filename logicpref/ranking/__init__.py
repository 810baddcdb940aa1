"""`rank`: sorts a catalogue's items into layers, so that only earlier layers dominate an item.

This is non-dominated sorting, and each layer is a Pareto front under the net's dominance. It is
exact, except that a pair on which a search gives up is reported as undecided.

The entry point is the module `rank`. The command line first reads the items with
`catalogue.files.load_items`. A call then takes this path:

1. `catalogue.items.coded_items` codes the items, and conditions the model on what is given.
2. `Feasibility.forbidden_by` lists what each item violates. Such items get no layer, and come last.
3. `dominance_matrix` runs the sound but incomplete prefilters of `reasoning.prefilters` on all
   pairs at once, with one bit a pair. They decide nearly every pair.
4. `layers` peels off one front after another. Where a pair that matters is still open, the matrix
   has `reasoning.dominance` decide it with a solver.
5. `rank` sorts each layer by the utility, if there is one.

If most items end in the first layer, `tie_breaks` suggests a statement that would part them.
`additions` tries such a statement on the model, also for `why`.
"""
