"""Dominance prefilters: quick tests that are sound but incomplete.

Each test either proves entailment or refutes it, and leaves the other pairs to the exact search.

- `transparent` proves entailment by Algorithm 1 of Michael and Papageorgiou (2013).
- `greedy` does the same where moves change several variables.
- `ordering` refutes by the ordering query of Boutilier and others (2004).
- `fixing` refutes by suffix fixing and forward pruning, from the same paper, generalised.
- `all_pairs` proves and refutes on all pairs of a catalogue at once. It computes with the bit
  matrices of `pair_sets`, and its callers keep the results in a `pair_table`.

The tests come in three forms, because each caller would be far slower with another's form.

1. One pair, in plain Python, for `dominance.engines`. This form stops early and builds a proof.
   NumPy's cost for each call would outweigh the test.
2. Rows of pairs (`*_rows`), for `dominance.batches` and the learners. A list of comparisons has
   unrelated pairs, each of which takes one array entry for each variable.
3. All pairs of n items, for `rank`. This form evaluates a condition once for each item and spends
   one bit on a pair, where rows would need n * n copies of the items.

All three take their moves from `model.cpnet`. They are not equally strong, so
tests/reasoning/prefilters/test_forms.py holds each against brute force, and against the others
where they must agree.
"""
