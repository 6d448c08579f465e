"""A field, lawn or floor."""
