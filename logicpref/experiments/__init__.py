"""Generators of synthetic data, and the studies that `logicpref experiment` runs.

The generators follow Michael and Papageorgiou (2013). `targets` makes a random CP-net
(`generate_net`). `samples` makes comparisons that a net entails (`generate_comparisons`), from the
random flipping sequences of `walks`.

Each study is one function. It makes a list of seeded runs, hands them to `solvers.jobs.run_jobs`,
and returns tables of records, as `study` defines them. The package `views` displays those.

- `learnability` repeats the experiments of Michael and Papageorgiou on learning CP-nets.
  `lexicographic` adds choosers who have priorities.
- `cbr` repeats those of Hüllermeier and Schlegel (2011) on case-based recommendation. `episodes`
  simulates the problems and the feedback, and `agents` has the predictors that are compared.
- `search` compares hill climbing with exact search for the ideal solution.
- `choices` cross-validates the learning methods on real choice data.
"""
