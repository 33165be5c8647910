"""The `--agent` option of `init` and `uninstall`."""

from collections.abc import Callable
from typing import Any

import click

from tacitlint.agents.all_agents import AGENTS
from tacitlint.install.agent_installer import AgentInstaller


def agent_option(help_text: str) -> Callable[[Any], Any]:
    """Return the decorator that gives a command the parameter `agent_names`."""
    return click.option(
        "--agent", "agent_names", multiple=True, type=click.Choice(list(AGENTS)), help=help_text
    )


def all_installers() -> dict[str, AgentInstaller]:
    """Return the installer of every agent, by the agent's name."""
    return {name: agent.installer() for name, agent in AGENTS.items()}
