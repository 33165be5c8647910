"""What the agent did: one redacted line for each tool call, kept for its owner alone."""
