"""Helpers for the tests: real repositories, and the real client against a scripted model."""
