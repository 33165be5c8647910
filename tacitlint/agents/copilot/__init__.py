"""GitHub Copilot: its CLI, and VS Code, which loads the same hook files but has other tools."""
