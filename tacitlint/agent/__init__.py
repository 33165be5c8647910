"""The way in from Claude Code. Only this package knows its tool names and payload keys."""
