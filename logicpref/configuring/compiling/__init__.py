"""Knowledge compilation: turns constraints into a circuit, on which questions take linear time.

- `compiler` is the entry point. It tries both methods below, the more promising one first.
- `circuit` defines the result and its queries: possible values, counts and least costs.
- `join_tree` compiles from the bottom up, by joining tables. It suits `allow` statements.
- `dpll` compiles from the top down, by search. It suits formulas and feature models.
- `tseitin` writes the clauses for that search.
- `min_fill` orders the variables for both.
- `sums` counts a circuit's outcomes by the sums of their totals.

Each method gives up after a fixed amount of work. So unless time is short, the result does not
depend on the machine.
"""
