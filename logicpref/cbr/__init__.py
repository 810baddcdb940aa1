"""Preference-based case-based reasoning (CBR), after Hüllermeier and Schlegel (2011).

A case is a past problem, described by features, with feedback on which solutions were preferred to
which. A solution is an outcome of the model. Each problem is assumed to have an unknown ideal
solution, and the nearer of two solutions to it tends to win a comparison. Equation numbers in this
package, such as (3), are the paper's.

The entry points are `recommendation.recommend`, for a new problem; `ideal.inference.ideal`, for
feedback that is already there; and `prune` in `pruning`, which drops cases in the order of
`selection`. A call of `recommend` takes this path:

1. `recommendation` checks the arguments and runs the other steps.
2. `casebase` indexes the model's cases, once for each model. With `fitting`, it learns the
   `feature_weights` and the vote's settings.
3. `retrieval` finds the k nearest neighbours of the problem.
4. `vote`, the default, pools one posterior for each neighbour into a forecast. Or else `ideal`, the
   paper's method, finds the maximum-likelihood ideal solution of all the neighbours' feedback.
5. `vote.belief` ranks the feasible solutions by their expected distance to the ideal one, and
   `suggestions` rounds and decodes them.

`solutions` codes solutions that hold real numbers, and `grid` makes a finite space of them for the
solvers. `distances` defines the distances between solutions, and `likelihood` the paper's logit
model of a comparison. docs/case-methods.md describes the methods for users.
"""
