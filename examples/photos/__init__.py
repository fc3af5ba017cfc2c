"""Freely licensed photos, used by the examples and to calibrate int8 exports. See README.md for credits."""
