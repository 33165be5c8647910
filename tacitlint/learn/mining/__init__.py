"""Miners find evidence of fixes in sessions, history, reviews and notes. Fixes that repeat become candidates."""
