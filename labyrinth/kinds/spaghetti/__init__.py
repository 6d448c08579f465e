"""Spaghetti labyrinths: unbranching paths across a grid of tiles."""
