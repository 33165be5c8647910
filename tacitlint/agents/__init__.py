"""The coding agents. Only this package knows their tool names, payloads and settings files.

To add one, give it a folder with a class that fits `agent.Agent`, and a line in `all_agents.AGENTS`.
"""
