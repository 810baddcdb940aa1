"""The vote, which is the default predictor of `recommend`: a Bayesian nearest-neighbour vote.

The paper fits one ideal solution to the pooled feedback of all neighbours. The vote instead lets
each case have its own, and estimates how common each value is among the neighbours' ideal
solutions. It is a hierarchical model whose parameters are fitted to the case base (empirical
Bayes). Its results are approximate, and it proves nothing.

The entry point is the class `Voter` in `vote`, which `CaseBase.voter` fits. A prediction takes this
path:

1. `posteriors` computes what each neighbour's own feedback says about each value.
2. `shares` combines those into the posterior mean of each value's share among the neighbours.
   `numbers` does the like for each number, and `neighbourhoods` weights the neighbours for both.
3. `belief` turns these probabilities into an expected distance for any solution.
4. `ranking` lists the feasible solutions of least expected distance.

The maximum-likelihood searches use the last two steps as well. Fitting uses `rates`, which
estimates the prior probability of each value, and `forecasts`, which scores predictions against
comparisons.

An axis of "values" runs over all values of all variables, as in `Space.one_hot`.
"""
