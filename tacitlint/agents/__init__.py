"""The coding agents. Each has a folder here for its hook payloads, replies, settings and transcripts.

To add one, give it a folder with a class that fits `agent.Agent`, and a line in `all_agents.AGENTS`. The names
of its rules files go in `core/rules_files.py`, and its folder in import-linter's contract in `pyproject.toml`.

Its installer registers `tacitlint-hook` with the flags of `hook/options.py`. `claude/settings.py` is the
example, except that any agent but the default must also pass `--agent NAME`. `init` and `doctor` run the
installer of every agent, in every project.
"""
