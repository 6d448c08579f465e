"""Drawings placed on pages, walls and fields. Nothing here knows a puzzle kind."""
