"""`sync`: `snapshot` reads the project. `drift` compares it with the lock, or `planner` makes a `plan` to write."""
