"""Fixes: from a check's `fix` to the rewritten file."""
