"""`import`: lessons files as papercuts, and other tools' rules as checks."""
