"""`doctor` names each thing that makes Copilot skip our hooks or our MCP server."""

import json

import pytest

from support.clients.common import write_file
from tacitlint.agents.copilot import doctor
from tacitlint.core.project import Project


@pytest.fixture
def problems(repo, monkeypatch):
    """Return a function that has the CLI trust one folder, and returns the reasons to skip our hooks."""
    monkeypatch.setenv("COPILOT_HOME", str(repo.home / ".copilot"))

    def find(trusted_folder):
        config = json.dumps({"trustedFolders": [str(trusted_folder)]})
        write_file(repo.home / ".copilot/config.json", f"// The CLI starts with a comment.\n{config}")
        return [problem.text for problem in doctor.reasons_to_skip(Project(str(repo.root)))]

    return find


def test_a_folder_below_a_trusted_one_has_no_problem(repo, problems):
    assert problems(repo.root.parent) == []


def test_an_untrusted_folder(repo, problems):
    assert problems(repo.root / "sub") == [
        "Copilot CLI does not trust this folder, so it skips the hooks in silence."
    ]


def test_hooks_that_are_switched_off(repo, problems):
    file = ".github/copilot/settings.local.json"
    repo.write({file: '{"disableAllHooks": true}'})
    assert problems(repo.root) == [f"Copilot's hooks are switched off by `disableAllHooks` in {file}."]


def test_doctor_probes_the_hook_and_reports_an_mcp_server_that_another_file_hides(no_print):
    no_print.cli("init", "--agent", "copilot")
    no_print.write({".mcp.json": '{"mcpServers": {}}'})
    output = no_print.cli("doctor").stdout
    assert "Copilot's hook refused a probe." in output
    assert "Copilot CLI skips .github/mcp.json" in output
