"""Advice, which informs the agent without blocking it: which lessons it is shown, and when."""
