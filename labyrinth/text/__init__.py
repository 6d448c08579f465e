"""Fonts, and the words set in them."""
