"""Notes, and an index of whatever documents it is handed. No check depends on any of it."""
