"""For every edit that a real client was recorded making, we expect the same bytes, or abstain."""

import pytest

from support.agents import UNSURE, recorded_edits, replay

EDITS = {
    f"{agent} {case['call']['name']} {case['file']}": (agent, case)
    for agent in ("codex", "copilot", "gemini", "opencode")
    for case in recorded_edits(agent)
}
ABSTAINED = (
    *(f"copilot edit {file}" for file in ("flex", "trail", "fuzzy", "curly", "create")),
    *(f"copilot apply_patch {file}" for file in ("curly", "eofmiss", "anchor2", "unified", "exists")),
    "copilot create d/e/f",
    "gemini replace fuzzy",
    "gemini replace curly",
    "opencode edit regex",
)


def is_exact(case):
    """Return True if the file holds, letter for letter, all the text that the call looks for."""
    tool_input = case["call"]["input"]
    if isinstance(tool_input, dict) and "patchText" not in tool_input:
        wanted = [text for key, text in tool_input.items() if key.startswith("old")]
    else:
        patch = tool_input if isinstance(tool_input, str) else tool_input["patchText"]
        wanted = [line[1:] for line in patch.splitlines() if line.startswith((" ", "-"))]
    return all(text in (case["before"] or "") for text in wanted)


def test_no_recorded_edit_is_missing():
    assert len(EDITS) == 156


@pytest.mark.parametrize("name", EDITS)
def test_we_expect_what_the_client_left_or_abstain(name, tmp_path):
    agent, case = EDITS[name]
    result = replay(agent, case, tmp_path)
    assert result == (UNSURE if name in ABSTAINED else case["after"])
    if agent == "codex" or (is_exact(case) and case["after"] != case["before"]):
        assert result != UNSURE
