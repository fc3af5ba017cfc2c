"""The `vpl` command."""
