"""From source text to a checked program or diagnostics."""
