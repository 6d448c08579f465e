"""Curves and shapes, in any unit."""
