"""Long-running entry points, which an agent or an editor talks to."""
