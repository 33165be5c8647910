"""`sync`: take a `snapshot`, then either report its `drift` or have the `planner` make a `plan` to write."""
