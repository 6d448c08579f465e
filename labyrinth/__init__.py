"""Printable labyrinths."""
