"""Measures logicpref beside baselines in the same run. `make bench` rewrites docs/figures.md."""
