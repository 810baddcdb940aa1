"""Semantic comparison of two models: which pairs does one entail that the other does not?

Entailment is the transitive closure of the moves. So one model entails all that another does just
if it can match each of the other's single moves. That is checked by a counterexample-guided loop
between a SAT solver and the dominance search. A call passes through these modules:

- `diff` is the entry point. It runs the check in both directions, and proves its examples.
- `shared_abstraction` puts both models on one finite space.
- `inclusion` runs the loop for one direction.
- `unmatched` is the loop's SAT solver, which proposes a step that is not yet known to be matched.
- `reuse` finds the sequence that matches a step, if it can by adapting an earlier one.
"""
