"""Wire the gates into a repository, verify them, and take them out again."""
