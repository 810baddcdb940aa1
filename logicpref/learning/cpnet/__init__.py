"""Learns a CP-net alone, with no utility: the methods "exact" and "noisy".

The entry point is `NetLearner` in `nets`. Both methods rest on transparent entailment (Dimopoulos,
Michael and Athienitou, 2009). A net entails a > b transparently if each variable on which they
differ is ordered a's way in the CPT row that a selects, or in the row that b selects. So each
variable's conditional preference table (CPT) can be learned by itself, once its parents are chosen.

The path of a call:

1. `discretize` bins the numeric variables, and masks what the input's statements already explain.
2. `evidence` collects the comparisons that differ on one variable, and maps them to CPT rows.
3. One of two learners chooses the parents and fills in the CPTs.
    - `exact` builds the net from the roots down. `conflicts` rules out most parent sets,
      `candidate_parents` guesses which to try first, and `formulas` solves for a CPT with SAT. If
      no net fits, `correction_set` finds comparisons without which one does.
    - `noisy` maximises a penalised likelihood. `parent_screening` proposes parent sets by beam
      search, and `acyclic` picks one for each variable. Each CPT comes from `formulas` by MaxSAT,
      or from `local_search` if the variable has many values. Such a variable's parents are also
      scored by `borda`.
4. `table_to_rules` writes each CPT as rules, and `discretize` maps them back to numbers.
5. `learning.stated` adds those rules to the input's statements, as far as they stay consistent.
"""
