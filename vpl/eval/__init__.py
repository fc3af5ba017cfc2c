"""Scores question sets, always beside the answerer asked directly."""
