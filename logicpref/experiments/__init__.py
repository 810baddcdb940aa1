"""Generators of test data, and the studies of the two papers."""
