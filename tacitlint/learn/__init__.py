"""Observations, instincts and miners. They end in candidates, and nothing here ever blocks."""
