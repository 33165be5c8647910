"""The tables by which the hook's fast path reads each agent's payloads."""

import runpy

import pytest

from support.repo import CHECKOUT
from tacitlint.agents import shell
from tacitlint.agents.all_agents import AGENTS


@pytest.mark.parametrize("name", ["codex", "copilot", "cursor", "gemini"])
def test_a_shell_that_is_powershell_is_left_to_the_full_path(name, monkeypatch):
    """These agents' shell tools have the same name on Windows, and the fast path reads only POSIX lines."""
    monkeypatch.setattr(shell, "is_powershell", lambda: True)
    actions = runpy.run_path(str(CHECKOUT / f"tacitlint/agents/{name}/quick_calls.py"))["ACTIONS"]
    assert {"command", "after command"}.isdisjoint(actions.values())


@pytest.mark.parametrize("name", ["codex", "copilot", "cursor", "gemini"])
def test_an_ignored_tool_has_no_event_even_if_its_input_looks_like_an_edit(name):
    agent = AGENTS[name]
    keys = agent.payload_keys
    ignored = [call for call, action in agent.quick_actions.items() if action == "ignore"]
    search = {keys.tool_input: {"pattern": "*** Begin Patch"}}
    events = {agent.read_event({keys.event: event, keys.tool: tool} | search) for event, tool in ignored}
    assert events == {None}
