"""Reads and writes files. Names become integers here, once."""
