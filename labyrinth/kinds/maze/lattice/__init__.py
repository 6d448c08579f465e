"""Mazes on hexagons, triangles and rings."""
