"""The check format and the engine that runs it."""
