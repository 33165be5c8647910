"""From lessons to checks: draft, test against the evidence, write."""
