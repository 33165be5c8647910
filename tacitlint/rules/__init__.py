"""The rules files that a team already has, and the lock that records what became of each rule."""
