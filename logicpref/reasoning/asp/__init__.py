"""The second opinion: clingo programs that see only the rules as they were written."""
