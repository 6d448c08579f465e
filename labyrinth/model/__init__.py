"""The values that pass between kinds, layouts and formats."""
