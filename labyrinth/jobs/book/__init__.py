"""Puzzle books and class sets."""
