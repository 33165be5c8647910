"""The coding agents. Only this package knows their tool names, payloads and settings files."""
