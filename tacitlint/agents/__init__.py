"""The coding agents. Each has a folder here for its hook payloads, replies, settings and transcripts.

To add one, give it a folder with a class that fits `agent.Agent`, and a line in `all_agents.AGENTS`. The names
of its rules files go in `core/rules_files.py`, and its folder in import-linter's contract in `pyproject.toml`.

The class says what the agent cannot do, such as ask the user, and `hook/` makes up for it. Its installer
registers `tacitlint-hook --agent NAME` with the flags of `hook/options.py`.
"""
