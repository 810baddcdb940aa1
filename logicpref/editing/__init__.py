"""What an editor needs to know of a half-written file. Both front ends stand on it."""
