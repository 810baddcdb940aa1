"""Questions about a net, and the proofs of their answers."""
