"""Bounds on programs and their values, set far above real use. The language reference lists them."""

SOURCE_CHARACTERS = 200_000
EXPRESSION_DEPTH = 100
BLOCK_DEPTH = 20
TYPE_DEPTH = 10
TYPE_LEAVES = 1_000

STEPS = 2_000_000
MODEL_CALLS = 10_000
VALUE_SIZE = 1_000_000
INTEGER_BITS = 1_000
