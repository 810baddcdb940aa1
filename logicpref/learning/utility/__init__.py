"""Fits a utility to choices, as in conjoint analysis: the methods "tradeoff" and "logit".

The model is the multinomial logit (McFadden, 1974): an alternative is chosen with a probability
proportional to exp(utility), and the utility is linear in some coefficients. A *margin* is the
winner's utility less a loser's. A *contrast* is a linear combination of the coefficients, such as
one part-worth. The entry points are `learn_utility` and `plain_logit` in `fit_utility`.

Fitting:

1. `tasks` arranges the comparisons as choices, and computes their likelihood.
2. `design` defines the coefficients, and builds the design matrix.
3. `logit` fits them by Newton's method, and estimates their covariance.
4. `curves` replaces straight lines by splines, and `interactions` adds two-way interactions. Each
   addition must pass the cross-validation test of `held_out`.

From the fit to a result, in the order in which `learning.methods` calls them:

5. `mixed_logit` estimates how people differ, and each person's own coefficients. Its EM fitter is
   `population_em`, with the E-step in `posteriors`. The interview shares both. `population`
   gives the mean and the spread that are reported.
6. `terms` expresses the part-worths as contrasts, and writes them into a model as its utility.
   `spreads` adds how people differ. `summary` reports them, with importance and willingness to
   pay.
7. `utility_to_cpnet` derives the rules, and marks as a guess each order that `significance` does
   not find in the data. For pairs of ids, `item_ranking` does both, and ranks the items.

`shares` is a public function of its own, which predicts market shares from a model's utility.
"""
