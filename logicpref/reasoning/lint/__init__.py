"""Lint warnings: likely mistakes in a model that is valid as it stands.

The entry point is `check`. It collects the warnings about statements from `warnings`, which gets
those about split priorities from `priority_chains`. `constraints` finds the values that nothing
feasible has. It then checks the model's consistency, and whether its rules contradict its
comparisons.
"""
