"""What a model holds beside its CP-net and its constraints. All of it is plain coded data.

- `totals` has exact sums that outcomes have, such as a price.
- `utility` has an additive utility, as learned from a survey or an interview.
- `comparisons` has the observed pairs, as arrays.
- `cases` has past problems with their features and known solutions, for case-based reasoning.
- `feedback` turns comparisons and known solutions into one list of winners and losers.
"""
