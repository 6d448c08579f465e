"""Whole jobs, which the command and the API share."""
