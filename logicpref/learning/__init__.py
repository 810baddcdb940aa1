"""Learns a model from observed comparisons, and measures how well a model fits comparisons.

The entry points are `learner.learn` and `evaluation.evaluate`. Both take their data as a `Model`,
whose `choices` are arrays with a row for each pair "better > worse". A `.cpn` file gives those with
`compare` statements, and `logicpref.surveys` reads them from a CSV file.

There are three families of methods, each in a subpackage:

- `cpnet` learns a CP-net alone: for each variable, its parents and its conditional preference table
  (CPT). Method "exact" is the learner of Dimopoulos, Michael and Athienitou (2009), which needs
  clean data. Method "noisy" maximises a penalised likelihood instead.
- `priority` learns rules and priorities, by which the most important variable that differs decides.
- `utility` fits a multinomial logit, as in conjoint analysis, and then derives a CP-net from the
  part-worths. Method "logit" is the textbook model. Method "tradeoff" adds a ridge penalty, splines
  and interactions.

The path of `learn`:

1. `learner` checks the arguments and selects the rows to learn from: all of them, one person's, or
   those of the cases nearest to a problem. It also finds the rows that contradict statements in the
   input, which a CP-net learner must leave out.
2. It calls the method of that name on the class `Methods` in `methods`. "auto" becomes
   "tradeoff" at once for one person, or for money, personal worths or a no-choice alternative.
   Otherwise `model_selection` picks a method: by simple rules where they suffice, and else by
   which family predicts held-out comparisons better. `folds` makes the splits.
3. For "exact" and "noisy", `cpnet.nets.NetLearner` discretises the numbers, searches for each
   variable's parents, solves for its CPT with SAT or MaxSAT, and writes the CPTs as rules.
   For "priority", `priority.trees` grows a tree, and `priority.statements` writes it down.
4. For "tradeoff" and "logit", `utility.fit_utility` fits the logit by Newton's method.
   `Methods._result_of_utility` then computes standard errors, fits a mixed logit if people answer
   repeatedly, writes the utility into the model, and derives rules from it.
5. All families write orders of values as rules with `orders`, and mark as a guess whatever the
   data does not show. All add their rules to the input's own statements with `stated`, so
   that a stated preference always wins. The outcome is a `methods.FitResult`.
6. Back in `learner`, the input's constraints, totals and ranges are copied to the model. A number
   without a range gets the one seen in the data. `evaluation` counts the training comparisons that
   the model entails transparently, and the result is returned as the `Learned` of `learned`.

`classifier` wraps `learn` as a scikit-learn estimator, whose chances come from `prediction`.

To add a method, give `Methods` a method that takes a deadline and returns a `FitResult`, and add
its name to `learner.Method`. docs/learning-methods.md describes the methods for users.
"""
