"""Maximum-likelihood estimation of the ideal solution (Hüllermeier and Schlegel 2011, section 3.3).

The task is to minimise the loss of `cbr.likelihood` over all feasible solutions and the precision
beta together. The paper does it by hill climbing, which is a heuristic. The other searches here are
exact: they prove their result to a tolerance, or give a lower bound on the loss if time runs out.

The entry point is `inference`, which builds the likelihood, runs a search and reports the result.

- `searches` has hill climbing and enumeration. Every other search starts from hill climbing's
  result, and hill climbing starts from the generalised median that `median` computes.
- `exact` chooses among the exact searches, and interleaves two where either may be quicker.
- `branch_and_bound` is the search "convex". For each batch of nodes it sets up the convex
  `relaxation`, solves it roughly by `projected_gradient`, and derives `lower_bounds` from that.
  `curvature` tightens those bounds, and `budgets` brings limits on totals into the relaxation.
- `by_cpsat` is the search "cpsat". It splits the range of beta into intervals, and has `fixed_beta`
  find the best solution at one beta with the CP-SAT solver.
- All three see a number only as the cells of a grid, and `within_cells` finds the real number.
- `reporting` rounds the result, and finds what the data leaves open.
"""
