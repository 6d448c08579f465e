"""A field maze that shows a figure from the air."""
