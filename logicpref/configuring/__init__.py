"""Interactive configuration: which values are still possible, why not, and what to suggest.

The entry point is `Configurator`, in the module `configurator`. It compiles the product's
constraints once, with the package `compiling`, so that a click takes time linear in the size of the
result. The possible values, counts and totals are exact. A call takes this path:

1. `selection` codes the person's choices as the values that are allowed, and limits on totals.
2. `by_circuit` finds the possible values on the compiled circuit. `limits` tells it which sums the
   totals may have. `by_solver` takes over where that cannot settle a budget, and for a product that
   is too large to compile.
3. `options` is the result, which works out its count, totals and suggestions when they are read.
   `history` reads past outcomes, whose `vote` predicts with the weights that `vote_fitting` learns.
   Where there are none, `preferred` follows `best`.
4. If nothing is possible, `reasons` says why. `conflicts` finds the choices to blame and those to
   give up.
"""
