"""The coding agents. Only this package knows their tool names, hook payloads and hook settings.

To add one, give it a folder with a class that fits `agent.Agent`, and a line in `all_agents.AGENTS`. The names
of its rules files go in `core/rules_files.py`.

Its installer registers `tacitlint-hook --agent NAME` with the flags of `hook/options.py`, as
`claude/settings.py` does. `init` and `doctor` run the installer of every agent, in every project.
"""
