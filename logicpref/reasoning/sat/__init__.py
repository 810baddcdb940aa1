"""Exact entailment on PySAT: sweeps find a yes, and IC3 finds a no."""
