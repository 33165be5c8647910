"""Instincts: what repeats in the agent's sessions, with a confidence that rises and falls."""
