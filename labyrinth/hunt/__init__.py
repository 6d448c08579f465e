"""Answers, locked prizes and the page that solvers use."""
