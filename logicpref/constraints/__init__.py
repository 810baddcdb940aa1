"""What is feasible: the outcomes that the constraints and the given values allow."""
