"""Spaghetti on hexagons and rings."""
