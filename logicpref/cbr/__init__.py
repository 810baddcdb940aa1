"""Preference-based case-based reasoning, after Hüllermeier and Schlegel (2011)."""
