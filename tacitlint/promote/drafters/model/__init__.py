"""Drafts by a model. `drafter` runs the steps: `triage`, `drafting`, `probing` and `judging`."""
