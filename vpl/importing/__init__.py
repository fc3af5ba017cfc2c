"""Converts ViperGPT and VisProg programs to vpl. They are only ever parsed, never executed."""
