"""Rectangular mazes: making, reading and solving them."""
