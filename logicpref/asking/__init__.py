"""Interviews: from a few well-chosen questions to a pick."""
