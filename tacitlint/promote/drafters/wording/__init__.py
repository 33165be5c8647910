"""Drafts from plain statements. `drafter` is the entry point, and `forms` lists the wordings that are understood."""
