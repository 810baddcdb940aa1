"""Learns what matters more: a lexicographic preference tree, written as rules and priorities.

A lexicographic chooser looks at the variables in turn, and the first one that differs decides. That
sequence is a *chain*, and each of its *nodes* is a variable with an order of its values. In a tree,
the rest of the chain may depend on the value of an earlier variable (Booth and others 2010;
Bräuning and Hüllermeier 2012). Each comparison is taken to be reversed with one unknown chance.

The entry point is `learn_tree` in `trees`. The search is greedy, and every choice in it is made by
minimum description length: the gain in log-likelihood over coin flips, less the cost of saying what
was chosen. The modules, from the lowest:

- `pairs` holds the comparisons, with what the input states about them.
- `value_orders` finds the best order of one variable's values for some comparisons.
- `chains` picks one node after another, and then moves each to its best place.
- `trees` merges values that are equally good, and splits a chain where the data shows a condition.
- `statements` writes the tree as rules, priorities and indifferences.
"""
