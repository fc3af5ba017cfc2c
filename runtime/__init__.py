"""Runs checked programs on pictures."""
