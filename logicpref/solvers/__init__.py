"""Runs PySAT, clingo and CP-SAT. Deadlines and Ctrl-C are handled here and nowhere else."""
