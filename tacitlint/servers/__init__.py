"""Long-running ways in."""
