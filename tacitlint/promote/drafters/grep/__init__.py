"""Drafts from a grep that must find nothing. `drafter` is the entry point."""
