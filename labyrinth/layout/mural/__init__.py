"""A wall, at true size."""
