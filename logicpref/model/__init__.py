"""What a model is: immutable and integer-coded, with no I/O and no solver."""
