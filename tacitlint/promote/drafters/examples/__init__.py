"""Drafts from a bad and a good example. `drafter` is the entry point."""
