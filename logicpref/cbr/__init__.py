"""Preference-based case-based reasoning (CBR), after Hüllermeier and Schlegel (2011).

A case is a past problem, described by features, with feedback on which solutions were preferred to
which. A solution is an outcome of the model. Each problem is assumed to have an unknown ideal
solution, and the nearer of two solutions to it tends to win a comparison. Equation numbers in this
package, such as (3), are the paper's.

The entry points are `recommendation.recommend`, for a new problem, and `ideal.inference.ideal`, for
feedback that is already there. A call of `recommend` takes this path:

1. `recommendation` checks the arguments and runs the other steps.
2. `casebase` indexes the model's cases, once for each model.
3. `retrieval` finds the k nearest neighbours of the problem.
4. `vote`, the default, pools one posterior for each neighbour into a probability for each value. Or
   else `ideal`, the paper's method, finds the maximum-likelihood ideal solution of all the
   neighbours' feedback together.
5. `vote.belief` ranks the feasible solutions by their expected distance to the ideal one.

`distances` defines the distances between solutions, and `likelihood` the paper's logit model of a
comparison. docs/case-methods.md describes the methods for users.
"""
