"""Drafts by a model.

`drafter` runs the steps: `triage`, `searching`, `drafting`, `probing`, `judging` and `reminding`.
"""
