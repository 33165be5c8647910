"""The record of what the agent did: one redacted line for each tool call, which only the user can read."""
