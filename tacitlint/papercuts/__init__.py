"""Lessons in markdown, and the ledger that counts them."""
