"""Drafts from plain statements. `drafter` is the way in, and `forms` lists what can be read."""
